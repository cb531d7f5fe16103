import fc from 'fast-check';
import { dump } from 'js-yaml';
import { indexEntries } from '../../src/chart/index-entries.js';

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
