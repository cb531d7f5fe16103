import { movedPins } from '../../../src/gate/facts/bumps.js';

const pin = (environment, version, file = 'pins.yaml') => ({
  chart: 'tollgate',
  repository: 'r',
  environment,
  version,
  file,
});
const moves = async (before, after) =>
  (await movedPins(before, after)).map((group) =>
    group.map((each) => `${each.after.environment} ${each.before.version}>${each.after.version}`),
  );

test('a promotion to a version that is already pinned elsewhere is a bump', async () => {
  expect(await moves([pin('dev', '2'), pin('live', '1')], [pin('dev', '2'), pin('live', '2')])).toEqual([['live 1>2']]);
});

test('installations that make the same move are one bump', async () => {
  const at = (version) => [pin('dev', version), pin('live', version)];
  expect(await moves(at('1'), at('2'))).toEqual([['dev 1>2', 'live 1>2']]);
});

test('a pin is followed to another file and name', async () => {
  expect(await moves([pin('a', '1')], [pin('b', '2', 'other.yaml')])).toEqual([['b 1>2']]);
});

test('a new installation, and renamed ones, are no bump', async () => {
  expect(await moves([pin('dev', '2'), pin('live', '1')], [pin('x', '1'), pin('y', '2'), pin('z', '3')])).toEqual([]);
});
