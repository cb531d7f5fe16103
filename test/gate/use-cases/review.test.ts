import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { service } from '../../impact/support.js';
import { chartRepository } from '../../support/chart-repository.js';
import { pinledger } from '../../support/cli.js';
import { commit, git, scratch, writeFiles } from '../../support/scratch.js';

const SOURCE = 'https://github.com/example/tollgate';
const OLD = 'tollgate.alpha.example.com/mode';
const NEW = 'tollgate.example.com/mode';

const controller = ({ key, flag, scheme = 'public', zoneTest = '==', retries = 1 }) => ({
  'go.mod': 'module example.com/tollgate\n\ngo 1.22\n',
  'main.go': `package main

import (
	"flag"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-base/featuregate"
)

var legacy = flag.Bool("${flag}", false, "")

var given = flag.String("feature-gates", "", "")

var gates = map[featuregate.Feature]featuregate.FeatureSpec{"Booths": {Default: true, LockToDefault: true}}

var retries = flag.Int("retries", ${retries}, "")

func Mode(service *corev1.Service) string {
	return service.Annotations["${key}"]
}

func Scheme(service *corev1.Service) string {
	if scheme, ok := service.Annotations["tollgate.example.com/scheme"]; ok {
		return scheme
	}
	return "${scheme}"
}

func IsAway(service *corev1.Service) bool {
	return service.Annotations["tollgate.example.com/zone"] ${zoneTest} "EU" || service.Annotations["tollgate.example.com/zone"] == "us"
}

func main() { flag.Parse() }
`,
});

const templates = (replicas, more = '') => ({
  'values.yaml': dump({ args: [], image: { tag: '' }, [replicas]: 1 }),
  'templates/deployment.yaml': `${more}apiVersion: apps/v1
kind: Deployment
metadata: { name: tollgate, annotations: { nonce: {{ randAlphaNum 8 | quote }} } }
spec:
  replicas: {{ .Values.${replicas} }}
  template:
    spec:
      containers:
        - { name: controller, image: "example.com/tollgate:{{ .Values.image.tag | default .Chart.AppVersion }}", args: {{ toJson .Values.args }} }
`,
});

let charts;
let env;

