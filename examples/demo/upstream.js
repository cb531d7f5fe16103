// Stands in for the controller's makers: a git repository with a tag for each release, and a chart repository.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { create as createArchive } from 'tar';
import { answerGit } from './git-http.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const patches = readdirSync(join(here, 'releases')).sort();

export const ALPHA = '0.9.0';
export const versions = ['1.0.0', ...patches.map((patch) => basename(patch, '.patch'))];

/** With `fromAlpha` it begins at 0.9.0, whose keys have another prefix, and each chart says where its source is. */
export async function startUpstream(directory, { fromAlpha = false } = {}) {
  const source = join(directory, 'controller');
  releaseController(source, fromAlpha);

  const archives = new Map();
  const server = createServer((request, response) => {
    const { url } = request;
    if (url.startsWith('/repo.git/')) return answerGit(source, request, response);
    const body = url === '/index.yaml' ? indexOf(archives) : archives.get(basename(url, '.tgz'));
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const chartRepository = `http://127.0.0.1:${server.address().port}`;

  const sources = fromAlpha ? `sources: [${chartRepository}/repo.git]\n` : '';
  const publish = (version, appVersion = `v${version}`) =>
    archives.set(version, packageChart(directory, version, `appVersion: ${appVersion}\n${sources}`));
  for (const version of fromAlpha ? [ALPHA, ...versions] : versions) publish(version);
  return {
    source,
    chartRepository,
    publish,
    unpublish: (version) => archives.delete(version),
    close: () => server.close(),
  };
}

/** The platform team's repository by path, pointed at this upstream. It pins 1.0.0 and has no ledger yet. */
export function catalogFiles({ source, chartRepository }, catalog = join(here, 'catalog')) {
  const files = readdirSync(catalog, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [
      relative(catalog, join(parentPath, name)),
      readFileSync(join(parentPath, name), 'utf8')
        .replace('https://git.example.com/tollgate', source)
        .replace('https://charts.example.com', chartRepository),
    ]),
  );
}

/** Runs git in `directory`, whatever the user's own settings. */
export function git(directory, args, input = '') {
  const settings = ['user.name=demo', 'user.email=demo@example.com', 'commit.gpgsign=false', 'tag.gpgsign=false'];
  execFileSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], { cwd: directory, input, stdio: 'pipe' });
}

export function commitAll(directory, message) {
  git(directory, ['add', '--all']);
  git(directory, ['commit', '--message', message]);
}

function releaseController(directory, fromAlpha) {
  const release = (version) => {
    commitAll(directory, `Release ${version}`);
    git(directory, ['tag', `v${version}`]);
  };
  cpSync(join(here, 'controller'), directory, { recursive: true });
  git(directory, ['init', '-b', 'main']);
  if (fromAlpha) {
    const main = join(directory, 'main.go');
    const stable = readFileSync(main, 'utf8');
    writeFileSync(main, stable.replace('"tollgate.example"', '"tollgate.alpha.example"'));
    release(ALPHA);
    writeFileSync(main, stable);
  }
  for (const [index, version] of versions.entries()) {
    if (index > 0) git(directory, ['apply', join(here, 'releases', patches[index - 1])]);
    release(version);
  }
}

function packageChart(directory, version, moreMetadata) {
  const chart = join(directory, 'tollgate');
  cpSync(join(here, 'chart'), chart, { recursive: true });
  const metadata = readFileSync(join(chart, 'Chart.yaml'), 'utf8').replace('0.0.0', version);
  writeFileSync(join(chart, 'Chart.yaml'), metadata + moreMetadata);
  const file = join(directory, 'tollgate.tgz');
  createArchive({ file, cwd: directory, gzip: true, sync: true, portable: true, noMtime: true }, ['tollgate']);
  return readFileSync(file);
}

function indexOf(archives) {
  const tollgate = [...archives].map(([version, archive]) => ({
    name: 'tollgate',
    version,
    digest: createHash('sha256').update(archive).digest('hex'),
    urls: [`${version}.tgz`],
  }));
  return JSON.stringify({ apiVersion: 'v1', entries: { tollgate } });
}
