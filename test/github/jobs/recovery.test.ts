import { connectApp } from '../../../src/github/api/connect.js';
import {
  listInstallations,
  listRepositories,
  missedChecks,
  redeliverFailures,
} from '../../../src/github/jobs/recovery.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { scratch } from '../../support/scratch.js';
import { nock } from '../../support/nock.js';

let github;
let app;

beforeEach(async () => {
  github = await startFakeGitHub(scratch());
  app = connectApp(github);
});
afterEach(async () => {
  await github.close();
  expect(github.violations).toEqual([]);
});

describe('redelivery', () => {
  function attempts(guid, statuses, at = new Date().toJSON()) {
    for (const status of statuses) {
      github.deliveries.push({
        id: github.nextId(),
        guid,
        event: 'push',
        payload: {},
        status_code: status,
        delivered_at: at,
      });
    }
  }

  test('asks once, oldest first, for what never arrived', async () => {
    attempts('too old', [500], '2020-01-01T00:00:00Z');
    attempts('timed out', [0]);
    for (let index = 0; index < 120; index++) attempts(`fine ${index}`, [200]);
    attempts('failed twice', [502, 503]);
    attempts('maybe stored', [202]);
    attempts('redelivered', [500, 200]);
    attempts('hopeless', [500, 500, 500, 500, 500]);
    const expected = ['timed out', 'failed twice', 'maybe stored'];
    expect(await redeliverFailures(app, Date.parse('2021-01-01'))).toEqual(expected);
    expect(github.pending.map(({ guid }) => guid)).toEqual(expected);
  });

  test('goes on past a server error, and fails at the end so that it is tried again', async () => {
    for (const guid of ['first', 'second', 'third']) attempts(guid, [0]);
    const faults = ['error'];
    github.fault = (line) => (line.endsWith('/attempts') ? faults.shift() : undefined);
    await expect(redeliverFailures(app, 0)).rejects.toThrow('Server Error');
    expect(github.pending.map(({ guid }) => guid)).toEqual(['second', 'third']);
  });

  test('keeps every digit of a large delivery id', async () => {
    const baseUrl = 'https://github.test';
    const listed = '[{"id":9007199254740993123,"guid":"g","delivered_at":"2026-01-01T00:00:00Z","status_code":0}]';
    const scope = nock(baseUrl)
      .get('/app/hook/deliveries?per_page=100')
      .reply(200, listed, { 'content-type': 'application/json' })
      .post('/app/hook/deliveries/9007199254740993123/attempts')
      .reply(202, {});
    await redeliverFailures(connectApp({ ...github, baseUrl }), 0);
    expect(scope.pendingMocks()).toEqual([]);
  });
});

test('lists installations and their own repositories', async () => {
  const { id, name } = github.createRepository({ files: { a: '' }, installation: 4 });
  github.createRepository({ files: { a: '' }, installation: 5 });
  expect(await listInstallations(app)).toEqual([4, 5]);
  expect(await listRepositories(app, 4)).toEqual([{ id, owner: 'acme', name }]);
  expect(await listRepositories(app, 6)).toEqual([]);
});

describe('missed checks', () => {
  function openPull(repository, branch, status = undefined, conclusion = undefined) {
    const head = repository.push(branch, { [branch]: '' });
    if (status)
      repository.checkRuns.push({
        id: github.nextId(),
        app: { id: github.appId },
        name: 'pinledger',
        head_sha: head,
        status,
        conclusion,
      });
    return repository.openPull({ branch });
  }
  const missed = ({ id, owner, name }) => missedChecks(app, 1, { id, owner, name });

  test('are those of open pull requests with no verdict', async () => {
    const repository = github.createRepository({ files: { '.github/pinledger.yml': '' } });
    const lacking = [
      openPull(repository, 'unchecked'),
      openPull(repository, 'stuck', 'in_progress'),
      openPull(repository, 'superseded-once', 'completed', 'cancelled'),
    ];
    openPull(repository, 'checked', 'completed');
    openPull(repository, 'closed').state = 'closed';
    const jobs = (await missed(repository)).sort((a, b) => a.pull - b.pull);
    expect(jobs).toMatchObject(lacking.map(({ number, head }) => ({ kind: 'check-pull', pull: number, head })));
  });

  test('cost one request in a repository that does not use pinledger', async () => {
    const repository = github.createRepository({ files: { 'README.md': '' } });
    openPull(repository, 'unchecked');
    expect(await missed(repository)).toEqual([]);
    expect(github.requests.filter((line) => line.includes('/repos/'))).toHaveLength(1);
  });
});
