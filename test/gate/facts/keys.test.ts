import { dump, load } from 'js-yaml';
import { chartRepository } from '../../support/chart-repository.js';
import { pinledger } from '../../support/cli.js';
import { checkout, CONFIG } from '../../support/catalog.js';
import { commit, scratch } from '../../support/scratch.js';

const SOURCE = 'https://github.com/example/tollgate';
const LEDGER = '.github/pinledger/edge.yml';
const OLD = 'tollgate.alpha.example.com/mode';
const NEW = 'tollgate.example.com/mode';

const reads = (key, value = 'open') => `return service.Annotations["${key}"] == "${value}"`;
const controller = (body, kind = 'Service') => ({
  'go.mod': 'module example.com/tollgate\n\ngo 1.22\n',
  'main.go': `package main

import corev1 "k8s.io/api/core/v1"

func IsOpen(service *corev1.${kind}) bool {
	${body}
}

func Zone(service *corev1.Service) string {
	return service.Annotations["tollgate.example.com/zone"]
}

func main() {}
`,
});

const RELEASES = {
  '1.0.0': controller(reads(OLD)),
  '1.0.1': controller(`// Only a comment.\n\t${reads(OLD)}`),
  '1.1.0': controller(reads(OLD, 'wide')),
  '1.2.0': controller(reads(OLD), 'Pod'),
  '1.3.0': controller(`println("${OLD}")\n\treturn false`),
  '1.4.0': controller(`service.Annotations["${OLD}"] = "open"\n\treturn false`),
  '2.0.0': controller(reads(NEW)),
};

const policy = (key) => `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: { name: open-by-default }
spec:
  rules:
    - name: open
      match: { any: [{ resources: { kinds: [Service] } }] }
      mutate:
        patchStrategicMerge:
          metadata:
            annotations:
              ${key}: open
              other.example.org/team: edge
`;
const ON_POLICY = { file: 'policy.yaml', line: 12 };

const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata: { name: tollgate }
spec: { template: { spec: { containers: [{ name: controller, image: "example.com/tollgate:{{ .Chart.AppVersion }}" }] } } }
`;

let charts;
let env;

beforeAll(async () => {
  const source = scratch();
  for (const [version, files] of Object.entries(RELEASES)) commit(source, files, `controller-v${version}`);
  const chart = (version, sources = [SOURCE]) => {
    return { name: 'tollgate', version, appVersion: version, sources, files: { 'templates/a.yaml': DEPLOYMENT } };
  };
  charts = await chartRepository([...Object.keys(RELEASES).map((version) => chart(version)), chart('0.9.0', [])]);
  env = {
    GOPROXY: 'off',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${source}.insteadOf`,
    GIT_CONFIG_VALUE_0: SOURCE,
  };
});

function repository({ key = OLD, version = '1.0.0', ...watch } = {}) {
  const { directory, read, write } = checkout({
    [CONFIG]: dump({ version: 1, ledgers: { edge: { chart: 'tollgate', policies: ['policy.yaml'], ...watch } } }),
    'policy.yaml': policy(key),
  });
  const pin = (targetRevision) => {
    const spec = { source: { repoURL: charts.url, chart: 'tollgate', targetRevision } };
    write('app.yaml', dump({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata: { name: 'a' }, spec }));
  };
  pin(version);
  const run = async (...args) => (await pinledger(directory, [...args, '--format', 'json'], env)).json;
  const text = async (...args) => (await pinledger(directory, args, env)).stdout;
  return { pin, run, text, write, symbols: () => load(read(LEDGER)).decisions.keys.symbols };
}

async function syncedAt(version) {
  const repo = repository();
  await repo.run('sync');
  repo.pin(version);
  await repo.run('sync');
  return repo;
}

const GREEN = { conclusion: 'pass', findings: [] };

test('one sync makes it green, with no source, no tests and no reasons', async () => {
  const { run, symbols } = repository();
  expect(await run('sync')).toMatchObject(GREEN);
  expect(symbols()).toEqual({ [`annotation:${OLD}`]: { status: 'read', object: 'Service', values: ['open'] } });
  expect(await run('check')).toMatchObject(GREEN);
  expect(await run('check', '--offline')).toMatchObject(GREEN);
  expect((await run('explain', 'mode')).explanations).toMatchObject([{ policyLines: [ON_POLICY] }]);
});

