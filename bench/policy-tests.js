// `pinledger test` against one plain `kyverno test`, on Kyverno's public policy library and on a single suite.
// Needs kyverno on PATH, and a clone of kyverno/policies at $CLONES/kyverno+policies (or .../repo).
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { findIsolation } from '../dist/host/isolation.js';
import { run } from '../dist/host/process.js';
import { cloneOf } from './clones.js';

const program = fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const SINGLE_SUITE = 'best-practices/disallow-latest-tag';
const SINGLE_RUNS = 11;
const CONFIG = 'version: 1\nledgers: { lb: { preset: aws-load-balancer-controller } }\n';

const clone = cloneOf('kyverno/policies');

// The plain runs are kept off the network too: these are other people's policies.
const isolation = await findIsolation(run, process.env);
const kyverno = [...(isolation ? [isolation.program, ...isolation.args] : []), 'kyverno', 'test'];
const pinledger = [process.execPath, program, 'test', '--format', 'json'];

const cwd = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));

/** The shell's `times` gives the CPU time of every descendant, which a busy machine hardly changes. */
function timed(command, folders) {
  const started = performance.now();
  const options = { cwd, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: ['ignore', 'pipe', 'ignore', 'pipe'] };
  const { stdout, output } = spawnSync('sh', ['-c', '"$@"; times >&3', 'sh', ...command, ...folders], options);
  const cpu = [...output[3].matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + 60 * m + Number(s), 0);
  return { seconds: (performance.now() - started) / 1000, cpu, stdout };
}

function plain(folders) {
  const { stdout, ...time } = timed(kyverno, folders);
  if (!stdout.includes('Test Summary')) throw new Error('kyverno test stopped early, so its time says nothing.');
  return time;
}

function strict(folders) {
  const { stdout, ...time } = timed(pinledger, folders);
  const report = JSON.parse(stdout);
  if (!(report.evaluated > 0)) throw new Error(`pinledger test evaluated nothing: ${stdout}`);
  return { ...time, report };
}

const spent = ({ seconds, cpu }) => `${seconds.toFixed(1)} s (${cpu.toFixed(1)} s of CPU)`;
const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

function timeSingleSuite(label) {
  const pairs = Array.from({ length: SINGLE_RUNS }, () => [plain, strict].map((side) => side([SINGLE_SUITE]).seconds));
  const [alone, wrapped] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  console.log(`${label}: ${alone.toFixed(2)} s plain, and pinledger adds ${(wrapped - alone).toFixed(2)} s`);
}

try {
  execFileSync('git', ['clone', '--quiet', '--shared', clone, cwd]);
  const { report, ...own } = strict(['.']);
  // A suite that Kyverno cannot run would end the plain run midway, so only pinledger is given those.
  const stopping = new Set(report.findings.filter(({ code }) => code === 'test-load-error').map(({ file }) => file));
  const files = execFileSync('git', ['ls-files', '*/kyverno-test.yaml'], { cwd, encoding: 'utf8' }).trim().split('\n');
  const baseline = plain(files.filter((file) => !stopping.has(file)).map((file) => dirname(file)));
  console.log(`${files.length} suites, ${report.rows.length} rows, Kyverno ${report.kyverno}`);
  console.log(`kyverno test: ${spent(baseline)}, without the ${stopping.size} that would stop it`);
  const ratio = (key) => `${(own[key] / baseline[key]).toFixed(2)}x`;
  console.log(`pinledger test: ${spent(own)}, ${ratio('seconds')} (${ratio('cpu')} in CPU)`);
  const errors = report.findings.filter(({ severity }) => severity === 'error');
  for (const line of new Set(errors.map(({ code, file }) => `  ${code} ${file}`))) console.log(line);

  timeSingleSuite('one suite');
  writeFileSync(join(cwd, '.github/pinledger.yml'), CONFIG);
  timeSingleSuite('one suite, with a configuration');
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
