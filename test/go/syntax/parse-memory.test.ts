import { ParseMemory } from '../../../src/go/syntax/parse-memory.js';
import { parse } from '../../../src/go/syntax/parser.js';

const DECLARATION = 'func f(a, b int) (n int) {\n\tif a < b { return a } // ü\n\treturn new(b)\n}';
const stored = (memory) => JSON.parse(JSON.stringify(memory.packed()));

function after(...texts) {
  const memory = new ParseMemory();
  for (const text of texts) memory.parse(text, 0, text.length);
  return stored(memory);
}

test('a declaration that has moved is read back as it would be parsed', () => {
  const moved = `package p\n\n${DECLARATION}`;
  const start = moved.indexOf('func');
  const trees = after(DECLARATION);
  expect(new ParseMemory(trees).parse(moved, start, moved.length)).toEqual(parse(moved, start, moved.length));

  trees.sorts[0][0] = 'from the cache';
  expect(new ParseMemory(trees).parse(moved, start, moved.length).root.type).toBe('from the cache');
});

test('only what was asked for, and parsed, is kept', () => {
  const memory = new ParseMemory(after(DECLARATION, 'var old = 1'));
  for (const text of [DECLARATION, 'func broken( {']) memory.parse(text, 0, text.length);
  expect(stored(memory).trees.map(([text]) => text)).toEqual([DECLARATION]);
});

test('the trees are stored again only once most of them are new', () => {
  const memory = new ParseMemory(after(DECLARATION));
  for (const text of [DECLARATION, 'var a = 1']) memory.parse(text, 0, text.length);
  expect(memory.isWorthStoring).toBe(false);
  const longer = `${DECLARATION} // and more`;
  memory.parse(longer, 0, longer.length);
  expect(memory.isWorthStoring).toBe(true);
});
