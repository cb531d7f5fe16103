// Times `pinledger init --no-presets` against one surface of the same release, each in a new process with an empty cache.
// Usage: CLONES=<folder of owner+name clones> node bench/init.js [part of a chart's name]
// helm must be on PATH. k8s.io/api is fetched through GOPROXY.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeRepository } from './init/repository.js';
import { redirects, serveCharts } from './reviews/charts.js';

const RUNS = Number(process.env.RUNS ?? 3);
const TARGET = 2;
const annotated = (key, value) => ({ metadata: { annotations: { [key]: value } } });
const CASES = [
  {
    chart: 'external-dns',
    version: '1.21.1',
    source: 'kubernetes-sigs/external-dns',
    ref: 'v0.21.0',
    kind: 'Ingress',
    pattern: annotated('external-dns.alpha.kubernetes.io/hostname', '*.example.com'),
  },
  {
    chart: 'reloader',
    version: '2.2.16',
    source: 'stakater/Reloader',
    ref: 'v1.4.21',
    kind: 'Deployment',
    pattern: annotated('secret.reloader.stakater.com/reload', '?*'),
  },
  {
    chart: 'ingress-nginx',
    version: '4.11.3',
    source: 'kubernetes/ingress-nginx',
    ref: 'controller-v1.11.3',
    kind: 'Ingress',
    pattern: annotated('X(nginx.ingress.kubernetes.io/server-snippet)', 'null'),
  },
  {
    chart: 'cert-manager',
    version: 'v1.21.1',
    source: 'cert-manager/cert-manager',
    ref: 'v1.21.1',
    kind: 'Certificate',
    pattern: { spec: { duration: '<=2400h', dnsNames: ['*.example.com'] } },
  },
  {
    chart: 'metallb',
    version: '0.16.1',
    source: 'metallb/metallb',
    ref: 'v0.16.1',
    values: { frrk8s: { enabled: false } },
    kind: 'Service',
    pattern: annotated('metallb.io/address-pool', 'private'),
  },
].filter(({ chart }) => chart.includes(process.argv[2] ?? ''));

const cli = fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
const scratch = () => mkdtempSync(join(root, 'x-'));
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const site = await serveCharts(
  root,
  CASES.map(({ chart }) => chart),
);

/** Exit status 1 only says that inputs are undecided. */
function timed(cwd, ...args) {
  const env = { ...process.env, ...redirects(root), PINLEDGER_CACHE_DIR: scratch() };
  const start = performance.now();
  return new Promise((done, fail) =>
    execFile(process.execPath, [cli, ...args, '--format=json'], { cwd, env, maxBuffer: 2 ** 28 }, (error, stdout) =>
      error && error.code !== 1
        ? fail(new Error(`${args[0]} failed: ${stdout}`, { cause: error }))
        : done({ seconds: (performance.now() - start) / 1000, report: JSON.parse(stdout) }),
    ),
  );
}

const rows = [];
for (const each of CASES) {
  // The server packages a chart when it is first asked for it.
  await fetch(`http://${site}/${each.chart}/archive/${each.version}`);
  const rounds = [];
  while (rounds.length < RUNS) {
    const directory = scratch();
    writeRepository(directory, site, each);
    rounds.push({
      surface: await timed(directory, 'derive', `https://github.com/${each.source}`, '--ref', each.ref),
      init: await timed(directory, 'init', '--no-presets'),
    });
  }
  const [surface, init] = ['surface', 'init'].map((key) => median(rounds.map((round) => round[key].seconds)));
  rows.push({
    chart: each.chart,
    'surface s': +surface.toFixed(2),
    'init s': +init.toFixed(2),
    'x surface': +(init / surface).toFixed(2),
    target: TARGET,
    first: rounds[0].init.report.proposals[0]?.entry,
  });
}
console.table(rows);
