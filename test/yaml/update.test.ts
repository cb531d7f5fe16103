import fc from 'fast-check';
import { parseYaml } from '../../src/yaml/document.js';
import { emitYaml } from '../../src/yaml/emit.js';
import { updateYaml } from '../../src/yaml/update.js';

const valueOf = (text) => parseYaml(text, 'f.yml').find(({ value }) => value !== null).value;

function update(text, change, options = {}) {
  const value = JSON.parse(JSON.stringify(valueOf(text)));
  change(value);
  return updateYaml(text, 'f.yml', value, options);
}

test('changes one line and leaves every other as it was', () => {
  const text =
    "# head\n---\na:   'x'   # why\nb:\n    # above\n    c: old # beside\n    d: >\n      folded\n      # text\n\n# foot\n";
  expect(update(text, (value) => (value.b.c = 'new'))).toBe(text.replace('old', 'new'));
});

test('returns the same text when nothing changes', () => {
  const text = 'a: [ 1,2 ]\r\nb: {c: d}\n';
  expect(update(text, () => {})).toBe(text);
});

test('keeps CRLF and a missing last line end', () => {
  expect(update('a: x\r\nb: z', (value) => (value.c = 'w'))).toBe('a: x\r\nb: z\r\nc: w');
});

test('keeps the comments of what it removes, above what takes its place', () => {
  const text = 'v:\n  # held back\n  old: # for now\n    x: "a # b"\nw: z\n';
  expect(update(text, (value) => (value.v = { new: { x: 'c' } }))).toBe(
    'v:\n  # held back\n  # for now\n  new:\n    x: c\nw: z\n',
  );
});

test('moves comments with their entries where order matters', () => {
  const text = 's:\n  # of a\n  a:\n    k: v\n    # still of a\n  # of b\n  b: w\n';
  const swap = (value) => (value.s = { b: value.s.b, a: value.s.a });
  expect(update(text, swap)).toBe(text);
  expect(update(text, swap, { ordered: (path) => path[0] === 's' })).toBe(
    's:\n  # of b\n  b: w\n  # of a\n  a:\n    k: v\n    # still of a\n',
  );
});

test.each(['', '  '])('appends to a list indented by "%s" without touching its items', (indent) => {
  const text = `l:\n${indent}- a: b # first\n${indent}  c: d\nm: z\n`;
  expect(update(text, (value) => value.l.push({ a: 'e' }))).toBe(text.replace('m:', `${indent}- {a: e}\nm:`));
});

test('overrides a merged key and keeps the merge', () => {
  const text = 'a: &shared\n  status: unread\n  reason: r\nb:\n  <<: *shared\n';
  expect(update(text, (value) => (value.b.status = 'read'))).toBe(`${text}  status: read\n`);
});

test('does not let an edit leak through an anchor', () => {
  const text = 'a: &shared\n  status: unread\nb: *shared # same\nc:\n  <<: *shared\n';
  const updated = update(text, (value) => (value.a.status = 'read'));
  expect(valueOf(updated)).toEqual({ a: { status: 'read' }, b: { status: 'unread' }, c: { status: 'unread' } });
  expect(updated).toContain('# same');
});

test('rewrites JSON as YAML', () => {
  expect(update('{"a": {"b": "c"}} # note\n', (value) => (value.a.b = 'd'))).toBe('# note\na:\n  b: d\n');
});

test('any edit gives the wanted value and loses no comment', () => {
  const key = fc.constantFrom('a', 'b', 'c', 'k:x/y', '# k');
  const scalar = fc.oneof(fc.string(), fc.constantFrom('1.10', 'true', 'a # b', 'two\nlines', '- x', 'end\n'));
  const { mapping } = fc.letrec((tie) => ({
    mapping: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, scalar, fc.array(scalar), tie('mapping')), {
      minKeys: 1,
      noNullPrototype: true,
    }),
  }));
  fc.assert(
    fc.property(mapping, mapping, (before, after) => {
      let comments = 0;
      const text = emitYaml(before).replace(
        /^ *[abc]:.*/gm,
        (line) => `# note${comments++}\n${line} # note${comments++}`,
      );
      const updated = updateYaml(text, 'f.yml', after);
      expect(valueOf(updated)).toEqual(after);
      expect(updated.match(/# note\d+/g) ?? []).toHaveLength(comments);
    }),
    { seed: 1, numRuns: 500 },
  );
});
