// `pinledger verify` on the AWS example as a ClusterPolicy with warm caches, against plain Kyverno. Then five faults that it must catch.
// Usage: CLONES=<folder> node bench/verify.js [speed|faults]. Needs helm and kyverno on PATH, and bash for CPU time.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { cloneOf, git } from './reviews/charts.js';

const program = fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const example = fileURLToPath(new URL('../test/support/fixtures/aws-cluster-policy', import.meta.url));
const [CHART, POLICY, RUNS] = ['aws-load-balancer-controller', 'policies/load-balancer-subnets.yaml', 5];
const source = cloneOf(`kubernetes-sigs/${CHART}`);
const scratch = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
const cwd = join(scratch, 'catalog');
const verify = [process.execPath, program, 'verify', '--format', 'json'];

/** What each replaces in the policy, and with what. */
const FAULTS = {
  'the legacy annotation unread': [/(-scheme",\s+)legacyScheme\)/, "$1'internal')"],
  'the legacy annotation first': [
    /not_null\((\S+-scheme"),\s+legacyScheme\)/,
    'legacyInternal != `false` && legacyScheme || $&',
  ],
  'ownership narrowed': [/\|\| \(class == '' &&.*/, ''],
  'ownership dropped': [/.*key: '\{\{ owned \}\}'.*\n/, ''],
  'a grouped Ingress treated as carrying its own scheme': [/.*key: '\{\{ classParams\.spec\.group.*\n.*\n.*\n/, ''],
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

/** Warms the caches, and gathers in one file the objects that reach Kyverno. */
async function recordObjects() {
  const [bin, kept] = ['bin', 'kept'].map((name) => join(scratch, name));
  for (const folder of [bin, kept, join(scratch, 'mutated')]) mkdirSync(folder);
  const kyverno = execFileSync('which', ['kyverno'], { encoding: 'utf8' }).trim();
  const keeping = `#!/bin/sh\n[ "$1" = apply ] && cp objects.yaml "$(mktemp -p '${kept}')"\nexec '${kyverno}' "$@"\n`;
  writeFileSync(join(bin, 'kyverno'), keeping, { mode: 0o755 });
  const { status, stdout } = await run(verify, { PATH: `${bin}:${process.env.PATH}` });
  if (status !== 0) throw new Error(`The example does not agree, so its time says nothing:\n${stdout}`);
  const batches = readdirSync(kept).map((name) => readFileSync(join(kept, name), 'utf8'));
  writeFileSync(join(scratch, 'objects.yaml'), batches.join('---\n'));
  return JSON.parse(stdout).objects;
}

async function speed() {
  console.log(`${await recordObjects()} objects`);
  const report = ['-p', '--output-format', 'json', '-o', '../mutated'];
  const commands = {
    verify,
    'kyverno apply': [
      'kyverno',
      'apply',
      POLICY,
      '-r',
      '../objects.yaml',
      '-f',
      'policies/tests/values.yaml',
      ...report,
    ],
    'kyverno test': ['kyverno', 'test', 'policies/tests'],
  };
  const runs = [];
  for (let round = 0; round < RUNS; round++)
    for (const [name, command] of Object.entries(commands)) runs.push({ name, ...(await run(command)) });
  if (runs.some(({ status }) => status !== 0)) throw new Error('A timed command failed.');
  const median = (wanted, key) =>
    runs.flatMap((each) => (each.name === wanted ? each[key] : [])).sort((a, b) => a - b)[(RUNS - 1) / 2];
  for (const name of Object.keys(commands)) {
    const cell = (key) =>
      `${median(name, key).toFixed(2)} s (verify is ${(median('verify', key) / median(name, key)).toFixed(2)}x)`;
    console.log(`${name}: ${cell('wall')}, CPU ${cell('cpu')}`);
  }
}

async function faults() {
  for (const [name, [from, to]] of Object.entries(FAULTS)) {
    cpSync(join(example, POLICY), join(cwd, POLICY));
    edit(POLICY, from, to);
    const { disagreements = [] } = JSON.parse((await run(verify)).stdout);
    const [first] = disagreements.filter(({ actual }) => actual.result !== 'error');
    if (!first) process.exitCode = 1;
    console.log(
      `${name}: ${first ? `caught, in ${disagreements.length} groups: ${JSON.stringify(first.object)}` : 'MISSED'}`,
    );
  }
}

try {
  cpSync(example, cwd, { recursive: true });
  edit('apps/addons.yaml', /repository: https:.*/, `repository: ${await serveChart()}`);
  edit('.github/pinledger.yml', /preset: .*/, `$&\n    source: ${source}`);
  if (process.argv[2] !== 'faults') await speed();
  if (process.argv[2] !== 'speed') await faults();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
