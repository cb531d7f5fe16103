import { outline } from '../../../src/go/syntax/outline.js';
import { likelyName } from '../../../src/go/types/program.js';
import { numberOf, unquote } from '../../../src/go/syntax/syntax.js';

test('an outline is not misled by keywords and brackets in comments, strings and bodies', () => {
  const text = [
    '/* func hidden() { */ package p',
    'var s = `\nfunc raw() {` + "}" + string(\'{\') // type T {',
    'var f = func(a int) int { type inner int; return a }',
    'type ( A int; B func() )',
    'func (b *Box[K, V]) Get() {}; func (Box) put() {}',
    'func Map[T any](x T) {}',
  ].join('\n');
  expect(
    outline(text).map(({ keyword, receiver, name }) => [keyword, receiver, name].filter(Boolean).join(' ')),
  ).toEqual(['package', 'var', 'var', 'type', 'func Box Get', 'func Box put', 'func Map']);
});

test.each([
  ['"a\\tb\\x41\\101\\u00e9\\"\\\\"', 'a\tbAAé"\\'],
  ['`a\\n\r\nb`', 'a\\n\nb'],
])('unquotes %s', (literal, text) => expect(unquote(literal)).toBe(text));

test('reads numbers in every base', () => {
  expect(['1_000', '0x1F', '0o17', '017', '0b11', '1e3', '0'].map(numberOf)).toEqual([1000, 31, 15, 15, 3, 1000, 0]);
});

test.each(['gopkg.in/yaml.v3', 'example.com/go-yaml/v2', 'sigs.k8s.io/yaml'])('%s is imported as yaml', (path) => {
  expect(likelyName(path)).toBe('yaml');
});
