import { runJob } from '../../../src/github/jobs/run-job.js';
import { CDN_ORIGIN, CONFIG, EXPOSURE, LEDGER, MIRROR, POLICY } from '../../support/catalog.js';
import { loseEachAnswerOnce, postedAs, useWorld } from '../world.js';

const world = useWorld();

const REASON = 'the CDN team owns those Services';
const SETTLE_ALL = `/pinledger unread cdn-origin ${REASON}\n/pinledger accept`;

async function checkedBump(version, options) {
  const proposal = world.propose(world.pin(version), { author: 'renovate[bot]', ...options });
  await world.settle();
  return proposal;
}

async function forcePush(repository, version) {
  repository.push('change', world.pin(version), { from: 'main', author: 'renovate[bot]', message: 'Rebase' });
  await world.settle();
}

test('a bump goes from red to green by commands alone', async () => {
  const { repository, pull, run, status, replies, say } = await checkedBump('1.1.0');
  expect(run().conclusion).toBe('failure');

  await say('/pinledger explain cdn-origin');
  expect(replies()).toEqual([expect.stringMatching(/cdn-origin` in \w+.*Read at.*\.go:\d+/s)]);

  await say('/pinledger sync');
  const [suggestion] = postedAs('suggestion', repository.reviewComments);
  const inThread = repository.reviewComment(pull, '/pinledger read cdn-origin', 'maintainer', {
    in_reply_to_id: suggestion.id,
  });
  await world.settle();
  expect(inThread.reacted).toEqual(['eyes', '+1']);
  expect(status()[0]).toContain('missing-evidence');

  await say(`Not for us.\n\n${SETTLE_ALL}`);
  expect(run()).toMatchObject({ status: 'completed', conclusion: 'success' });
  expect(repository.botCommits).toHaveLength(3);
  expect(repository.read('change', LEDGER)).toContain(REASON);
  expect(status()).toEqual([expect.stringMatching(/^### ✅/)]);

  await say('/pinledger prove');
  expect(replies().at(-1)).toContain(`| \`${EXPOSURE}\` |`);
});

test('the check, the comment and `verify` show the object that a bump makes the policy get wrong', async () => {
  const { repository, run, status, replies, say } = await checkedBump('1.1.0');
  await say('/pinledger verify');
  expect(replies().at(-1)).toMatch(/Not verified.*mirrors:.*policy: public-needs-owner/s);

  repository.push('change', { [CONFIG]: repository.read('change', CONFIG) + MIRROR }, { author: 'maintainer' });
  await world.settle();
  await say('/pinledger verify');
  expect(run().output.title).toContain('1 object that the policy gets wrong');
  for (const text of [run().output.summary, status()[0], replies().at(-1)])
    expect(text).toMatch(/```yaml\n.*tollgate.example\/cdn-origin: other.*Mirror `owner`: \d+ objects run/s);
});

test.each([
  ['a field that GitHub does not have', '{ commit { sha } }', 'Cannot query field "sha"'],
  ['no expected head', '{ commit { oid } }', 'expectedHeadOid'],
])('the stand-in refuses a mutation with %s', async (_, selection, fault) => {
  const { client } = await world.context.app.installation(1);
  const mutation = `mutation ($input: CreateCommitOnBranchInput!) { createCommitOnBranch(input: $input) ${selection} }`;
  await expect(client.graphql(mutation, { input: { branch: {}, message: { headline: 'x' } } })).rejects.toThrow(fault);
  expect(world.github.violations.splice(0)).toHaveLength(1);
});

test('a command that is cut short at every write, or delivered again later, makes one commit and one reply', async () => {
  const { repository, pull, run, status, replies, say } = await checkedBump('1.1.0');
  repository.comment(pull, `${SETTLE_ALL}\n/pinledger help`);
  const delivery = world.github.pending.at(-1);
  loseEachAnswerOnce(world.github);
  await world.settle(8);
  expect(run().conclusion).toBe('success');
  expect([repository.botCommits, status(), replies()].map(({ length }) => length)).toEqual([1, 1, 1]);

  world.github.fault = () => undefined;
  await say('/pinledger plumbing cdn-origin second thoughts');
  world.github.pending.push(delivery);
  await world.settle();
  expect(repository.botCommits).toHaveLength(2);
  expect(repository.read('change', LEDGER)).toContain('second thoughts');
});

test('one mistake keeps all the commands of a comment from being applied', async () => {
  const { repository, replies, say } = await checkedBump('1.1.0');
  const comment = await say(`${SETTLE_ALL}\n/pinledger read tollgate.example`);
  expect(replies()).toEqual([expect.stringMatching(/Give more of the id.*Nothing was changed/s)]);
  expect(comment.reacted).toContain('confused');
  expect(repository.botCommits).toEqual([]);
});

test('a commit is not made on a head that moved meanwhile', async () => {
  const { repository, pull } = await checkedBump('1.0.1');
  repository.comment(pull, '/pinledger sync');
  const [job] = await world.deliver();
  world.github.fault = (line) => void (line === 'POST /graphql' && repository.push('change', world.pin('1.1.0')));
  await expect(runJob(job, world.context)).rejects.toThrow('Expected branch to point');
  expect(repository.botCommits).toEqual([]);

  world.github.fault = () => undefined;
  await runJob(job, world.context);
  expect(repository.read('change', LEDGER)).toContain(CDN_ORIGIN);
});

test.each([
  ['a fork', { fork: true }, 'in a fork'],
  ['a protected branch', {}, 'Protected branch'],
])('on %s, commands add up in a patch', async (_, options, why) => {
  const { repository, replies, say } = await checkedBump('1.1.0', options);
  repository.protectedBranches.add('change');
  await say(`/pinledger unread cdn-origin ${REASON}`);
  await say('/pinledger accept');
  expect(repository.botCommits).toEqual([]);
  expect(replies()[1]).toContain(why);
  expect(replies()[1]).toMatch(new RegExp(`^\\+ +reason: ${REASON}$`, 'm'));
  expect(replies()[1]).not.toContain('unreviewed');
});

describe('after a force-push', () => {
  async function settledBump() {
    const proposal = await checkedBump('1.1.0');
    await proposal.say(SETTLE_ALL);
    return proposal;
  }

  test('decisions come back, but an accept does not cover another upstream change', async () => {
    const { repository, run } = await settledBump();
    await forcePush(repository, '1.1.0');
    expect(run().conclusion).toBe('success');
    expect(repository.botCommits).toHaveLength(2);

    await forcePush(repository, '1.2.0');
    expect(repository.read('change', LEDGER)).toContain(REASON);
    expect(run()).toMatchObject({
      conclusion: 'failure',
      output: { title: expect.stringMatching(/^\d changes? to review$/) },
    });
  });

  test('a value that was excused by the suggested command stays excused', async () => {
    const change = world.edit(POLICY, "''private''", "''closed''");
    const { repository, run, status, say } = world.propose(change);
    await world.settle();
    const [command] = /\/pinledger excuse [^`]+/.exec(status()[0]);
    await say(`${command.replace('<reason>', REASON)}\n/pinledger unread default-exposure it never changes`);
    expect(run().conclusion).toBe('success');

    repository.push('change', change, { from: 'main', message: 'Rebase' });
    await world.settle();
    expect(run().conclusion).toBe('success');
    expect(repository.read('change', LEDGER)).toContain(`private: ${REASON}`);
  });

  test('nothing comes back from someone who has lost write access', async () => {
    const { repository } = await settledBump();
    repository.writers.clear();
    await forcePush(repository, '1.1.0');
    expect(repository.botCommits).toHaveLength(1);
  });

  test("one pull request's memory is worthless in another's comment", async () => {
    const { repository } = await settledBump();
    const other = world.propose(world.pin('1.1.0'), { branch: 'other' }, repository);
    await world.settle();
    const [genuine, own] = postedAs('status', repository.comments);
    own.body = genuine.body;
    repository.comment(other.pull, genuine.body, 'stranger');
    await other.say('/pinledger check', 'stranger');
    expect(repository.runsOn(other.pull.head).map(({ conclusion }) => conclusion)).toEqual(['failure', 'failure']);
    expect(repository.botCommits).toHaveLength(1);
  });
});

test('a decision that a person reverts by an ordinary commit stays reverted', async () => {
  const { repository, say } = await checkedBump('1.1.0');
  await say(SETTLE_ALL);
  repository.push('change', { [LEDGER]: world.files[LEDGER] });
  await world.settle();
  expect(repository.botCommits).toHaveLength(1);
});

test('an accept does not cover a change that arrived after it was written', async () => {
  const { repository, pull, replies } = await checkedBump('1.1.0');
  repository.push('change', world.pin('1.2.0'));
  repository.comment(pull, '/pinledger accept').created_at = new Date(Date.now() - 5000).toISOString();
  await world.settle();
  expect(replies()).toEqual([expect.stringContaining('accept again')]);
  expect(repository.botCommits).toEqual([]);
});

test('a pattern covers only the inputs that were reported when it was written', async () => {
  const { repository, pull, replies, say } = await checkedBump('1.1.0');
  const command = `/pinledger unread annotation:* ${REASON}`;
  repository.comment(pull, command).created_at = new Date(Date.now() - 3_600_000).toISOString();
  await world.settle();
  expect(replies()).toEqual([expect.stringContaining('had not been reported')]);
  await say(command);
  expect(repository.read('change', LEDGER)).toContain(REASON);
});
