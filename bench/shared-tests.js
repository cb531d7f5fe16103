// `pinledger check --offline` with 30 ledgers that share 500 policies and their tests, against one such ledger.
// Needs kyverno on PATH, and bash for the CPU time of the programs that pinledger starts.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { dump, load } from 'js-yaml';

const program = process.argv[2] ?? fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const example = fileURLToPath(new URL('../test/support/fixtures/aws-cluster-policy', import.meta.url));
const [POLICIES, LEDGERS] = [500, 30];

const cwd = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));

function write(path, value) {
  mkdirSync(dirname(join(cwd, path)), { recursive: true });
  writeFileSync(join(cwd, path), dump(value, { noRefs: true }));
}

function writeSuite(name) {
  const match = { any: [{ resources: { kinds: ['ConfigMap'] } }] };
  const rule = { name: 'labelled', match, validate: { pattern: { metadata: { labels: { [name]: '?*' } } } } };
  const policy = { apiVersion: 'kyverno.io/v1', kind: 'ClusterPolicy', metadata: { name }, spec: { rules: [rule] } };
  write(`policies/${name}.yaml`, policy);
  write(`policies/tests/${name}/bare.yaml`, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'bare' } });
  write(`policies/tests/${name}/kyverno-test.yaml`, {
    apiVersion: 'cli.kyverno.io/v1alpha1',
    kind: 'Test',
    policies: [`../../${name}.yaml`],
    resources: ['bare.yaml'],
    results: [{ policy: name, rule: rule.name, kind: 'ConfigMap', resources: ['bare'], result: 'fail' }],
  });
}

function cpuSeconds(ledgers) {
  const config = load(readFileSync(join(example, '.github/pinledger.yml'), 'utf8'));
  const [[first, watch]] = Object.entries(config.ledgers);
  const names = [first, ...Array.from({ length: ledgers - 1 }, (_, index) => `copy-${index}`)];
  for (const name of names)
    cpSync(join(example, `.github/pinledger/${first}.yml`), join(cwd, `.github/pinledger/${name}.yml`));
  const shared = { ...watch, prove: false, minTests: POLICIES };
  write('.github/pinledger.yml', { ...config, ledgers: Object.fromEntries(names.map((name) => [name, shared])) });

  const args = ['-c', 'TIMEFORMAT="%U %S"; time "$@"', '-', process.execPath, program, 'check', '--offline'];
  const { status, stdout, stderr } = spawnSync('bash', args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`The check does not hold, so its time says nothing:\n${stdout}${stderr}`);
  const [user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return user + system;
}

try {
  cpSync(example, cwd, { recursive: true });
  for (let index = 0; index < POLICIES; index++) writeSuite(`label-${index}`);
  const [one, many] = [1, LEDGERS].map(cpuSeconds);
  console.log(`one ledger: ${one.toFixed(1)} s of CPU`);
  console.log(`${LEDGERS} ledgers: ${many.toFixed(1)} s of CPU, ${(many / one).toFixed(2)}x`);
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
