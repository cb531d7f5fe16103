import { createServer } from 'node:http';
import { once } from 'node:events';
import { runJob } from '../../../src/github/jobs/run-job.js';
import { CDN_ORIGIN, CONFIG, LEDGER, PIN } from '../../support/catalog.js';
import { loseEachAnswerOnce, useWorld } from '../world.js';

const world = useWorld();
const BRANCH = 'pinledger/refresh';

function fire({ id, owner, name }) {
  world.queue.push({ version: 1, kind: 'scheduled', installation: 1, repository: { id, owner, name } });
}

/** Runs the schedule alone, and returns the writes that it made. */
async function schedule(repository) {
  world.github.pending.length = world.github.requests.length = 0;
  fire(repository);
  await runJob(world.queue.pop(), world.context);
  return world.github.requests.filter((line) => !line.startsWith('GET') && !line.endsWith('access_tokens'));
}

function publishOnly(...versions) {
  for (const version of ['1.0.1', '1.1.0', '1.2.0']) {
    if (versions.includes(version)) world.upstream.publish(version);
    else world.upstream.unpublish(version);
  }
}

function moveTag(tag, to) {
  const before = world.source.store.git(['rev-parse', tag]).trim();
  world.source.store.git(['tag', '-f', tag, to]);
  return () => world.source.store.git(['tag', '-f', tag, before]);
}

test('a quiet bump passes under `quietBumps: pass`, and merging it opens the refresh', async () => {
  publishOnly('1.0.1');
  const repository = world.catalog({ [CONFIG]: `quietBumps: pass\n${world.files[CONFIG]}` });
  const { pull, run, status } = world.propose(world.pin('1.0.1'), { author: 'renovate[bot]' }, repository);
  await world.settle();
  expect(run()).toMatchObject({ conclusion: 'success', output: { title: 'This bump changes no decision' } });
  expect(status()).toEqual([]);

  repository.merge(pull);
  loseEachAnswerOnce(world.github);
  await world.settle(8);
  const [, refresh, ...others] = repository.pulls;
  expect(others).toEqual([]);
  expect(repository.botCommits).toHaveLength(1);
  expect(repository.read(BRANCH, LEDGER)).toContain('1.0.1');
  expect(repository.runsOn(refresh.head)).toMatchObject([{ conclusion: 'success' }]);
});

test('by default a quiet bump fails until it is synced', async () => {
  const { run } = world.propose(world.pin('1.0.1'));
  await world.settle();
  expect(run()).toMatchObject({ conclusion: 'failure', output: { title: 'The ledger needs a sync' } });
});

test('where nothing changed and the newest chart is quiet, the schedule writes nothing', async () => {
  publishOnly('1.0.1');
  expect(await schedule(world.catalog())).toEqual([]);
});

test('a moved tag opens one pull request, which follows the tag and closes when it moves back', async () => {
  publishOnly();
  const repository = world.catalog();
  const restore = moveTag('v1.0.0', 'v1.0.1');
  try {
    await schedule(repository);
    expect(await schedule(repository)).toEqual([]);
    moveTag('v1.0.0', 'v1.1.0');
    await schedule(repository);
    expect(repository.pulls).toMatchObject([{ state: 'open', body: expect.stringContaining(CDN_ORIGIN) }]);
    expect(repository.read(BRANCH, LEDGER)).toContain(CDN_ORIGIN);
  } finally {
    restore();
  }
  await schedule(repository);
  expect(repository.pulls).toMatchObject([{ state: 'closed' }]);
  expect(repository.checkRuns.at(-1)).toMatchObject({ name: 'pinledger (scheduled)', conclusion: 'success' });
});

test("a refresh that was declined stays closed, and a person's commits on one are never overwritten", async () => {
  publishOnly('1.0.1', '1.1.0');
  const repository = world.catalog(world.pin('1.0.1'));
  await schedule(repository);
  const [refresh] = repository.pulls;
  refresh.state = 'closed';
  await schedule(repository);
  expect(repository.pulls).toHaveLength(1);

  refresh.state = 'open';
  const theirs = repository.push(BRANCH, { 'policies/NOTES.md': 'x' });
  repository.push('main', world.pin('1.1.0'));
  await schedule(repository);
  expect(repository.branches.get(BRANCH)).toBe(theirs);
});

describe('where GitHub will not move the refresh branch', () => {
  async function behind(changes) {
    publishOnly('1.0.1', '1.1.0');
    const repository = world.catalog(world.pin('1.0.1'));
    await schedule(repository);
    repository.push('main', { ...world.pin('1.1.0'), ...changes });
    world.github.pending.length = 0;
    return repository;
  }

  test('past a changed workflow, a new pull request replaces the old one', async () => {
    const repository = await behind({ '.github/workflows/ci.yml': 'on: push' });
    fire(repository);
    loseEachAnswerOnce(world.github);
    await world.settle(12);
    expect(repository.pulls).toMatchObject([
      { state: 'closed', body: expect.stringContaining('replaces this one') },
      { state: 'open', head: repository.branches.get(BRANCH) },
    ]);
    expect(repository.read(BRANCH, LEDGER)).toContain(CDN_ORIGIN);
  });

  test('for a rule of the repository, the pull request stays', async () => {
    const repository = await behind();
    repository.protectedBranches.add(BRANCH);
    await expect(schedule(repository)).rejects.toThrow('Cannot force-push');
    expect(repository.pulls).toMatchObject([{ state: 'open' }]);
  });
});

test('one issue says what the newest chart will ask for, respects being closed, and closes itself', async () => {
  publishOnly('1.1.0');
  const repository = world.catalog();
  fire(repository);
  loseEachAnswerOnce(world.github);
  await world.settle(3);
  world.github.fault = () => undefined;
  const [issue, ...others] = repository.issues;
  expect(others).toEqual([]);
  expect(issue).toMatchObject({
    title: expect.stringContaining('tollgate 1.1.0'),
    body: expect.stringContaining(CDN_ORIGIN),
  });
  expect(await schedule(repository)).toEqual([]);

  issue.state = 'closed';
  expect(await schedule(repository)).toEqual([]);
  issue.state = 'open';
  publishOnly();
  await schedule(repository);
  expect(repository.issues).toMatchObject([{ state: 'closed' }]);
});

test('a repository without issues still has its schedule', async () => {
  publishOnly('1.1.0');
  const repository = Object.assign(world.catalog(), { hasIssues: false });
  expect(await schedule(repository)).toEqual([expect.stringMatching(/^POST .*\/issues$/)]);
});

test('a version that is no longer published fails a check on the default branch, once', async () => {
  publishOnly();
  const repository = world.catalog(world.pin('1.1.0'));
  await schedule(repository);
  await schedule(repository);
  expect(repository.checkRuns).toMatchObject([{ name: 'pinledger (scheduled)', conclusion: 'failure' }]);
  expect([repository.pulls, repository.issues]).toEqual([[], []]);
});

test('an outage upstream is thrown for a retry, and is not drift', async () => {
  const down = createServer((_, response) => response.writeHead(503, { 'retry-after': '0' }).end());
  await once(down.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${down.address().port}`;
  const repository = world.catalog(world.edit(PIN, world.upstream.chartRepository, `http://${host}`));
  fire(repository);
  const context = { ...world.context, env: { ...process.env, PINLEDGER_ALLOW_HOSTS: host } };
  await expect(runJob(world.queue.pop(), context).finally(() => down.close())).rejects.toMatchObject({
    transient: true,
  });
  expect([repository.pulls, repository.issues, repository.checkRuns]).toEqual([[], [], []]);
});
