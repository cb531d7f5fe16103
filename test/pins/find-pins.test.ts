import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findPins } from '../../src/pins/find-pins.js';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { application, onlyFinding, onlyPin, scan, text, tollgate, treeOf, versions, yaml } from './support.js';

const fixtures = fileURLToPath(new URL('fixtures', import.meta.url));
const brief = (pins) =>
  pins.map((pin) => `${pin.repository}/${pin.chart}@${pin.version} ${pin.file}:${pin.line}`).sort();

const SAVED = {
  'as it is': (content) => content,
  'with CRLF and a byte order mark': (content) => `\uFEFF${content.replace(/^\uFEFF/, '').replace(/\r?\n/g, '\r\n')}`,
  'as UTF-16': (content) => Buffer.from(`\uFEFF${content.replace(/^\uFEFF/, '')}`, 'utf16le'),
  'without its last line end': (content) => content.trimEnd(),
};

describe.each(readdirSync(fixtures))('%s', (name) => {
  test.each(Object.keys(SAVED))('%s', async (how) => {
    const repository = directoryTree(join(fixtures, name, 'repo'));
    const files = {};
    for (const path of await repository.list()) files[path] = SAVED[how]((await repository.read(path)).toString());
    const { pins, findings } = await findPins(memoryTree(files));
    const expected = JSON.parse(readFileSync(join(fixtures, name, 'expected.json'), 'utf8'));
    expect(brief(pins)).toEqual(brief(expected.pins));
    expect(findings).toEqual([]);
  });
});

const BROKEN = `${yaml(application())}  oops: [\n`;

describe('what cannot be read', () => {
  test('is an error with a line when it names a watched chart', async () => {
    expect(await onlyFinding({ 'app.yaml': BROKEN })).toMatchObject({
      file: 'app.yaml',
      message: expect.stringContaining('not valid YAML'),
    });
  });

  test('is a warning when no chart is watched, and a notice when the configuration points at the version', async () => {
    const severity = async (options) =>
      (await scan({ 'app.yaml': BROKEN }, options)).findings.map((each) => each.severity);
    expect(await severity({})).toEqual(['warning']);
    expect(await severity({ charts: ['tollgate'], pointed: ['tollgate'] })).toEqual(['notice']);
  });

  test.each(
    Object.entries({
      'another chart': { 'other.yaml': BROKEN.replace('tollgate', 'tollgate-crds') },
      'a comment': { 'other.yaml': `# like tollgate\n${BROKEN.replace('tollgate', 'lantern')}` },
      'a Helm template': {
        'c/Chart.yaml': 'name: c',
        'c/templates/map.yaml': 'kind: ConfigMap\n{{ if .x }}\nname: tollgate\n',
      },
      'a policy': { 'p.yaml': { kind: 'ClusterPolicy', spec: { match: { kind: 'HelmRelease', chart: 'tollgate' } } } },
      'the configuration': { '.github/pinledger.yml': 'chart: tollgate\nkind: Application\n[' },
      'an unreadable pin of another chart': {
        'other.yaml': application({ ...tollgate(), chart: 'lantern', targetRevision: '${V}' }),
      },
    }),
  )('is no finding when it is only %s', async (_, files) => {
    expect((await onlyPin({ 'app.yaml': application(), ...files })).version).toBe('1.0.0');
  });

  test.each([
    ['a placeholder', yaml(application(tollgate({ targetRevision: '${VERSION}' }))), 'placeholder ${VERSION}'],
    ['no version', yaml(application(tollgate({ targetRevision: undefined }))), 'no targetRevision'],
    ['no repository', yaml(application(tollgate({ repoURL: undefined }))), 'repository is not given'],
    ['bare braces', yaml(application()).replace('1.0.0', '{{ version }}'), 'Put quotes around'],
    ['an alias without an anchor', yaml(application()).replace('1.0.0', '*version'), '*version has no anchor'],
    ['deep nesting', `${yaml(application())}x: ${'['.repeat(300)}${']'.repeat(300)}`, 'not valid YAML'],
  ])('includes %s', async (_, content, words) => {
    expect((await onlyFinding({ 'app.yaml': content })).message).toContain(words);
  });

  test('includes aliases that multiply', async () => {
    const levels = Array.from({ length: 12 }, (_, i) => `l${i + 1}: &l${i + 1} [${`*l${i},`.repeat(9)}]`);
    const finding = await onlyFinding({ 'app.yaml': [`${yaml(application())}l0: &l0 x`, ...levels].join('\n') });
    expect(finding.message).toContain('Use fewer aliases');
  });
});