beforeAll(async () => {
  const source = scratch();
  commit(source, controller({ key: OLD, flag: 'legacy' }), 'controller-v1.0.0');
  commit(source, {}, 'controller-v1.1.0');
  commit(
    source,
    controller({ key: NEW, flag: 'modern', scheme: 'private', zoneTest: '!=', retries: 2 }),
    'controller-v2.0.0',
  );
  for (const minor of [1, 2, 3]) commit(source, {}, `controller-v2.${minor}.0`);
  const tollgate = (version, files = templates('replicas')) => ({
    name: 'tollgate',
    version,
    appVersion: version,
    sources: [SOURCE],
    files,
  });
  charts = await chartRepository([
    ...['1.0.0', '1.1.0', '2.0.0', '2.3.0'].map((version) => tollgate(version)),
    tollgate('2.1.0', templates('replicas', '{{ if .Values.replicas }}{{ fail "replicas is gone" }}{{ end }}')),
    { name: 'shop', version: '1.0.0', appVersion: '1.0.0', files: templates('replicas') },
    { name: 'shop', version: '2.0.0', appVersion: '2.0.0', files: templates('replicaCount') },
    ...[
      ['3.0.0', {}],
      ['4.0.0', { $ref: 'other.json' }],
    ].map(([version, more]) => ({
      name: 'shop',
      version,
      files: {
        ...templates('replicas'),
        'values.schema.json': JSON.stringify({ properties: { replicas: { type: 'string' } }, ...more }),
      },
    })),
    { ...tollgate('1.1.0'), name: 'agent' },
    { ...tollgate('2.0.0'), name: 'agent' },
    ...['1.0.0', '2.0.0'].map((version) => ({ ...tollgate(version), name: 'karpenter' })),
    { name: 'till', version: '1.0.0', files: { 'templates/service.yaml': service({ [OLD]: 'open' }) } },
  ]);
  env = {
    GOPROXY: 'off',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${source}.insteadOf`,
    GIT_CONFIG_VALUE_0: SOURCE,
  };
});

function pin(chart, targetRevision, valuesObject = {}, helm = {}) {
  const spec = { source: { repoURL: charts.url, chart, targetRevision, helm: { valuesObject, ...helm } } };
  return {
    [`${chart}.yaml`]: dump({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: chart },
      spec,
    }),
  };
}

function bumped(before, after) {
  const directory = scratch();
  commit(directory, before);
  git(directory, 'checkout', '-qb', 'bump');
  writeFiles(directory, after);
  return directory;
}

const bump = (from, to, files = {}, values = { args: ['--retries=1'] }) =>
  bumped({ ...pin('tollgate', from, values), ...files }, pin('tollgate', to, values));
const run = (directory, ...args) => pinledger(directory, args, env);

async function report(directory, command = 'review') {
  const { exit, json } = await run(directory, command, '--format', 'json');
  return { exit, ...json, said: json.findings.map(({ severity, code, file }) => `${severity} ${code} ${file}`) };
}

describe('review', () => {
  test('finds the source behind a tag prefix, and its patch mends what it finds', async () => {
    const directory = bump('1.1.0', '2.0.0', { 'apps/a.yaml': service({ [OLD]: 'open' }).replaceAll('\n', '\r\n') });
    const { exit, findings, bumps } = await report(directory);
    expect(exit).toBe(1);
    expect(bumps).toMatchObject([
      { chart: 'tollgate', from: '1.1.0', to: '2.0.0', source: SOURCE, refs: { to: 'controller-v2.0.0' } },
    ]);
    expect(findings).toMatchObject([
      { code: 'key-dropped', file: 'apps/a.yaml', line: 6, suggestion: `    ${NEW}: 'open'` },
    ]);
    expect(findings[0].upstream.url).toMatch(/^https:\/\/github.com\/example\/tollgate\/blob\/\w{40}\/main.go#L19$/);

    const patch = await run(join(directory, 'apps'), 'review', '--format', 'patch');
    execFileSync('git', ['apply'], { cwd: directory, input: patch.stdout, stdio: 'pipe' });
    expect(readFileSync(join(directory, 'apps/a.yaml'), 'utf8')).toContain(`${NEW}: 'open'\r\n`);
    expect(await report(directory)).toMatchObject({ exit: 0, said: [] });
  });

  test('a file that no patch fits is named, and the others are mended', async () => {
    const text = `\uFEFF${service({ [OLD]: 'open' })}`;
    const directory = bump('1.1.0', '2.0.0', { 'a.yaml': text, 'b.yaml': Buffer.from(text, 'utf16le') });
    const { stdout, stderr } = await run(directory, 'review', '--format', 'patch');
    execFileSync('git', ['apply'], { cwd: directory, input: stdout, stdio: 'pipe' });
    expect(readFileSync(join(directory, 'a.yaml'), 'utf8')).toBe(text.replace(OLD, NEW));
    expect(stderr).toContain('b.yaml is not UTF-8');
  });

  test('a bump with nothing to say is one line, and so is no bump', async () => {
    expect(await run(bump('1.0.0', '1.1.0'), 'review')).toMatchObject({
      exit: 0,
      stdout: expect.stringMatching(/^tollgate 1.0.0 → 1.1.0 .*nothing found.*\n$/),
    });
    expect(await run(bump('1.0.0', '1.0.0'), 'review')).toMatchObject({ exit: 0, stdout: 'No chart pin moved.\n' });
  });

  test('a moved image tag is a bump', async () => {
    const values = { args: ['--legacy', '--retries=1'] };
    const directory = bumped(
      pin('tollgate', '1.1.0', values),
      pin('tollgate', '1.1.0', { ...values, image: { tag: 'v2.0.0' } }),
    );
    expect((await report(directory)).said).toEqual(['error setting-dropped tollgate.yaml']);
  });

  test("a sidecar's tag is no bump", async () => {
    const at = (tag) => pin('tollgate', '1.1.0', { proxy: { image: { tag } } });
    expect(await report(bumped(at('7.0.0'), at('8.0.0')))).toMatchObject({ exit: 0, bumps: [] });
  });

  test("finds a dropped key in another chart's render", async () => {
    const { findings } = await report(bump('1.1.0', '2.0.0', pin('till', '1.0.0')));
    expect(findings).toMatchObject([
      { severity: 'error', file: 'till.yaml', message: expect.stringContaining('the chart till renders') },
    ]);
  });

  test('a chart with no source gets the values check, even for a value that equals the default', async () => {
    const values = { replicas: 1, args: ['--x'], never: 'read' };
    const { exit, findings, bumps } = await report(bumped(pin('shop', '1.0.0', values), pin('shop', '2.0.0', values)));
    expect(exit).toBe(0);
    expect(findings).toMatchObject([{ code: 'value-ignored', symbol: 'value:replicas', file: 'shop.yaml', line: 12 }]);
    expect(bumps[0].limits).toEqual(['only values checked: the chart does not say where its source is']);
  });

  test.each([
    ['3.0.0', [expect.stringMatching(/schema of shop 3.0.0 refuses.*replicas/)]],
    ['4.0.0', []],
  ])('holds the values to the schema of %s only if it names no other file', async (version, expected) => {
    const { findings } = await report(bumped(pin('shop', '1.0.0'), pin('shop', version)));
    expect(findings.map(({ message }) => message)).toEqual(expected);
  });

  test('says nothing of a schema that the release skips', async () => {
    const skipping = pin('shop', '3.0.0', {}, { skipSchemaValidation: true });
    expect((await report(bumped(pin('shop', '1.0.0'), skipping))).findings).toEqual([]);
  });

  test('the audit finds a gate that is set against its lock', async () => {
    const locked = pin('tollgate', '2.0.0', { args: ['--feature-gates=Booths=false'] });
    expect((await report(bumped(pin('tollgate', '1.1.0'), locked), 'audit')).said).toEqual([
      'error setting-dropped tollgate.yaml',
    ]);
  });

  test.each([
    [[], ['warning default-changed agent.yaml']],
    [['--retries=1'], []],
  ])('two charts of one source share its new default, with %j', async (args, expected) => {
    const at = (version) => ({ ...pin('agent', version), ...pin('tollgate', version, { args }) });
    expect((await report(bumped(at('1.1.0'), at('2.0.0')))).said).toEqual(expected);
  });

  test('values that the new chart refuses are an error', async () => {
    expect(await report(bump('2.0.0', '2.1.0'))).toMatchObject({
      exit: 1,
      said: ['error render-failed tollgate.yaml'],
    });
  });

  test("one chart's failure does not hide another, and is no pass", async () => {
    const values = { replicas: 3 };
    const directory = bumped(
      { ...pin('shop', '1.0.0', values), ...pin('tollgate', '1.0.0') },
      { ...pin('shop', '2.0.0', values), ...pin('tollgate', '9.0.0') },
    );
    expect(await report(directory)).toMatchObject({
      exit: 2,
      said: ['error chart-not-found tollgate.yaml', 'warning value-ignored shop.yaml'],
    });
  });

  test("runs a ledger's decision on the objects that the controller handles", async () => {
    const ledgers = { scheme: { chart: 'tollgate', source: SOURCE, decisions: { scheme: '.:Scheme' } } };
    const { findings } = await report(
      bump('1.1.0', '2.0.0', {
        '.github/pinledger.yml': dump({ version: 1, ledgers }),
        'implicit.yaml': service({ 'tollgate.example.com/other': 'x' }),
        'explicit.yaml': service({ 'tollgate.example.com/scheme': 'public' }),
        'unrelated.yaml': service({ 'example.com/team': 'shop' }),
      }),
    );
    expect(findings.filter(({ code }) => code === 'outcome-changed')).toMatchObject([
      { file: 'implicit.yaml', message: expect.stringContaining('private, where it gave public') },
    ]);
  });

  test('runs the function that reads a key, with no ledger', async () => {
    const files = {
      'a.yaml': service({ 'tollgate.example.com/zone': 'EU' }),
      'b.yaml': service({ 'tollgate.example.com/zone': 'us' }),
    };
    const { findings } = await report(bump('1.1.0', '2.0.0', files));
    expect(findings).toMatchObject([
      { code: 'outcome-changed', file: 'a.yaml', message: expect.stringContaining('IsAway, which reads') },
    ]);
  });

  test('a waiver needs no ledger, and keeps its reason and its bounds', async () => {
    const waivers = [{ id: 'tollgate.alpha.*', files: ['old'], reason: 'Never applied.' }];
    const text = service({ [OLD]: 'open' });
    const directory = bump('1.1.0', '2.0.0', {
      '.github/pinledger.yml': dump({ version: 1, waivers }),
      'old/a.yaml': text,
      'new/a.yaml': text,
    });
    const { findings, patch } = await report(directory);
    expect(findings.map(({ file, severity, waived }) => [file, severity, waived])).toEqual([
      ['new/a.yaml', 'error', undefined],
      ['old/a.yaml', 'notice', 'Never applied.'],
    ]);
    expect(patch).not.toContain('old/a.yaml');
    expect(await report(directory, 'check')).toMatchObject({
      exit: 2,
      said: ['error invalid-config .github/pinledger.yml'],
    });
  });

  test.each([
    [() => scratch(), [], /not in a git checkout/],
    [() => bump('1.0.0', '1.1.0'), ['--base', 'trunk'], /no branch, tag or commit trunk/],
  ])('says why there is no base', async (directory, args, message) => {
    expect(await run(directory(), 'review', ...args)).toMatchObject({
      exit: 2,
      stderr: expect.stringMatching(message),
    });
  });
});

describe('audit', () => {
  test('names the release that dropped each name, and what a typo may mean', async () => {
    const directory = scratch({
      ...pin('tollgate', '2.3.0', { args: ['--legacy', '--kubeconfig=x'] }),
      'a.yaml': service({ [OLD]: 'open', 'tollgate.example.com/shceme': 'x', 'example.com/team': 'shop' }),
    });
    const { exit, findings } = await report(directory, 'audit');
    expect(exit).toBe(1);
    expect(findings.map(({ severity, message }) => `${severity}: ${message}`)).toEqual([
      expect.stringMatching(/^error: .*Rename it to tollgate.example.com\/mode.*dropped in controller-v2.0.0/),
      expect.stringMatching(/^error: .*--legacy.*dropped in controller-v2.0.0/),
      expect.stringMatching(/^warning: .*Did you mean tollgate.example.com\/scheme/),
      expect.stringMatching(/^notice: .*--kubeconfig/),
    ]);
  });

  test('examining nothing is no pass', async () => {
    expect(await report(scratch({ 'a.yaml': 'a: 1' }), 'audit')).toMatchObject({
      exit: 2,
      said: ['error pin-not-found undefined'],
    });
  });
});

test("a chart that shares a preset's name is read at the source that it names itself", async () => {
  const directory = bumped(
    { ...pin('karpenter', '1.0.0'), 'a.yaml': service({ [OLD]: 'open' }) },
    pin('karpenter', '2.0.0'),
  );
  expect((await report(directory)).bumps).toMatchObject([{ source: SOURCE }]);
});
