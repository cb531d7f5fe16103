// Finds one chart in a 50 MB repository index, each time in a new process, and compares that with only downloading it.
// Usage: node bench/index.js
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';

const INDEX_BYTES = 50e6;
const MEMORY_TARGET_MB = 300;
const RUNS = 3;

function entry(name, number) {
  const version = `${Math.floor(number / 100)}.${number % 100}.0`;
  return {
    annotations: { category: 'Infrastructure', images: `- name: ${name}\n  image: example.com/${name}:${version}\n` },
    apiVersion: 'v2',
    appVersion: version,
    created: '2026-01-01T00:00:00Z',
    dependencies: [{ name: 'common', repository: 'oci://example.com/charts', version: '2.x.x' }],
    description: `Installs ${name}, a controller that exists only to make this index as large as the largest real ones.`,
    digest: createHash('sha256').update(`${name}${version}`).digest('hex'),
    keywords: ['controller', 'network', 'operator'],
    name,
    urls: [`https://example.com/charts/${name}-${version}.tgz`],
    version,
  };
}

/** `charts` charts that fill the index between them. */
function indexText(charts, write) {
  const build = (versions) => {
    const names = Array.from({ length: charts }, (_, number) => `chart-${number}`);
    const lists = names.map((name) => [name, Array.from({ length: versions }, (_, number) => entry(name, number))]);
    return write({ apiVersion: 'v1', entries: Object.fromEntries(lists) });
  };
  return Buffer.from(build(Math.ceil((INDEX_BYTES / build(10).length) * 10)));
}

async function serve(index, gzip) {
  const body = gzip ? gzipSync(index) : index;
  const headers = { etag: '"1"', ...(gzip && { 'content-encoding': 'gzip' }) };
  const server = createServer((request, response) =>
    request.headers['if-none-match'] ? response.writeHead(304).end() : response.writeHead(200, headers).end(body),
  );
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  return server;
}

async function measure(...args) {
  const started = performance.now();
  const { stdout } = await promisify(execFile)(process.execPath, [fileURLToPath(import.meta.url), ...args]);
  return { ms: performance.now() - started, mb: Number(stdout) };
}

async function compare(index, { charts, gzip }) {
  const server = await serve(index, gzip);
  const url = `http://127.0.0.1:${server.address().port}`;
  const runs = [];
  for (let run = 0; run < RUNS; run++) {
    const cache = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
    const find = () => measure('find', url, `chart-${charts - 1}`, cache);
    runs.push({ download: await measure('download', url), cold: await find(), repeat: await find() });
    rmSync(cache, { recursive: true });
  }
  server.close();
  const best = (kind) => Math.min(...runs.map((run) => run[kind].ms));
  return {
    'index MB': Math.round(index.length / 1e6),
    'peak MB': Math.max(...runs.map(({ cold }) => cold.mb)),
    'cold ms': Math.round(best('cold')),
    'cold / download': Number((best('cold') / best('download')).toFixed(1)),
    'repeat / download': Number((best('repeat') / best('download')).toFixed(1)),
  };
}

async function main() {
  const { dump } = await import('js-yaml');
  const yaml = (index) => dump(index, { seqNoIndent: true });
  const cases = {
    'YAML, 200 charts': { charts: 200, write: yaml },
    'YAML, gzip': { charts: 200, write: yaml, gzip: true },
    'JSON, 200 charts': { charts: 200, write: JSON.stringify },
    'YAML, one chart': { charts: 1, write: yaml },
    'JSON, one chart': { charts: 1, write: JSON.stringify },
  };
  const rows = {};
  for (const [name, shape] of Object.entries(cases))
    rows[name] = await compare(indexText(shape.charts, shape.write), shape);
  console.table(rows);
  if (Object.values(rows).some((row) => row['peak MB'] > MEMORY_TARGET_MB)) process.exitCode = 1;
}

async function child(task, repository, chart, cacheDir) {
  if (task === 'download') {
    await new Promise((done) => get(`${repository}/index.yaml`, (response) => response.resume().on('end', done)));
  } else {
    const { createHost } = await import('../dist/host/create-host.js');
    const { latestVersion } = await import('../dist/chart/fetch.js');
    await latestVersion(createHost({ env: process.env, cacheDir }), { repository, chart });
  }
  console.log(Math.round((process.resourceUsage().maxRSS * 1024) / 1e6));
}

await (process.argv.length > 2 ? child(...process.argv.slice(2)) : main());
