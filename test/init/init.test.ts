import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import initCommand from '../../src/cli/commands/init.js';
import { init } from '../../src/init/init.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { application, tollgate, yaml } from '../pins/support.js';
import {
  catalogFiles,
  checkout,
  CONFIG,
  DEFAULT_EXPOSURE,
  EXPOSURE,
  PIN,
  POLICY,
  startTollgate,
} from '../support/catalog.js';
import { chartRepository } from '../support/chart-repository.js';
import { pinledger } from '../support/cli.js';
import { gitServer } from '../support/git-server.js';
import { commit, scratch, testHost } from '../support/scratch.js';

const LEDGER = '.github/pinledger/tollgate.yml';
const ENTRY = 'gateway:Planner.Exposure';

const upstream = await startTollgate();
afterAll(() => upstream.close());
const files = catalogFiles(upstream);
delete files[CONFIG];
const { source } = upstream;

const pinOf = (chart, repoURL) => yaml(application(tollgate({ chart, repoURL }), chart));
const otherPolicy = files[POLICY].replace('public-needs-owner', 'other').replace(
  'tollgate.example/exposure',
  'a.example/b',
);

describe('a chart with no preset', () => {
  test('gets the function that decides with the keys of its policy, and then holds once a person has decided', async () => {
    const repository = checkout({
      ...files,
      'policies/other.yaml': otherPolicy,
      'apps/x.yaml': pinOf('lantern', upstream.chartRepository),
    });
    const report = await repository.run('init', '--source', source, '--chart', 'tollgate');

    expect(report).toMatchObject({ exit: 1, errors: ['undecided-symbol', 'undecided-symbol'] });
    expect(report.proposals[0]).toMatchObject({ entry: ENTRY, keys: ['tollgate.example/exposure'], chosen: true });
    expect(report.suggestions).toEqual(
      [EXPOSURE, DEFAULT_EXPOSURE].map((id) => ({ ledger: 'tollgate', id, file: POLICY, line: 15, lacking: [] })),
    );
    expect(repository.read(CONFIG)).toContain(`      gateway-exposure: ${ENTRY}\n`);
    expect(repository.read(CONFIG)).toContain(`    policies: [${POLICY}]\n    tests: [policies/tests]\n`);
    expect(repository.read(LEDGER).match(/status: \w+/g)).toEqual(['status: undecided', 'status: undecided']);

    for (const { id } of report.suggestions) await repository.run('decide', id, 'read');
    const checked = await repository.run('check');
    expect(checked).toMatchObject({ exit: 0, errors: [] });
    expect(checked.ledgers[0].tests).toBeGreaterThan(1);
    expect(repository.read(CONFIG)).toContain(`    minTests: ${checked.ledgers[0].tests}\n`);
  });

  test('prints the commands that confirm, where there is no terminal to ask at', async () => {
    const directory = scratch(files);
    const args = ['init', basename(directory), '--source', relative(dirname(directory), source)];
    const { stdout, exit } = await pinledger(dirname(directory), args);
    expect(stdout).toContain(`Wrote ${CONFIG}.\nWrote ${LEDGER}.`);
    expect(stdout).toContain(`  * ${ENTRY}  gateway/`);
    expect(stdout).toMatch(/├ .*"public".*→ public/);
    expect(stdout).toContain(`  pinledger decide ${EXPOSURE} ${DEFAULT_EXPOSURE} read\n`);
    expect(exit).toBe(1);
  });

  test('records only what a person confirms at the prompt', async () => {
    const cwd = scratch(files);
    const printed = [];
    const ask = async (question) => (question.includes(EXPOSURE) ? 'Y' : '');
    const terminal = { cwd, host: testHost(), format: 'text', colour: false, print: (text) => printed.push(text), ask };
    expect(await initCommand(terminal, [], { presets: true, source })).toBe(1);
    expect(readFileSync(join(cwd, LEDGER), 'utf8').match(/status: \w+/g)).toEqual([
      'status: read',
      'status: undecided',
    ]);
    expect(printed.at(-1)).toContain(`decide ${DEFAULT_EXPOSURE} read`);
    expect(printed.at(-1)).not.toContain(EXPOSURE);
  });

  test('is picked from many by its name, finds its source through the chart, and gets the value it requires', async () => {
    const server = await gitServer(source);
    const required = 'kind: ConfigMap\nmetadata: { name: {{ required "Set clusterName!" .Values.clusterName }} }';
    const deployment = {
      kind: 'Deployment',
      spec: { template: { spec: { containers: [{ name: 'tollgate', image: 'tollgate:1.0.0' }] } } },
    };
    const chart = {
      'values.yaml': 'clusterName:\nregion: ""',
      'templates/map.yaml': required,
      'templates/gate.yaml': yaml(deployment),
    };
    const { url } = await chartRepository([
      { name: 'tollgate', version: '1.0.0', appVersion: '1.0.0', sources: [server.url], files: chart },
    ]);
    const others = ['lantern', 'sundial', 'pebble'].map((name) => pinOf(name, url)).join('---\n');
    const tree = memoryTree({ ...files, [PIN]: pinOf('tollgate', url), 'others.yaml': others });

    const { report, edits } = await init(tree, testHost(), { presets: true });
    expect(edits.map(({ path, before }) => [path, before])).toEqual([
      [CONFIG, undefined],
      [LEDGER, undefined],
    ]);
    expect(edits[0].after).toContain(`    source: ${server.url}\n`);
    expect(edits[0].after).toMatch(/ {4}values:\n {6}clusterName: example\n$/);
    expect(report.notes).toEqual(['Also pinned, and not watched: lantern, sundial and pebble.']);
  });
});

