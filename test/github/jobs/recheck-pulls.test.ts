import { CDN_ORIGIN, CONFIG, LEDGER, PIN } from '../../support/catalog.js';
import { useWorld } from '../world.js';

const world = useWorld();
const gate = () => ({ [CONFIG]: world.files[CONFIG], [LEDGER]: world.files[LEDGER] });

/** A pull request that was opened, and checked, before its repository had the gate. */
async function fromBeforeTheGate(files) {
  const proposal = world.propose(files, { author: 'renovate[bot]' }, world.catalog({ [CONFIG]: null, [LEDGER]: null }));
  await world.settle();
  expect(proposal.run().conclusion).toBe('neutral');
  proposal.repository.push('main', gate());
  await world.settle();
  return proposal;
}

test('a bump from before the gate fails once the gate is merged, and is settled after a rebase', async () => {
  const { repository, run, say, replies } = await fromBeforeTheGate(world.pin('1.1.0'));
  expect(run()).toMatchObject({ conclusion: 'failure', actions: [] });
  expect(run().output.summary).toMatch(/cdn-origin.*Update the branch/s);

  await say(`/pinledger unread ${CDN_ORIGIN} We have no CDN.\n/pinledger accept`);
  expect(replies()).toEqual([expect.stringContaining('the base has a newer ledger')]);
  expect(repository.botCommits).toEqual([]);

  repository.push('change', world.pin('1.1.0'), { from: 'main' });
  await world.settle();
  expect(repository.read('change', LEDGER)).toContain('We have no CDN.');
  expect(run().conclusion).toBe('success');
});

test('a change to nothing watched from before the gate passes, and is not taken to delete it', async () => {
  const { run } = await fromBeforeTheGate({ 'README.md': 'x' });
  expect(run()).toMatchObject({ conclusion: 'success', output: { title: 'Nothing watched has changed' } });
});

test('a bump that passed fails once the base is tightened, and can be synced where it is', async () => {
  const repository = world.catalog({ [CONFIG]: `quietBumps: pass\n${world.files[CONFIG]}` });
  const { run, say } = world.propose(world.pin('1.0.1'), { author: 'stranger' }, repository);
  await world.settle();
  expect(run().conclusion).toBe('success');

  repository.push('main', gate());
  await world.settle();
  expect(run()).toMatchObject({ conclusion: 'failure', output: { title: 'The ledger needs a sync' } });
  await say('/pinledger sync');
  expect(run().conclusion).toBe('success');
});

test('a finding in a file that both sides changed is put on the line that the branch has', async () => {
  const { repository, run } = world.propose(world.pin('1.0.1'));
  repository.push('main', { [PIN]: `# One.\n# Two.\n${world.files[PIN]}` });
  await world.settle();
  const [{ start_line: line }] = run().annotations;
  expect(repository.read('change', PIN).split('\n')[line - 1]).toContain('1.0.1');
});

test.each([
  ['a pin', () => [world.pin('1.1.0'), world.pin('1.0.1')], 'failure'],
  ['a pin that the branch deletes', () => [{ [PIN]: null }, world.pin('1.0.1')], 'failure'],
  ['a file that is not watched', () => [{ 'README.md': 'ours' }, { 'README.md': 'theirs' }], 'success'],
])('a conflict in %s fails only if something watched is at stake', async (_, sides, conclusion) => {
  const [ours, theirs] = sides();
  const { repository, run } = world.propose(ours);
  repository.push('main', theirs);
  await world.settle();
  expect(run().conclusion).toBe(conclusion);
  expect(run().output.summary.includes('merge-conflict')).toBe(conclusion === 'failure');
});
