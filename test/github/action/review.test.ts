import { gitServer } from '../../support/git-server.js';
import { config, TILL, useBumps } from '../bumps.js';
import { useWorld } from '../world.js';
import { actionIn } from './run.js';

const world = useWorld();
const bumps = useBumps(world);
const { action, onPull } = actionIn(world);

test('with no configuration it reviews a bump, marks the line and passes', async () => {
  const { exit, stdout, summary } = await onPull(bumps.propose({}, {}, { fork: true }), { readOnly: true });
  expect(exit).toBe(0);
  expect(stdout).toContain(`::warning file=${TILL},line=6,`);
  expect(summary).toMatch(/^### ⚠️ 1 error for this repository.*--format patch.*```diff/s);
});

test('with no configuration it passes any other change, and a review that cannot run', async () => {
  const idle = world.propose({ 'README.md': 'x' }, {}, bumps.repository());
  expect(await onPull(idle)).toMatchObject({ exit: 0, stdout: 'pinledger: Nothing to review\n' });
  expect(idle.run().conclusion).toBe('neutral');
  expect(await onPull(bumps.propose({}, bumps.pin('9.0.0')))).toMatchObject({
    exit: 0,
    summary: expect.stringContaining('chart-not-found'),
  });
});

test('`review: fail` fails the step, in a merge group too', async () => {
  const strict = config({ review: 'fail' });
  const proposal = bumps.propose(strict);
  const { repository, pull } = proposal;
  const group = { head_sha: repository.queue(pull), base_sha: repository.branches.get('main') };
  expect((await onPull(proposal)).exit).toBe(1);
  expect(proposal.run()).toMatchObject({ conclusion: 'failure', annotations: [{ annotation_level: 'failure' }] });
  expect((await action(repository, 'merge_group', { merge_group: group })).exit).toBe(1);
  expect((await onPull(bumps.propose(strict, bumps.pin('9.0.0')))).exit).toBe(2);
});

test("a fork's chart cannot name a source on a host that is not allowed", async () => {
  const unlisted = await gitServer(bumps.directory);
  const proposal = bumps.propose({}, bumps.pin('2.0.0', await bumps.chartsFrom(unlisted.url)), { fork: true });
  expect(await onPull(proposal)).toMatchObject({ exit: 0, summary: expect.stringContaining('only values checked') });
  expect(unlisted.requests).toEqual([]);
});

test('on a schedule it reviews the newest charts, and passes', async () => {
  expect(await action(bumps.repository(), 'schedule', {})).toMatchObject({
    exit: 0,
    summary: expect.stringContaining('Before the bump to turnpike 2.0.0: 1 error'),
  });
});