describe('a chart with a preset', () => {
  const chart = 'aws-load-balancer-controller';
  const decide = (name, key) =>
    `func (t *${name.replace('.', ') ')}(o *Object) string { return o.Annotations["${key}"] }\n`;
  const types = 'type Object struct { Annotations map[string]string }\ntype defaultModelBuildTask struct{}\n';
  const scheme = decide('defaultModelBuildTask.buildLoadBalancerScheme', 'tollgate.example/exposure');
  const owner = decide('defaultServiceUtils.IsServiceSupported', 'tollgate.example/type');

  async function setUp(more = {}) {
    const { url } = await chartRepository([{ name: chart, version: '1.0.0', appVersion: 'v1.0.0' }]);
    return memoryTree({ ...files, [PIN]: pinOf(chart, url), 'policies/other.yaml': otherPolicy, ...more });
  }

  function released() {
    const mirror = scratch();
    const code = {
      'go.mod': 'module example.com/lb\n',
      'pkg/service/a.go': `package service\n${types}type defaultServiceUtils struct{}\n${scheme}${owner}`,
      'pkg/ingress/a.go': `package ingress\n${types}${scheme}`,
    };
    commit(mirror, code, 'v1.0.0');
    return mirror;
  }

  test('says so where no policy is about it', async () => {
    const { report } = await init(await setUp({ [POLICY]: otherPolicy }), testHost(), {
      presets: true,
      source: released(),
    });
    expect(report.notes).toEqual([expect.stringContaining(`No policy was seen to be about ${chart}.`)]);
  });

  test('takes a policy whose wildcard fits one of its keys', async () => {
    const validate = { pattern: { metadata: { annotations: { 'X(*/exposure)': 'null' } } } };
    const policy = yaml({
      apiVersion: 'kyverno.io/v1',
      kind: 'ClusterPolicy',
      spec: { rules: [{ name: 'a', validate }] },
    });
    const { report } = await init(await setUp({ [POLICY]: policy }), testHost(), { presets: true, source: released() });
    expect(report.suggestions).toMatchObject([{ id: EXPOSURE, file: POLICY }]);
  });

  test('takes the preset, and the policies that mention its keys', async () => {
    const mirror = released();
    const { report, edits } = await init(await setUp(), testHost(), { presets: true, source: mirror });
    expect(edits[0].after).toContain(`    preset: ${chart}\n    source: ${mirror}\n    policies: [${POLICY}]\n`);
    expect(report).toMatchObject({ proposals: [], ledgers: [{ decisions: 3 }], suggestions: [{ id: EXPOSURE }] });
  });

  test('is written down even where it cannot be synced', async () => {
    const { report, edits } = await init(await setUp(), testHost(), { presets: true, source: join(scratch(), 'gone') });
    expect(report.conclusion).toBe('error');
    expect(edits.map(({ path }) => path)).toEqual([CONFIG]);
  });

  test('is treated like any other with presets off', async () => {
    const { edits } = await init(await setUp(), testHost(), { presets: false, source });
    expect(edits[0].after).toContain(ENTRY);
    expect(edits[0].after).not.toContain('preset');
  });
});