test('a bump that leaves the keys alone is quiet', async () => {
  const { run, pin } = await syncedAt('1.0.0');
  pin('1.0.1');
  expect((await run('check')).ledgers).toMatchObject([{ quietBump: true }]);
  expect(await run('sync')).toMatchObject(GREEN);
});

test("a key that is no longer read fails on the policy's line until the policy is mended", async () => {
  const { run, write, symbols } = await syncedAt('2.0.0');
  const dropped = { code: 'reads-dropped-input', severity: 'error', message: expect.stringContaining(`to ${NEW}`) };
  expect((await run('check')).findings).toMatchObject([{ ...dropped, ...ON_POLICY }]);
  await run('accept');
  expect((await run('check', '--offline')).findings).toMatchObject([dropped]);
  write('policy.yaml', policy(NEW));
  await run('sync');
  expect(await run('check')).toMatchObject(GREEN);
  expect(Object.keys(symbols())).toEqual([`annotation:${NEW}`]);
});

test('a bump that comes with its mended policy needs only a sync', async () => {
  const { run, pin, write } = await syncedAt('1.0.0');
  pin('2.0.0');
  write('policy.yaml', policy(NEW));
  await run('sync');
  expect(await run('check')).toMatchObject(GREEN);
});

test.each([
  ['1.1.0', /compared with "wide" instead of "open"/],
  ['1.2.0', /read from "Pod" instead of "Service"/],
])('other values or kinds at %s wait for accept', async (version, message) => {
  const { run } = await syncedAt(version);
  expect((await run('check')).findings).toMatchObject([
    { code: 'symbol-changed', severity: 'error', message: expect.stringMatching(message), ...ON_POLICY },
  ]);
  await run('accept');
  expect(await run('check')).toMatchObject(GREEN);
});

test.each([
  ['1.3.0', /the source still has/],
  ['1.4.0', /still sets it/],
])('a key that may still be read at %s warns, and fails once it is surely gone', async (version, message) => {
  const { run, pin } = await syncedAt(version);
  expect(await run('check')).toMatchObject({
    conclusion: 'pass',
    findings: [{ severity: 'warning', message: expect.stringMatching(message), ...ON_POLICY }],
  });
  pin('2.0.0');
  await run('sync');
  expect((await run('check')).findings).toMatchObject([{ severity: 'error', ...ON_POLICY }]);
});

test('to watch no key is no pass', async () => {
  const { run } = repository({ key: 'tollgate.example.com/moed' });
  await run('sync');
  expect((await run('check')).findings).toMatchObject([
    { code: 'nothing-watched', severity: 'error' },
    { code: 'unknown-name', severity: 'warning', ...ON_POLICY },
  ]);
});

test('a minTests that is written still holds', async () => {
  const { run } = repository({ minTests: 1 });
  await run('sync');
  expect((await run('check')).findings).toMatchObject([{ code: 'too-few-tests' }]);
});

test('a source that cannot be found is asked for', async () => {
  expect((await repository({ version: '0.9.0' }).run('sync')).findings).toMatchObject([
    { code: 'invalid-config', file: CONFIG, message: expect.stringContaining('Name it with `source`') },
  ]);
});

test('a ledger with decisions finds a tag behind a prefix too', async () => {
  const { undecided } = await repository({ source: SOURCE, decisions: { open: '.:IsOpen' } }).run('sync');
  expect(undecided).toMatchObject([{ id: `annotation:${OLD}` }]);
});

test('a ledger with decisions names the policy and the new key, and has the rest behind --verbose', async () => {
  const { run, text, pin } = repository({ source: SOURCE, decisions: { open: '.:IsOpen' }, minTests: 0 });
  await run('sync');
  await run('decide', '*', 'read');
  pin('2.0.0');
  expect((await run('check')).findings[0]).toMatchObject({
    replacedBy: `annotation:${NEW}`,
    policies: [{ name: 'open-by-default', ...ON_POLICY }],
  });
  const [short, verbose] = [await text('check'), await text('check', '--verbose')];
  expect(short).toMatch(/^error reads-dropped-input.*\n.*Rename it to.*\n +In the policy open-by-default/);
  expect([short, verbose].map((each) => each.includes(`new input  annotation:${NEW}`))).toEqual([false, true]);
});
