// `pinledger verify` on the AWS example with warm caches, against plain Kyverno. Then five faults that it must catch.
// Both for the example as it is shipped, in the CEL types, and for the same logic as one ClusterPolicy.
// Usage: CLONES=<folder> [RUNS=5] node bench/verify.js [speed|faults] [cel|cluster-policy]. Needs helm, kyverno and bash on PATH.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { loadAll } from 'js-yaml';
import { cloneOf } from './clones.js';
import { git } from './reviews/charts.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const CHART = 'aws-load-balancer-controller';
const RUNS = Number(process.env.RUNS ?? 5);
const source = cloneOf(`kubernetes-sigs/${CHART}`);
const scratch = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
const cwd = join(scratch, 'catalog');
const verify = [process.execPath, here('../dist/bin/pinledger.js'), 'verify', '--format', 'json'];

const [SERVICE, INGRESS, BOTH] = ['service', 'ingress', 'load-balancer'].map((name) => `policies/${name}-subnets.yaml`);

/** `applies` gives, by kind, what plain Kyverno needs beside the objects. A fault is a file, what is replaced in it, and with what. */
const FORMS = {
  cel: {
    folder: here(`../examples/${CHART}`),
    applies: [
      { kinds: ['Service'], args: [SERVICE, '--context-file', 'policies/tests/adopt.yaml'] },
      { kinds: ['Ingress'], args: [INGRESS, '--context-file', 'policies/tests/adopt.yaml'] },
    ],
    faults: {
      'the legacy annotation unread': [SERVICE, '.or(variables.legacyScheme)', ''],
      'the legacy annotation first': [SERVICE, /(\S+-scheme'\])\.or\((variables\.legacyScheme)\)/, '$2.or($1)'],
      'ownership narrowed': [SERVICE, / \|\| variables\.class == '' && \(\n.*/, ''],
      'ownership dropped': [SERVICE, /.*name: owned\n.*\n.*\n.*\n/, ''],
      'a grouped Ingress treated as carrying its own scheme': [INGRESS, /.*name: in-no-group\n.*\n/, ''],
    },
  },
  'cluster-policy': {
    folder: here('../test/support/fixtures/aws-cluster-policy'),
    applies: [{ kinds: ['Service', 'Ingress'], args: [BOTH, '-f', 'policies/tests/values.yaml'] }],
    faults: {
      'the legacy annotation unread': [BOTH, /(-scheme",\s+)legacyScheme\)/, "$1'internal')"],
      'the legacy annotation first': [
        BOTH,
        /not_null\((\S+-scheme"),\s+legacyScheme\)/,
        'legacyInternal != `false` && legacyScheme || $&',
      ],
      'ownership narrowed': [BOTH, /\|\| \(class == '' &&.*/, ''],
      'ownership dropped': [BOTH, /.*key: '\{\{ owned \}\}'.*\n/, ''],
      'a grouped Ingress treated as carrying its own scheme': [
        BOTH,
        /.*key: '\{\{ classParams\.spec\.group.*\n.*\n.*\n/,
        '',
      ],
    },
  },
};

function edit(path, from, to) {
  const before = readFileSync(join(cwd, path), 'utf8');
  if (before.replace(from, to) === before) throw new Error(`${path} has no ${from}`);
  writeFileSync(join(cwd, path), before.replace(from, to));
}

async function run(command, env = {}) {
  const child = spawn('bash', ['-c', 'TIMEFORMAT="%R %U %S"; time "$@"', '-', ...command], {
    cwd,
    env: { PINLEDGER_CACHE_DIR: join(scratch, 'cache'), ...process.env, ...env },
  });
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { status, stdout, wall, cpu: user + system };
}

async function serveChart() {
  const archive = git(source, 'archive', '--format=tgz', `--prefix=${CHART}/`, `v3.5.0:helm/${CHART}`);
  const digest = createHash('sha256').update(archive).digest('hex');
  const index = {
    apiVersion: 'v1',
    entries: { [CHART]: [{ name: CHART, version: '3.5.0', digest, urls: ['chart.tgz'] }] },
  };
  const server = createServer(({ url }, response) =>
    response.end(url.endsWith('.tgz') ? archive : JSON.stringify(index)),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Warms the caches, and returns the objects that reach Kyverno. */
async function recordObjects() {
  const [bin, kept] = [0, 1].map(() => mkdtempSync(join(scratch, 'record-')));
  const kyverno = execFileSync('which', ['kyverno'], { encoding: 'utf8' }).trim();
  const keeping = `#!/bin/sh\ntee "$(mktemp -p '${kept}')" | '${kyverno}' "$@"\n`;
  writeFileSync(join(bin, 'kyverno'), keeping, { mode: 0o755 });
  const { status, stdout } = await run(verify, { PATH: `${bin}:${process.env.PATH}` });
  if (status !== 0) throw new Error(`The example does not agree, so its time says nothing:\n${stdout}`);
  const objects = readdirSync(kept).flatMap((name) => loadAll(readFileSync(join(kept, name), 'utf8')));
  if (objects.length !== JSON.parse(stdout).objects) throw new Error(`${objects.length} objects were recorded.`);
  return objects;
}

/** One plain run for each policy, in turn, since `kyverno apply` would try every policy on every object. */
function plainApplies({ applies }, objects) {
  mkdirSync(join(scratch, 'mutated'), { recursive: true });
  return applies.map(({ kinds, args }) => {
    const file = join(scratch, `${kinds.join('-')}.yaml`);
    const own = objects.filter(({ kind }) => kinds.includes(kind));
    writeFileSync(file, own.map((object) => `${JSON.stringify(object)}\n`).join('---\n'));
    return ['kyverno', 'apply', ...args, '-r', file, '-p', '--output-format', 'json', '-o', '../mutated'];
  });
}

async function speed(form) {
  const objects = await recordObjects();
  console.log(`  ${objects.length} objects`);
  const timed = {
    verify: [verify],
    'kyverno apply': plainApplies(form, objects),
    'kyverno test': [['kyverno', 'test', 'policies/tests']],
  };
  const runs = [];
  for (let round = 0; round < RUNS; round++) {
    for (const [name, commands] of Object.entries(timed)) {
      const sum = { name, wall: 0, cpu: 0 };
      for (const command of commands) {
        const { status, wall, cpu } = await run(command);
        if (status !== 0) throw new Error(`${name} failed.`);
        Object.assign(sum, { wall: sum.wall + wall, cpu: sum.cpu + cpu });
      }
      runs.push(sum);
    }
  }
  const median = (wanted, key) =>
    runs.flatMap((each) => (each.name === wanted ? each[key] : [])).sort((a, b) => a - b)[Math.floor(RUNS / 2)];
  for (const name of Object.keys(timed)) {
    const cell = (key) =>
      `${median(name, key).toFixed(2)} s (verify is ${(median('verify', key) / median(name, key)).toFixed(2)}x)`;
    console.log(`  ${name}: ${cell('wall')}, CPU ${cell('cpu')}`);
  }
}

async function faults(form) {
  for (const [name, [file, from, to]] of Object.entries(form.faults)) {
    edit(file, from, to);
    const { disagreements = [] } = JSON.parse((await run(verify)).stdout);
    cpSync(join(form.folder, file), join(cwd, file));
    const [first] = disagreements.filter(({ actual }) => actual.result !== 'error');
    if (!first) process.exitCode = 1;
    console.log(
      `  ${name}: ${first ? `caught, in ${disagreements.length} groups: ${JSON.stringify(first.object)}` : 'MISSED'}`,
    );
  }
}

function chosen(all) {
  const named = Object.entries(all).filter(([name]) => process.argv.includes(name));
  return named.length > 0 ? named : Object.entries(all);
}

try {
  const repository = await serveChart();
  for (const [name, form] of chosen(FORMS)) {
    console.log(name);
    rmSync(cwd, { recursive: true, force: true });
    cpSync(form.folder, cwd, { recursive: true });
    edit('apps/addons.yaml', /repository: https:.*/, `repository: ${repository}`);
    edit('.github/pinledger.yml', /preset: .*/, `$&\n    source: ${source}`);
    for (const [, measure] of chosen({ speed, faults })) await measure(form);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
