import { connectApp } from '../../src/github/api/connect.js';
import { Caches } from '../../src/service/caches.js';
import { createLog } from '../../src/service/log.js';
import { entryFor } from '../../src/service/work.js';
import { perform } from '../../src/service/worker/perform.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch } from '../support/scratch.js';
import { audit } from './support/audit.js';

let github;

beforeAll(async () => (github = await startFakeGitHub(scratch())));
afterEach(() => (github.fault = () => undefined));
afterAll(() => github.close());

function configWith(schedule) {
  const ledgers = { one: { chart: 'a', source: 'https://git.example.com/a', decisions: { one: 'pkg:Decide' } } };
  return { '.github/pinledger.yml': JSON.stringify({ version: 1, schedule, ledgers }) };
}

/** Each call stands for another instance. */
function outcomeOf(task) {
  const log = createLog('silent', () => undefined);
  return perform(task, { app: connectApp(github), env: {}, caches: new Caches(scratch()), log });
}

async function followUps(task) {
  const outcome = await outcomeOf(task);
  expect(outcome).toMatchObject({ type: 'done' });
  return outcome.followUps;
}

function entryOf(kind, { id, owner, name }, more = {}) {
  return entryFor({ version: 1, kind, installation: 1, repository: { id, owner, name }, ...more }, 'test');
}

const run = (entry) => followUps({ type: 'run', entry });

test('instances agree on the ids of an alarm and of the job that it starts, so a schedule fires once', async () => {
  const repository = github.createRepository({ files: configWith('15 6 * * *') });
  const alarm = (await run(entryOf('reschedule', repository, { delivery: 'one' })))[1];
  expect(await run(entryOf('reschedule', repository, { delivery: 'another' }))).toContainEqual(alarm);
  expect(new Date(alarm.notBefore).toJSON()).toMatch(/T06:15:00/);

  const started = await run(alarm);
  expect(started).toMatchObject([
    { level: 'scheduled', work: { kind: 'scheduled', repository: { id: repository.id } } },
  ]);
  expect(await run(alarm)).toEqual(started);
});

test('a schedule fires once although the repository was renamed after its alarm was set', async () => {
  const repository = github.createRepository({ files: configWith('15 6 * * *') });
  const [alarm] = await run(entryOf('reschedule', repository));
  const [{ id }] = await run(alarm);
  repository.name = 'renamed';
  expect(await run(entryOf('alarm', repository, { at: alarm.work.at }))).toMatchObject([{ id }]);
});

test.each(['alarm', 'redeliver', 'reschedule'])('%s is not given up while GitHub is away', async (kind) => {
  const entry = entryOf(kind, { id: 1, owner: 'acme', name: 'catalog' }, { at: 0, since: 0 });
  const task = { type: 'give-up', entry, cause: 'Bad gateway' };
  expect(await followUps(task)).toEqual([]);
  github.fault = () => 'error';
  expect(await outcomeOf(task)).toMatchObject({ type: 'failed' });
});

test('an alarm starts nothing once the schedule has changed', async () => {
  const repository = github.createRepository({ files: configWith('15 6 * * *') });
  const [alarm] = await run(entryOf('reschedule', repository));
  repository.push('main', configWith('15 7 * * *'));
  expect(await run(alarm)).toEqual([]);
});

test('a repository without a configuration gets no alarm', async () => {
  expect(await run(entryOf('reschedule', github.createRepository({ files: { 'README.md': '' } })))).toEqual([]);
});

test('giving up fails the check with the cause', async () => {
  const repository = github.createRepository({ files: { 'README.md': '' } });
  repository.push('change', { 'README.md': 'changed' });
  const { number: pull, head } = repository.openPull({ branch: 'change' });
  await followUps({ type: 'give-up', entry: entryOf('check-pull', repository, { pull, head }), cause: 'Bad gateway' });
  expect(repository.runsOn(head)).toMatchObject([{ status: 'completed', conclusion: 'failure' }]);
  expect(audit(repository).givenUp).toEqual([expect.stringContaining('Bad gateway')]);
});
