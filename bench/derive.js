// Times `pinledger derive` on real controllers against `gofmt -l` over the same non-test Go, each in a new process.
// Usage: CLONES=<folder of owner+name clones> node bench/derive.js
// k8s.io/api and istio.io/api are fetched through GOPROXY.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadPresets } from '../dist/derive/presets.js';

const RUNS = 5;
const MEMORY_TARGET_MB = 400;
const CONTROLLERS = [
  { preset: 'aws-load-balancer-controller', previous: 'v3.4.3', ref: 'v3.5.0' },
  { preset: 'istio', previous: '1.30.2', ref: '1.30.3' },
];
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const cli = fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
const scratch = () => mkdtempSync(join(root, 'x-'));

function cloneOf(source) {
  const base = join(process.env.CLONES ?? '.', new URL(source).pathname.slice(1).replace('/', '+'));
  const clone = [join(base, 'repo'), base].find(existsSync);
  if (!clone) throw new Error(`There is no clone at ${base}. Set CLONES.`);
  return clone;
}

function timed(command, args, env) {
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, { env: { ...process.env, ...env }, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${command} failed: ${stderr}`);
  return { seconds: (performance.now() - start) / 1000, megabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024 };
}

function goFilesOf(clone, ref, tree = scratch()) {
  const paths = ['*.go', 'go.mod', 'go.sum', ':!*_test.go'];
  const archive = execFileSync('git', ['-C', clone, 'archive', ref, '--', ...paths], { maxBuffer: 2 ** 30 });
  execFileSync('tar', ['-x', '-C', tree], { input: archive });
  return tree;
}

/** Nine more copies of every package, under other import paths, so that each search finds ten times as much. */
function tenfold(clone, ref) {
  const tree = goFilesOf(clone, ref);
  const [, module] = /^module (\S+)/m.exec(readFileSync(join(tree, 'go.mod'), 'utf8'));
  const files = readdirSync(tree, { recursive: true }).filter((path) => path.endsWith('.go'));
  for (const path of files) {
    const text = readFileSync(join(tree, path), 'utf8');
    for (let copy = 1; copy < 10; copy += 1) {
      mkdirSync(dirname(join(tree, `copy${copy}`, path)), { recursive: true });
      writeFileSync(join(tree, `copy${copy}`, path), text.replaceAll(`"${module}/`, `"${module}/copy${copy}/`));
    }
  }
  const git = (...args) =>
    execFileSync('git', ['-C', tree, '-c', 'user.name=b', '-c', 'user.email=b@example.com', ...args]);
  git('init', '-q');
  git('add', '-A');
  git('commit', '-qm', 'tenfold');
  return tree;
}

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function measure({ preset, previous, ref }) {
  const { source, decisions } = loadPresets().find(({ name }) => name === preset);
  const clone = cloneOf(source);
  const entries = Object.values(decisions).flatMap((entry) => ['--entry', entry]);
  const derive = (at, cache, from = clone) =>
    timed(process.execPath, ['--import', REPORT_MEMORY, cli, 'derive', from, '--ref', at, ...entries], {
      PINLEDGER_CACHE_DIR: cache,
    });

  const tree = goFilesOf(clone, ref);
  const large = tenfold(clone, ref);
  const rounds = Array.from({ length: RUNS }, () => {
    const [empty, warm] = [scratch(), scratch()];
    const gofmt = timed('gofmt', ['-l', tree]);
    const cold = derive(ref, empty);
    derive(previous, warm);
    return {
      gofmt,
      cold,
      next: derive(ref, warm),
      repeat: derive(ref, warm),
      largeGofmt: timed('gofmt', ['-l', large]),
      large: derive('HEAD', scratch(), large),
    };
  });
  const secondsOf = (key) => median(rounds.map((round) => round[key].seconds));
  return [
    ['empty cache', 'cold', 5],
    ['next release', 'next', 3],
    ['repeat', 'repeat', 1],
    ['ten times the size', 'large', 5, 'largeGofmt'],
  ].map(([situation, key, target, baseline = 'gofmt']) => {
    const seconds = secondsOf(key);
    return {
      controller: preset,
      situation,
      seconds: +seconds.toFixed(2),
      'x gofmt': +(seconds / secondsOf(baseline)).toFixed(1),
      target,
      'peak MB': Math.round(Math.max(...rounds.map((round) => round[key].megabytes))),
      'target MB': MEMORY_TARGET_MB,
    };
  });
}

try {
  console.table(CONTROLLERS.flatMap(measure));
} finally {
  rmSync(root, { recursive: true, force: true });
}
