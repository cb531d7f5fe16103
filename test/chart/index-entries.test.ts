import fc from 'fast-check';
import { dump, loadAll } from 'js-yaml';
import { indexEntries } from '../../src/chart/index-entries.js';
import { jsonSpans, yamlSpans } from '../../src/chart/index-spans.js';

const read = (text, chart = 'app') => indexEntries(Buffer.from(text), chart, 'index.yaml');
const versionsIn = (text) => read(text).map(({ version }) => version);

test('every layout of an index gives the same entries, whatever its descriptions hold', () => {
  const noise = fc.array(
    fc.constantFrom('\n', '  app:', '- version: 9.9.9', 'entries:', '"', '\\', '{', ']', '#', ' ', 'é'),
  );
  const entries = fc.array(fc.record({ description: noise.map((parts) => parts.join('')), patch: fc.nat(99) }), {
    maxLength: 4,
  });
  const charts = fc.dictionary(fc.constantFrom('app', 'app-two', 'my.app', 'entries', '1'), entries, {
    noNullPrototype: true,
  });
  const property = fc.property(charts, (generated) => {
    const listed = Object.entries(generated).map(([name, list]) => [
      name,
      list.map(({ description, patch }) => ({
        description,
        app: [{}],
        urls: [`${name}.tgz`],
        version: `1.0.${patch}`,
      })),
    ]);
    const index = { apiVersion: 'v1', entries: Object.fromEntries(listed), serverInfo: { app: [{ version: '9' }] } };
    const expected = (generated.app ?? []).map(({ patch }) => ({ version: `1.0.${patch}`, url: 'app.tgz' }));
    const yaml = dump(index, { seqNoIndent: true });
    const layouts = [
      yaml,
      `\uFEFF---\n${yaml.replaceAll('\n', '\r\n')}`,
      dump(index, { indent: 4 }),
      dump(index, { flowLevel: 2 }),
    ];
    for (const text of [...layouts, JSON.stringify(index), JSON.stringify(index, null, 2)])
      expect(read(text)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each([
  ['YAML', (index) => dump(index, { seqNoIndent: true })],
  ['JSON', JSON.stringify],
])('a %s index that is too large to parse whole is still read', (_, write) => {
  const entry = (version) => [{ version, urls: ['a.tgz'], description: 'FILL' }];
  const index = write({ entries: { a: entry('1.0.0'), app: entry('2.0.0'), b: entry('3.0.0') } });
  expect(versionsIn(index.replaceAll('FILL', 'x'.repeat(3 * 2 ** 20)))).toEqual(['2.0.0']);
});

test('useless entries are passed over, and unquoted numbers stay as written', () => {
  const text =
    'entries:\n  app:\n  - null\n  - version: 2.0.0\n  # note\n  - version: 1.10\n    digest: 0123\n    urls: [a.tgz]\n';
  expect(read(text)).toEqual([{ version: '1.10', url: 'a.tgz', digest: 'sha256:0123' }]);
});

test.each([
  'version: 1.0.0\n    urls:\n    - a.tgz\n    digest: ab',
  'version: "1.0.0"\n    urls:\n    - a.tgz\n    - b.tgz\n    digest: AB # note',
  'dependencies:\n    - name: b\n      version: 9.9.9\n    digest: sha256:ab\n    urls:\n      - a.tgz\n    version: 1.0.0',
  'version: 1.0.0\n    urls:\n    - a.tgz\n    <<: { digest: ab }',
  'version: 1.0.0\n    urls:\n    - a.tgz\n    "digest": ab',
  'version: 1.0.0\n    urls:\n    - a.tgz\n    digest:\n      ab',
])('the entry %j is read in full', (entry) => {
  expect(read(`entries:\n  app:\n  - ${entry}\n`)).toEqual([{ version: '1.0.0', url: 'a.tgz', digest: 'sha256:ab' }]);
});

test('an anchor in another chart is followed', () => {
  expect(versionsIn('entries:\n  a:\n  - urls: &u [a.tgz]\n  app:\n  - version: 1.0.0\n    urls: *u\n')).toEqual([
    '1.0.0',
  ]);
});

test.each(['<html>Sign in</html>', '', '{"message": "Not here"}', '{"entries": {"app": [', 'a: [b'])(
  '%j is not an index',
  (text) => {
    expect(() => read(text)).toThrow('index.yaml is not a chart index');
  },
);

describe('a damaged index', () => {
  const entry = (version) => ({ description: 'a "b" {c} [d]\n- e: \\', urls: [`${version}.tgz`], version });
  const index = {
    apiVersion: 'v1',
    entries: { a: [entry('9.0.0')], app: ['1.0.0', '2.0.0'].map(entry), b: [entry('9.1.0')] },
  };
  const layouts = [
    dump(index, { seqNoIndent: true }),
    dump(index),
    JSON.stringify(index),
    JSON.stringify(index, null, 1),
  ];
  const piece = fc.constantFrom(
    '',
    ...'"\'\\{}[]:,#-&*|> \t\r\n\0é\uFEFF',
    '\n  ',
    '\n  - ',
    '\n---\n',
    'entries:',
    '  app:\n',
  );
  const damage = fc.record({ at: fc.nat(999), length: fc.oneof(fc.constant(0), fc.nat(12), fc.nat(999)), piece });
  const damaged = fc
    .tuple(fc.constantFrom(...layouts), fc.array(damage, { minLength: 1, maxLength: 4 }))
    .map(([layout, damages]) =>
      damages.reduce((text, { at, length, piece }) => {
        const start = at % (text.length + 1);
        return text.slice(0, start) + piece + text.slice(start + length);
      }, layout),
    );

  test('is cut into spans that lie inside it, in order', () => {
    const property = fc.property(fc.oneof(damaged, fc.uint8Array()), (content) => {
      const bytes = Buffer.from(content);
      for (const spans of [jsonSpans(bytes, 'app'), yamlSpans(bytes, 'app')]) {
        const offsets = [0, ...(spans ?? []).flat(), bytes.length];
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  test('gives entries or a plain refusal, and loses none that a full parse finds', () => {
    const property = fc.property(damaged, (text) => {
      const entries = attempt(() => read(text));
      if (!Array.isArray(entries)) expect(entries).toMatchObject({ name: 'CannotRun', code: 'fetch-failed' });
      const listed = attempt(() => loadAll(text)[0].entries.app.filter((each) => each.version && each.urls));
      const isPlain = ({ version, urls }) =>
        typeof version === 'string' && Array.isArray(urls) && typeof urls[0] === 'string';
      if (!Array.isArray(listed) || !listed.every(isPlain)) return;
      expect(entries).toEqual(expect.arrayContaining(listed.map(({ version, urls: [url] }) => ({ version, url }))));
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});

function attempt(work) {
  try {
    return work();
  } catch (error) {
    return error;
  }
}
