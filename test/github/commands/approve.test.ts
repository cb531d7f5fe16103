import { CONFIG } from '../../support/catalog.js';
import { actionIn } from '../action/run.js';
import { loseEachAnswerOnce, useWorld } from '../world.js';

const world = useWorld();
const { onPull } = actionIn(world);

const RENOVATE = 'renovate[bot]';
const lowered = () => world.edit(CONFIG, /minTests: \d+/, 'minTests: 0');
const commandIn = (report) => /^ *(\/pinledger approve \w+)$/m.exec(report)[1];

/** A bot's pull request, which the App has failed for what it loosens. */
async function failed(files = lowered()) {
  const proposal = world.propose(files, { author: RENOVATE });
  await world.settle();
  expect(proposal.run().conclusion).toBe('failure');
  return { ...proposal, command: commandIn(proposal.status()[0]) };
}

test("a maintainer repairs the configuration on a bot's branch and approves it, which outlives a rebuild", async () => {
  const { repository, run, status, replies, say } = world.propose(world.pin('1.0.1'), { author: RENOVATE });
  repository.push('change', lowered());
  await world.settle();
  expect(run().output.title).toMatch(/^The gate is loosened/);

  const comment = await say(`${commandIn(status()[0])}\n/pinledger sync`);
  expect(comment.reacted).toEqual(['eyes', '+1']);
  expect(replies()).toEqual([expect.stringMatching(/^Approved.*minTests/s)]);
  expect(run().conclusion).toBe('success');
  expect(run().output.summary).toMatch(/^\*\*This change loosens the gate.*Approved by maintainer/s);

  repository.push('main', { 'README.md': 'x' });
  repository.push('change', lowered(), { from: 'main' });
  await world.settle();
  expect(run().conclusion).toBe('success');
});

test('an approval on the diff turns the same commit green, once, though answers are lost', async () => {
  const { repository, pull, command, replies } = await failed();
  repository.reviewComment(pull, command);
  loseEachAnswerOnce(world.github);
  await world.settle(8);
  expect(repository.runsOn(pull.head).map(({ conclusion }) => conclusion)).toEqual(['failure', 'success']);
  expect(replies()).toHaveLength(1);
});

describe('an approval covers only what was seen', () => {
  const kubeVersion = (version) => world.edit(CONFIG, /( +)minTests:/, `$1kubeVersion: '${version}'\n$1minTests:`);

  test('not another value that the report words the same', async () => {
    const { repository, run, command, say } = await failed(kubeVersion('1.30.0'));
    await say(command);
    expect(run().conclusion).toBe('success');
    repository.push('change', kubeVersion('1.20.0'), { author: RENOVATE });
    await world.settle();
    expect(run().conclusion).toBe('failure');
    expect(commandIn(run().output.summary)).not.toBe(command);
  });

  test('not what was pushed while they read', async () => {
    const { repository, run, command, say, replies } = await failed();
    repository.push('change', { [CONFIG]: null }, { author: RENOVATE });
    await world.settle();
    expect((await say(command)).reacted).toContain('confused');
    expect(replies()).toEqual([expect.stringContaining('does not name what this pull request loosens now')]);
    expect(run().conclusion).toBe('failure');
    await say(commandIn(run().output.summary));
    expect(run().conclusion).toBe('success');
  });

  test('not another pull request', async () => {
    const { repository, command, say } = await failed();
    await say(command);
    const other = world.propose(lowered(), { author: RENOVATE, branch: 'other' }, repository);
    await world.settle();
    expect(other.run().conclusion).toBe('failure');
  });
});

test("nothing approves but a writer's own, unedited command", async () => {
  const { repository, pull, run, command, say, replies } = await failed();
  repository.writers.add('helper[bot]');
  repository.comment(pull, command, 'helper[bot]');
  repository.comment(pull, `> ${command}\n\nShould we?`);
  repository.comment(pull, `${command}\n/pinledger acept`);
  repository.editComment(repository.comment(pull, 'Thanks.'), command);
  await say(command, 'stranger');
  expect(replies().at(-1)).toContain('Approving needs write access');
  expect(repository.runsOn(pull.head)).toHaveLength(2);
  expect(run().conclusion).toBe('failure');
});

test.each([
  [
    'its comment is deleted',
    (repository, comment) => repository.comments.splice(repository.comments.indexOf(comment), 1),
  ],
  ['its author loses write access', (repository) => repository.writers.clear()],
])('an approval ends when %s', async (_, withdraw) => {
  const { repository, run, command, say } = await failed();
  const comment = await say(command);
  expect(run().conclusion).toBe('success');
  withdraw(repository, comment);
  await say('/pinledger check');
  expect(run().conclusion).toBe('failure');
});

test('without a code, or anything to approve, it says so', async () => {
  const { say, replies } = world.propose({ 'README.md': 'x' });
  await say('/pinledger approve');
  await say('/pinledger approve 0123');
  expect(replies()).toEqual([
    expect.stringContaining('`/pinledger approve <code>`'),
    expect.stringContaining('loosens nothing'),
  ]);
});

test('the Action takes the same comment when it is run again, even with a read-only token', async () => {
  const proposal = world.propose({ [CONFIG]: null }, { author: 'dependabot[bot]' });
  const { exit, summary } = await onPull(proposal, { readOnly: true });
  expect([exit, summary]).toEqual([1, expect.stringContaining('re-run this job')]);
  proposal.repository.comment(proposal.pull, commandIn(summary));
  expect(await onPull(proposal, { readOnly: true })).toMatchObject({
    exit: 0,
    summary: expect.stringContaining('Approved by maintainer'),
  });
});