test('a ledger that is already there keeps its file', async () => {
  const { edits } = await init(memoryTree({ ...files, [LEDGER]: 'ours' }), testHost(), { presets: true, source });
  expect(edits.map(({ path }) => path)).toEqual([CONFIG, '.github/pinledger/tollgate-2.yml']);
});

test('a broken policy file is a warning', async () => {
  const tree = memoryTree({ ...files, 'policies/broken.yaml': `${files[POLICY]}[` });
  const { report } = await init(tree, testHost(), { presets: true, source });
  expect(report.findings).toContainEqual(
    expect.objectContaining({ severity: 'warning', file: 'policies/broken.yaml' }),
  );
  expect(report.ledgers).toHaveLength(1);
});

test('a configuration is never overwritten', async () => {
  const repository = checkout({ ...files, [CONFIG]: 'ours' });
  expect(await repository.run('init', '--source', source)).toMatchObject({ exit: 2, errors: ['usage'] });
  expect(repository.read(CONFIG)).toBe('ours');
});

test.each([
  ['no pins', { [POLICY]: files[POLICY] }, [], 'No pin of any chart'],
  ['another chart', files, ['--chart', 'lantern'], 'No pin of the chart lantern'],
  ['an unreadable pin', { [PIN]: files[PIN].replace('1.0.0', '${V}') }, [], 'placeholder ${V}'],
  ['a tag that is no form', files, ['--tag', 'v1.0.0'], '{appVersion}'],
  [
    'one source for two charts',
    { ...files, 'x.yaml': pinOf('tollgate-crds', upstream.chartRepository) },
    ['--source', source],
    'Choose with --chart',
  ],
])('with %s, it says why and writes nothing', async (_, given, args, words) => {
  const repository = checkout(given);
  expect(await repository.run('init', ...args)).toMatchObject({
    exit: 2,
    findings: [{ message: expect.stringContaining(words) }],
  });
  expect(existsSync(join(repository.directory, '.github'))).toBe(false);
});

test.each([
  ['no source', files, [], 'does not say where its source is'],
  [
    'keys that nothing reads',
    { [PIN]: files[PIN], [POLICY]: otherPolicy },
    ['--source', source],
    'does not read a.example/b',
  ],
])('with %s, it says why and leaves a ledger to finish', async (_, given, args, words) => {
  const repository = checkout(given);
  expect(await repository.run('init', ...args)).toMatchObject({
    exit: 2,
    findings: [{ message: expect.stringContaining(words) }],
  });
  expect(repository.read(CONFIG)).toContain('# ledgers:\n');
  expect(repository.read(CONFIG)).toContain('  #   chart: tollgate\n');
});

