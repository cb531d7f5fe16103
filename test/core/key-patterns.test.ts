import { covers, isKeyPattern, prefixesTestedIn } from '../../src/core/key-patterns.js';

test.each([
  ['a.io/*', 'a.io/mode', true],
  ['*-snippet', 'a.io/server-snippet', true],
  ['a.io/*-mode*', 'a.io/lb-mode', true],
  ['a.io/*', 'aXio/mode', false],
  ['a.io/ab*b', 'a.io/ab', false],
  ['a.io/*x*x', 'a.io/x', false],
  ['a.io/mode', 'a.io/mode', false],
])('%s covers %s: %s', (name, key, expected) => {
  expect(covers({ name }, key)).toBe(expected);
});

test('a pattern says enough not to fit by chance', () => {
  expect(['*', '*/*', '?*', 'a*', 'a.io/mode', '*-snippet', 'ab.io/*'].filter(isKeyPattern)).toEqual([
    '*-snippet',
    'ab.io/*',
  ]);
});

test.each([
  ["keys.all(k, !k.startsWith('a.example.io/'))", ['a.example.io/*']],
  ["keys(@)[?starts_with(@, 'a.io/aws-')]", ['a.io/aws-*']],
  ["image.startsWith('ghcr.io/example')", []],
])('%s tests the prefixes %j', (code, expected) => {
  expect(prefixesTestedIn(code)).toEqual(expected);
});
