import fc from 'fast-check';
import { editedBytes } from '../../src/tree/edited-bytes.js';
import { decodeText } from '../../src/tree/tree.js';
import { parseYaml } from '../../src/yaml/document.js';
import { updateYaml } from '../../src/yaml/update.js';

function edit(original, change, options = {}) {
  const before = decodeText(original);
  const { value } = parseYaml(before, 'f.yml')[0];
  return editedBytes({ path: 'f.yml', original, before, after: updateYaml(before, 'f.yml', change(value), options) });
}

const latin1 = (text) => Buffer.from(text, 'latin1');

test.each(
  Object.entries({
    'UTF-8': (text) => Buffer.from(text),
    'UTF-8 with a mark': (text) => Buffer.from(`\uFEFF${text}`),
    'UTF-16LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    'UTF-8 with a stray byte': (text) => Buffer.concat([latin1('# it\x92s\n'), Buffer.from(text)]),
  }),
)('%s is read and written as it is, with mixed line ends', (_, save) => {
  const text = 'a: Zürich → 東京\r\n\r\nb: old # naïve\n\nc: x\r\n';
  expect(parseYaml(decodeText(save(text)), 'f.yml')[0].value.a).toBe('Zürich → 東京');
  const edited = edit(save(text), (value) => ({ ...value, b: 'né 🙂' }));
  const lineEnd = /\r?\n/.exec(decodeText(save(text)))[0];
  expect(edited).toEqual(save(text.replace('old # naïve\n', `né 🙂 # naïve${lineEnd}`)));
});

test('a code page keeps its bytes in a comment whose line changes', () => {
  const edited = edit(latin1('a: caf\xe9\nb: old # \x93d\xe9j\xe0\x94\n'), (value) => ({ ...value, b: 'new' }));
  expect(edited).toEqual(latin1('a: caf\xe9\nb: new # \x93d\xe9j\xe0\x94\n'));
});

test('words that read alike keep their own bytes when they move', () => {
  const edited = edit(latin1('a: \xe8\nb: \xe0\nc: \xe9\n'), ({ a, b, c }) => ({ c, b, a }), { ordered: () => true });
  expect(edited).toEqual(latin1('c: \xe9\nb: \xe0\na: \xe8\n'));
});

test('adding a line to any bytes changes nothing else', () => {
  const bytes = fc.array(fc.constantFrom(...latin1('a \r\n\x80\xc3\xa9\xe2\xf0\x9f\xff\xef\xbf\xbd')));
  fc.assert(
    fc.property(bytes, bytes, (top, bottom) => {
      const around = (middle) => Buffer.concat([Buffer.from(top), latin1(`.\n${middle}.`), Buffer.from(bottom)]);
      const [original, wanted] = [around(''), around('new\n')];
      const [before, after] = [decodeText(original), decodeText(wanted)];
      expect(editedBytes({ path: 'f', original, before, after })).toEqual(wanted);
    }),
    { seed: 1, numRuns: 500 },
  );
});
