import { parseYaml } from '../../src/yaml/document.js';

test('finds lines and written text through aliases, merge keys, CRLF and a byte order mark', () => {
  const text = '\uFEFFbase: &base\r\n  version: 1.10\r\nlist:\r\n  - <<: *base\r\n    name: x\r\n---\r\nsecond: y\r\n';
  const [first, second] = parseYaml(text, 'f.yml');
  expect(first.textOf(['list', 0, 'version'])).toBe('1.10');
  expect(first.lineOf(['list', 0, 'version'])).toBe(2);
  expect(first.lineOf(['list', 0, 'name'])).toBe(5);
  expect(first.lineOf(['list', 7])).toBe(3);
  expect(second.lineOf(['second'])).toBe(7);
});

test('names the file and line of a syntax error', () => {
  expect(() => parseYaml('a: 1\na: 2\n', 'f.yml', { code: 'invalid-config' })).toThrow(
    expect.objectContaining({ code: 'invalid-config', file: 'f.yml', line: 2 }),
  );
});

test.each([
  [
    'aliases that multiply',
    Array.from({ length: 30 }, (_, n) => `a${n}: &a${n} [${n ? `*a${n - 1}, *a${n - 1}` : 'x'}]`).join('\n'),
  ],
  ['an alias inside itself', 'a: &a [*a]'],
])('refuses %s', (_, text) => {
  expect(() => parseYaml(text, 'f.yml')).toThrow(expect.objectContaining({ code: 'limit-exceeded', file: 'f.yml' }));
});

test('refuses deep nesting instead of overflowing', () => {
  expect(() => parseYaml('['.repeat(100_000), 'f.yml')).toThrow(/maxDepth/);
});

test('accepts continuation lines at the indent of their key, as Helm and Kubernetes do', () => {
  const [document] = parseYaml('a:\n  - args: [\n      x,\n    y\n    ]\n    say: "one\n  two"\nb: z\n', 'f.yml');
  expect(document.value).toEqual({ a: [{ args: ['x', 'y'], say: 'one two' }], b: 'z' });
  expect(document.lineOf(['b'])).toBe(8);
});

test('points just below a bracket that is never closed', () => {
  expect(() => parseYaml('a:\n  b: [x,\nc: 1\nd: 2\ne: 3\n', 'f.yml')).toThrow(expect.objectContaining({ line: 3 }));
});
