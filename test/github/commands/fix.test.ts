import { CDN_ORIGIN, LEDGER } from '../../support/catalog.js';
import { config, NEW, OLD, TILL, till, useBumps } from '../bumps.js';
import { loseEachAnswerOnce, useWorld } from '../world.js';

const world = useWorld();
const bumps = useBumps(world);

test('commits the renames once, keeps line ends and links, and turns the check green', async () => {
  const text = till().replaceAll('\n', '\r\n');
  const files = { ...config({ review: 'fail' }), [TILL]: text, 'apps/twin.yaml': { linkTo: 'till.yaml' } };
  const { repository, pull, run, status, replies } = bumps.propose(files);
  await world.settle();
  expect(run().conclusion).toBe('failure');

  repository.comment(pull, '/pinledger fix');
  loseEachAnswerOnce(world.github);
  await world.settle(8);
  expect(repository.botCommits).toHaveLength(1);
  expect(repository.read('change', TILL)).toBe(text.replace(OLD, NEW));
  expect(repository.read('change', 'apps/twin.yaml')).toBe('till.yaml');
  expect(run().conclusion).toBe('success');
  expect([status(), replies()]).toEqual([[expect.stringMatching(/^### ✅/)], []]);
});

test('needs write access, but no configuration', async () => {
  const { repository, say, replies } = bumps.propose();
  await say('/pinledger fix', 'stranger');
  expect(repository.botCommits).toEqual([]);
  await say('/pinledger fix');
  await say('/pinledger fix');
  expect(repository.read('change', TILL)).toContain(NEW);
  expect(replies()).toEqual([expect.stringContaining('needs write access'), expect.stringContaining('no renames')]);
});

test('answers a fork with a patch', async () => {
  const { say, replies } = bumps.propose({}, {}, { fork: true });
  await say('/pinledger fix');
  expect(replies()).toEqual([expect.stringMatching(new RegExp(`in a fork.*\\+    ${NEW}`, 's'))]);
});

test('commits nothing where the base has changed the file, or the review is off or cannot run', async () => {
  const behind = bumps.propose();
  behind.repository.push('main', { [TILL]: till('shut') });
  const cases = [
    [behind, 'Merge or rebase'],
    [bumps.propose(config({ review: 'off' })), '`review: off`'],
    [bumps.propose({}, bumps.pin('9.0.0')), 'chart-not-found'],
  ];
  world.github.pending.length = 0;
  for (const [{ repository, say, replies }, why] of cases) {
    await say('/pinledger fix');
    expect([replies(), repository.botCommits]).toEqual([[expect.stringContaining(why)], []]);
  }
});

test("makes one commit with a ledger's commands", async () => {
  const both = world.catalog({ ...bumps.pin('1.0.0'), [TILL]: till() });
  const { repository, say } = world.propose({ ...bumps.pin('2.0.0'), ...world.pin('1.1.0') }, {}, both);
  await say(`/pinledger fix\n/pinledger unread ${CDN_ORIGIN} We have no CDN.`);
  expect(repository.botCommits).toHaveLength(1);
  expect(repository.read('change', TILL)).toContain(NEW);
  expect(repository.read('change', LEDGER)).toContain('We have no CDN.');
});