test('a preset for keys that no policy uses leaves a ledger to finish', async () => {
  const { url } = await chartRepository([
    {
      name: 'karpenter',
      version: '1.0.0',
      appVersion: 'v1.0.0',
      files: {
        'templates/a.yaml':
          'apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: karpenter }\nspec: { template: { spec: { containers: [{ name: controller, image: "example.com/karpenter:v1.0.0" }] } } }\n',
      },
    },
  ]);
  const pin = yaml(application(tollgate({ chart: 'karpenter', repoURL: url, targetRevision: '1.0.0' }), 'karpenter'));
  const repository = checkout({ [PIN]: pin, [POLICY]: otherPolicy });
  expect(await repository.run('init', '--source', source, '--tag', '{appVersion}')).toMatchObject({
    exit: 2,
    findings: [{ message: expect.stringContaining('does not read a.example/b') }],
  });
  expect(repository.read(CONFIG)).toContain('  #   preset: karpenter\n');
});

test('with no policies, it sets up the review and runs the audit', async () => {
  const repository = checkout({ [PIN]: files[PIN] });
  expect(await repository.run('init')).toMatchObject({ exit: 0, audited: [{ chart: 'tollgate' }] });
  expect(repository.read(CONFIG)).toMatch(/^review: advise\n$/m);
});

test('a ledger for keys, with no tests, holds as it is written', async () => {
  const repository = checkout({ [PIN]: files[PIN], [POLICY]: files[POLICY] });
  expect(await repository.run('init', '--keys', '--source', source)).toMatchObject({ exit: 0, proposals: [] });
  expect(await repository.run('check')).toMatchObject({ exit: 0, errors: [] });
});

test('a ledger with no tests holds once its inputs are decided', async () => {
  const repository = checkout({ [PIN]: files[PIN], [POLICY]: files[POLICY] });
  await repository.run('init', '--source', source);
  await repository.run('decide', '*', 'read');
  expect(await repository.run('check')).toMatchObject({ exit: 0, errors: [] });
});

test('a value that the policy lacks is excused in the command that it prints, and at the prompt', async () => {
  const lacking = { [PIN]: files[PIN], [POLICY]: files[POLICY].replaceAll('public', 'open') };
  const { stdout } = await pinledger(scratch(lacking), ['init', '--source', source]);
  expect(stdout).toMatch(/^ {2}pinledger decide .* read --excuse public.* --reason ''$/m);

  const cwd = scratch(lacking);
  const ask = async (question) => (question.includes('Why') ? 'Nothing is public here.' : 'y');
  const terminal = { cwd, host: testHost(), format: 'text', colour: false, print: () => undefined, ask };
  await initCommand(terminal, [], { presets: true, source });
  expect(readFileSync(join(cwd, LEDGER), 'utf8')).toContain('public: Nothing is public here.');
});

describe('a chart that needs a value and runs two like containers', () => {
  const containers = ['east', 'west'].map((name) => ({ name, image: `example.com/${name}:1.0.0` }));
  const chart = {
    'values.yaml': 'anchor: ""',
    'templates/map.yaml': 'kind: ConfigMap\nmetadata: { name: {{ required "Give a CA" .Values.anchor }} }',
    'templates/gate.yaml': yaml({
      kind: 'Deployment',
      metadata: { name: 'x' },
      spec: { template: { spec: { containers } } },
    }),
  };
  async function initWith(options) {
    const { url } = await chartRepository([{ name: 'tollgate', version: '1.0.0', appVersion: '1.0.0', files: chart }]);
    const tree = memoryTree({ [POLICY]: files[POLICY], [PIN]: pinOf('tollgate', url) });
    return init(tree, testHost(), { presets: true, ...options });
  }

  test('gets the first container, and a note that says so', async () => {
    const { report, edits } = await initWith({ source });
    expect(edits[0].after).toMatch(/# A guess.*x\/west\.\n {4}container: x\/east\n/);
    expect(report).toMatchObject({ ledgers: [{ decisions: 1 }], notes: [expect.stringContaining('x/east was taken')] });
  });

  test('gets the container whose image is named as the source', async () => {
    const west = join(scratch({}), 'west');
    symlinkSync(source, west);
    expect((await initWith({ source: west })).edits[0].after).toContain('    container: x/west\n');
  });

  test('keeps the stand-in in a ledger that is left to finish', async () => {
    expect((await initWith({})).edits[0].after).toContain('#     anchor: example\n');
  });
});