describe('environments', () => {
  const files = (version) => ({
    'prod/edge.yaml': application(),
    'staging/edge.yaml': [application(tollgate({ targetRevision: version })), application(tollgate(), 'inner')],
    'staging/twin.yaml': [application(), application()],
  });

  test('are named by no more than tells them apart', async () => {
    expect(await versions(files('2.0.0'))).toEqual({
      'edge (prod)': '1.0.0',
      'edge (staging/edge.yaml)': '2.0.0',
      'edge (staging/twin.yaml)': '1.0.0',
      'edge (staging/twin.yaml) #2': '1.0.0',
      inner: '1.0.0',
    });
  });

  test('keep their names through a bump, and whichever charts are watched', async () => {
    const names = async (version, options) => {
      const { pins } = await findPins(
        treeOf({ ...files(version), 'x.yaml': application(tollgate({ chart: 'lantern' })) }),
        options,
      );
      return pins.filter(({ chart }) => chart === 'tollgate').map(({ environment }) => environment);
    };
    expect(await names('2.0.0', {})).toEqual(await names('3.0.0', { charts: ['tollgate'] }));
  });
});

test('a value named __proto__ is a value like any other', async () => {
  const values = text`
    __proto__: { polluted: true }
  `;
  const helm = { values, parameters: [{ name: 'constructor.prototype.polluted', value: 'true' }] };
  const pin = await onlyPin({ 'app.yaml': application(tollgate({ helm })) });
  expect(Object.keys(pin.values)).toEqual(['__proto__', 'constructor']);
  expect({}.polluted).toBeUndefined();
});

test("lock files of packages and pinledger's own files are never read for pins", async () => {
  const paths = ['README.md', 'web/package-lock.json', '.github/pinledger.yml', '.github/pinledger/a.yml', 'b.YML'];
  const { pins } = await findPins(treeOf(Object.fromEntries(paths.map((path) => [path, application()]))));
  expect(pins.map(({ file }) => file)).toEqual(['b.YML']);
});

describe('files that include each other many times over meet a limit', () => {
  const levels = Array.from({ length: 9 }, (_, level) => level);
  const many = (item) => Array.from({ length: 8 }, () => item);
  const chain = (file) => Object.fromEntries(levels.map(file));

  test.each(
    Object.entries({
      charts: chain((n) => [
        `c${n}/Chart.yaml`,
        { dependencies: many({ name: 'c', repository: `file://../c${n + 1}` }) },
      ]),
      helmfiles: {
        'helmfile.yaml': { bases: ['b0.yaml'] },
        ...chain((n) => [`b${n}.yaml`, { bases: many(`b${n + 1}.yaml`) }]),
      },
      components: {
        'app.yaml': application(),
        ...chain((n) => [`c${n}/kustomization.yaml`, { components: many(`../c${n + 1}`) }]),
      },
      modules: chain((n) => [
        `m${n}/main.tf`,
        `# helm_release\n${many(`module "m" { source = "../m${n + 1}" }\n`).join('')}`,
      ]),
    }),
  )('%s', async (_, files) => {
    const { findings } = await findPins(treeOf(files));
    expect(findings[0].message).toMatch(/more than \d+/);
  });
});
