import { bestVersion, isExactVersion, satisfies } from '../../src/chart/versions.js';

const published = [
  '0.2.5',
  '0.3.0',
  '1.1.0',
  '1.10.0',
  '1.10.3',
  '1.11.0',
  'v2.0.0',
  '3.0.0+b1',
  '4.1.0',
  '5.0.0-rc.1',
];

test.each([
  ['1.10.0', '1.10.0'],
  ['v1.10.0', '1.10.0'],
  ['2.0.0', 'v2.0.0'],
  ['3.0.0', '3.0.0+b1'],
  ['1.10', '1.10.3'],
  ['1.x', '1.11.0'],
  ['1.10.*', '1.10.3'],
  ['*', '4.1.0'],
  ['', '4.1.0'],
  ['>=4.0.0', '4.1.0'],
  ['>=4.0.0-0', '5.0.0-rc.1'],
  ['>=1.0.0-0 <6.0.0', '5.0.0-rc.1'],
  ['>= 1.0, < 1.11', '1.10.3'],
  ['=>1.0.0,=<1.10', '1.10.3'],
  ['~1.10.0', '1.10.3'],
  ['~> 1.10', '1.10.3'],
  ['^1.1', '1.11.0'],
  ['^0.2.0', '0.2.5'],
  ['1.x != 1.11.0', '1.10.3'],
  ['<2 !=1.11.x', '1.10.3'],
  ['1.0 - 1.10', '1.10.3'],
  ['0.x || 1.1.x', '1.1.0'],
  ['5.0.0', undefined],
  ['>4.1', undefined],
  ['latest', undefined],
  ['>=1.0.0 newest', undefined],
])('for %j Helm takes %s', (constraint, expected) => {
  expect(bestVersion(published, constraint)).toBe(expected);
});

test('the very text beats an equal version', () => {
  expect(bestVersion(['1.0.0+a', '1.0.0+b'], '1.0.0+b')).toBe('1.0.0+b');
});

test('short and zero-padded versions count', () => {
  expect([satisfies('1.2', '1.2.0'), satisfies('2024.01.05', '>=2024.01.01'), satisfies('nightly', '*')]).toEqual([
    true,
    true,
    false,
  ]);
});

test('only three numbers make a version exact', () => {
  expect(['v1.2.3', '1.2.3-rc.1+b', '1.2', '1.2.x', '^1.2.3'].map(isExactVersion)).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
