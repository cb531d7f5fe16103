import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { Probot } from 'probot';
import { CONFIG_FILE } from '../../src/config/path.js';
import { pinledgerApp } from '../../src/github/app.js';
import { parseJob, placementOf } from '../../src/github/jobs/job.js';
import { nock } from '../support/nock.js';

const privateKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
  type: 'pkcs1',
  format: 'pem',
});
const named = { id: 5, full_name: 'acme/catalog' };
const repository = { id: 5, owner: 'acme', name: 'catalog' };
const common = { installation: { id: 9 }, repository: { ...named, default_branch: 'main' }, sender: { type: 'User' } };

beforeAll(() => nock.disableNetConnect());

async function jobsFor(name, payload, enqueue) {
  const jobs = [];
  const probot = new Probot({ appId: 1, privateKey, logLevel: 'fatal' });
  await probot.load(pinledgerApp(enqueue ?? (async (more) => void jobs.push(...more))));
  await probot.receive({ id: 'guid', name, payload: { ...common, ...payload } });
  expect(jobs.map((job) => parseJob(JSON.parse(JSON.stringify(job))))).toEqual(jobs);
  return jobs;
}

const push = (fields) => ({ ref: 'refs/heads/main', before: 'b', commits: [{ modified: ['README.md'] }], ...fields });
const comment = (body, fields) => ({
  action: 'created',
  issue: { number: 3, pull_request: {} },
  comment: { id: 8, body },
  ...fields,
});

test.each([
  ['a new title', 'pull_request', { action: 'edited', changes: { title: {} } }, []],
  ['a command', 'issue_comment', comment('/pinledger help'), ['comment']],
  ['other talk', 'issue_comment', comment('ship it'), []],
  ["a bot's command", 'issue_comment', comment('/pinledger sync', { sender: { type: 'Bot' } }), []],
  ['a command on an issue', 'issue_comment', comment('/pinledger sync', { issue: { number: 3 } }), []],
  ['an edited comment', 'issue_comment', comment('/pinledger sync', { action: 'edited' }), []],
  ["a re-run of someone else's check", 'check_run', { action: 'rerequested', check_run: { external_id: '17' } }, []],
  ['a push', 'push', push(), ['push']],
  [
    'a push of the configuration',
    'push',
    push({ commits: [{ removed: [CONFIG_FILE] }] }),
    ['recheck-pulls', 'reschedule', 'push'],
  ],
  ['a forced push', 'push', push({ forced: true }), ['recheck-pulls', 'reschedule', 'push']],
  [
    'a push of a ledger',
    'push',
    push({ commits: [{ modified: ['.github/pinledger/a.yml'] }] }),
    ['recheck-pulls', 'push'],
  ],
  ['a push of a tag', 'push', push({ ref: 'refs/tags/main' }), []],
  ['an install', 'installation', { action: 'created', repositories: [named, named] }, ['reschedule', 'reschedule']],
  ['an uninstall', 'installation', { action: 'deleted' }, ['forget']],
  [
    'an added repository',
    'installation_repositories',
    { action: 'added', repositories_added: [named] },
    ['reschedule'],
  ],
  [
    'a removed repository',
    'installation_repositories',
    { action: 'removed', repositories_removed: [named] },
    ['forget'],
  ],
  ['a rename', 'repository', { action: 'renamed' }, ['reschedule']],
])('%s becomes the right jobs', async (_, name, payload, kinds) => {
  expect((await jobsFor(name, payload)).map(({ kind }) => kind)).toEqual(kinds);
});

test('a delivery fails if its jobs cannot be stored', async () => {
  await expect(jobsFor('push', push(), () => Promise.reject(new Error('disk full')))).rejects.toThrow('disk full');
});

test('the manifest subscribes to every event that has a handler and needs a subscription', () => {
  const handled = new Set();
  pinledgerApp()({ on: (names) => names.forEach((name) => handled.add(name.split('.')[0])) });
  const needed = [...handled].filter((name) => !name.startsWith('installation'));
  expect(load(readFileSync('app.yml', 'utf8')).default_events).toEqual(needed.sort());
});

describe('a stored job', () => {
  const stored = { version: 1, installation: 9, repository, kind: 'check-pull', pull: 3, head: 'a' };
  const command = { ...stored, kind: 'comment', comment: 8, place: 'review' };

  test('opens with keys that a later release added, but not as a kind or version that it added', () => {
    expect(parseJob({ ...stored, later: true })).toEqual(stored);
    expect([parseJob({ ...stored, version: 2 }), parseJob({ ...stored, kind: 'later' })]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("shares a lane with its pull request's commands, which come first and are never dropped", () => {
    expect(placementOf(command)).toEqual({ installation: 9, level: 'command', lane: placementOf(stored).lane });
    expect(placementOf({ ...stored, pull: 4 }).lane).not.toBe(placementOf(stored).lane);
  });

  test('is superseded by neither another head nor a plain check in place of a re-run', () => {
    const keys = [stored, { ...stored, delivery: 'again' }, { ...stored, head: 'b' }, { ...stored, rerun: 'r' }].map(
      (job) => placementOf(job).supersedes,
    );
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3]);
  });
});
