// Times `pinledger derive` against `gofmt -l` over the same non-test Go, each in a new process.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cloneOf } from './clones.js';

const RUNS = Number(process.env.RUNS ?? 5);
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

const cli = fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
const scratch = () => mkdtempSync(join(root, 'x-'));

function timed(command, args, env) {
  const start = performance.now();
  const { status, stderr } = spawnSync(command, args, {
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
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

export function measure({ source, previous, ref, entries = [] }, targets) {
  const clone = cloneOf(source);
  const options = entries.flatMap((entry) => ['--entry', entry]);
  const derive = (at, cache, from = clone) =>
    timed(process.execPath, ['--import', REPORT_MEMORY, cli, 'derive', from, '--ref', at, ...options], {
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
    ['empty cache', 'cold', targets.cold],
    ['next release', 'next', targets.next],
    ['repeat', 'repeat', 1],
    ['ten times the size', 'large', targets.cold, 'largeGofmt'],
  ].map(([situation, key, target, baseline = 'gofmt']) => {
    const seconds = secondsOf(key);
    return {
      controller: source.split('/').at(-1),
      situation,
      seconds: +seconds.toFixed(2),
      'x gofmt': +(seconds / secondsOf(baseline)).toFixed(1),
      target,
      'peak MB': Math.round(Math.max(...rounds.map((round) => round[key].megabytes))),
      'target MB': targets.megabytes,
    };
  });
}
