// Serves real charts on loopback, as an index and as a registry, packaged from clones of their own repositories.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cloneOf } from '../clones.js';

/** By chart: its repository, the start of its tags, and its folder. */
const CHARTS = {
  'cert-manager': ['cert-manager/cert-manager', '', 'deploy/charts/cert-manager'],
  descheduler: ['kubernetes-sigs/descheduler', 'descheduler-helm-chart-', 'charts/descheduler'],
  'external-dns': ['kubernetes-sigs/external-dns', 'external-dns-helm-chart-', 'charts/external-dns'],
  'external-secrets': ['external-secrets/external-secrets', 'helm-chart-', 'deploy/charts/external-secrets'],
  'ingress-nginx': ['kubernetes/ingress-nginx', 'helm-chart-', 'charts/ingress-nginx'],
  keda: ['kedacore/charts', 'v', 'keda'],
  metallb: ['metallb/metallb', 'v', 'charts/metallb'],
  'metrics-server': ['kubernetes-sigs/metrics-server', 'metrics-server-helm-chart-', 'charts/metrics-server'],
  reloader: ['stakater/Reloader', 'chart-v', 'deployments/kubernetes/chart/reloader'],
  spegel: ['spegel-org/spegel', 'v', 'charts/spegel'],
};
/** These get their version when they are released. */
const UNNUMBERED = { 'cert-manager': '', spegel: 'v' };

export const git = (directory, ...args) =>
  execFileSync('git', ['-C', directory, ...args], { maxBuffer: 2 ** 30, stdio: 'pipe' });

/** The environment in which git reads each GitHub repository from its clone, and finds no other. */
export function redirects(scratch) {
  const names = readdirSync(process.env.CLONES).filter((name) => name.includes('+'));
  const pairs = [[join(scratch, 'none/'), ''], ...names.map((name) => [cloneOf(name), name.replace('+', '/')])];
  const settings = pairs.flatMap(([path, name], index) => [
    [`GIT_CONFIG_KEY_${index}`, `url.${pathToFileURL(path)}.insteadOf`],
    [`GIT_CONFIG_VALUE_${index}`, `https://github.com/${name}`],
  ]);
  return { ...Object.fromEntries(settings), GIT_CONFIG_COUNT: String(pairs.length) };
}

function versionsOf(chart) {
  const [repository, prefix] = CHARTS[chart];
  const tags = git(cloneOf(repository), 'tag', '--list', `${prefix}*`).toString().split('\n');
  return tags.map((tag) => tag.slice(prefix.length)).filter((version) => /^v?\d+\.\d+\.\d+$/.test(version));
}

function pack(scratch, chart, version) {
  const [repository, prefix, folder] = CHARTS[chart];
  const directory = mkdtempSync(join(scratch, 'chart-'));
  const input = git(cloneOf(repository), 'archive', `--prefix=${chart}/`, `${prefix}${version}:${folder}`);
  execFileSync('tar', ['-xC', directory], { input });
  const [metadata, template] = ['Chart.yaml', 'Chart.template.yaml'].map((name) => join(directory, chart, name));
  if (existsSync(template)) renameSync(template, metadata);
  const text = readFileSync(metadata, 'utf8').replace(/^dependencies:\n(?:[ -].*\n)*/m, '');
  const numbered = text.replace(/^(appV|v)ersion:.*/gm, `$1ersion: ${UNNUMBERED[chart]}${version}`);
  writeFileSync(metadata, chart in UNNUMBERED ? numbered : text);
  execFileSync('helm', ['package', chart, '--destination=out'], { cwd: directory, stdio: 'pipe' });
  return readFileSync(join(directory, 'out', readdirSync(join(directory, 'out'))[0]));
}

/** Returns the host and port. Any path before `index.yaml` or a chart's name is ignored. */
export async function serveCharts(scratch, charts) {
  const entries = charts.map((name) => [
    name,
    versionsOf(name).map((version) => ({ name, version, urls: [`${name}/archive/${version}`] })),
  ]);
  const index = { apiVersion: 'v1', entries: Object.fromEntries(entries) };
  const blobs = new Map();
  const answer = (path) => {
    if (path.endsWith('/index.yaml')) return JSON.stringify(index);
    const [chart, kind, version] = path.split('/').slice(-3);
    if (kind === 'blobs') return blobs.get(version);
    if (!index.entries[chart]?.some((entry) => entry.version === version)) return undefined;
    const archive = blobs.get(`${chart} ${version}`) ?? pack(scratch, chart, version);
    const digest = `sha256:${createHash('sha256').update(archive).digest('hex')}`;
    blobs.set(digest, archive).set(`${chart} ${version}`, archive);
    const mediaType = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';
    return kind === 'archive' ? archive : JSON.stringify({ layers: [{ mediaType, digest }] });
  };
  const server = createServer(({ url }, response) => {
    const body = answer(url);
    response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  server.unref();
  return `127.0.0.1:${server.address().port}`;
}
