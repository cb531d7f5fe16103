import { annotationCommand } from '../../../src/github/action/workflow-commands.js';
import { CDN_ORIGIN, CONFIG, LEDGER, PIN } from '../../support/catalog.js';
import { pinledger } from '../../support/cli.js';
import { scratch } from '../../support/scratch.js';
import { useWorld } from '../world.js';
import { actionIn } from './run.js';

const world = useWorld();
const { action, onPull } = actionIn(world);

/** The workflow's token opens no other repository, so the source is the demo's own directory. */
const catalog = (changes = {}) =>
  world.catalog({ ...world.edit(CONFIG, /source: .*/, `source: ${world.upstream.source}`), ...changes });

test("a bump fails the step, and posts the check run on the pull request's head", async () => {
  const proposal = world.propose(world.pin('1.1.0'), {}, catalog());
  const { exit, stdout } = await onPull(proposal);
  expect(exit).toBe(1);
  expect(proposal.run()).toMatchObject({ name: 'pinledger', conclusion: 'failure', actions: [] });
  expect(proposal.run().output.summary).toContain(`pinledger decide ${CDN_ORIGIN} read`);
  expect(stdout).not.toContain('::error');
});

test('a bump on a branch from before the gate is judged by the gate that the base has now', async () => {
  const repository = catalog({ [CONFIG]: null, [LEDGER]: null });
  const proposal = world.propose(world.pin('1.1.0'), {}, repository);
  repository.push('main', { [CONFIG]: catalog().read('main', CONFIG), [LEDGER]: world.files[LEDGER] });
  expect(await onPull(proposal)).toMatchObject({
    exit: 1,
    summary: expect.stringMatching(/1 input to decide.*Update the branch/s),
  });
});

test('with a read-only token it gives annotations and a job summary instead', async () => {
  const proposal = world.propose(world.pin('1.1.0'), {}, catalog());
  const { exit, stdout, summary } = await onPull(proposal, { readOnly: true });
  expect(exit).toBe(1);
  expect(proposal.run()).toBeUndefined();
  expect(stdout).toMatch(new RegExp(`^::error file=${PIN},line=\\d+,title=.*::tollgate is pinned at 1.1.0`, 'm'));
  expect(summary).toMatch(/^### ❌ 1 input to decide.*```diff/s);
});

test('a change to nothing watched passes, alone and in a merge group', async () => {
  const proposal = world.propose({ 'README.md': 'x' }, {}, catalog());
  const { repository, pull } = proposal;
  const group = { head_sha: repository.queue(pull), base_sha: repository.branches.get('main') };
  expect((await onPull(proposal)).exit).toBe(0);
  expect((await action(repository, 'merge_group', { merge_group: group })).exit).toBe(0);
  expect(repository.checkRuns).toMatchObject(
    [pull.head, group.head_sha].map((head_sha) => ({ head_sha, conclusion: 'success' })),
  );
});

test("a fork's configuration cannot read the runner's disk", async () => {
  const proposal = world.propose(world.pin('1.1.0'), { fork: true }, catalog());
  expect(await onPull(proposal)).toMatchObject({ exit: 2, summary: expect.stringContaining('local paths') });
});

test('someone without write access cannot delete the configuration', async () => {
  const proposal = world.propose({ [CONFIG]: null }, { author: 'stranger' }, catalog());
  expect(await onPull(proposal)).toMatchObject({ exit: 1, summary: expect.stringContaining('gate-weakened') });
});

test('a configuration under the wrong name does not pass', async () => {
  const misnamed = { [CONFIG]: null, '.github/pinledger.yaml': world.files[CONFIG] };
  const proposal = world.propose({ 'README.md': 'x' }, {}, catalog(misnamed));
  expect(await onPull(proposal)).toMatchObject({
    exit: 2,
    summary: expect.stringContaining('Rename .github/pinledger.yaml'),
  });
});

test('on a schedule it checks the default branch, and looks ahead without failing', async () => {
  const repository = catalog();
  const { exit, summary } = await action(repository, 'schedule', {});
  expect(exit).toBe(0);
  expect(repository.checkRuns).toMatchObject([{ name: 'pinledger (scheduled)', conclusion: 'success' }]);
  expect(summary).toMatch(/Before the bump to tollgate 1\.2\.0.*cdn-origin/s);
});

test('outside a workflow it says what is missing', async () => {
  const result = await pinledger(scratch(), ['action'], { GITHUB_TOKEN: '' });
  expect(result).toMatchObject({ exit: 2, stderr: expect.stringContaining('GITHUB_TOKEN is not set') });
});

test("a finding's text cannot start another workflow command", () => {
  const finding = { code: 'usage', severity: 'warning', file: 'a,b::c', message: '100%\r\n::stop-commands::x' };
  expect(annotationCommand(finding)).toBe(
    '::warning file=a%2Cb%3A%3Ac,title=The command was used wrongly (usage)::100%25%0A::stop-commands::x',
  );
});
