// Stands in for the controller's makers: a git repository with a tag for each release, and a chart repository.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { create as createArchive } from 'tar';

const here = fileURLToPath(new URL('.', import.meta.url));
const patches = readdirSync(join(here, 'releases')).sort();

export const versions = ['1.0.0', ...patches.map((patch) => basename(patch, '.patch'))];

export async function startUpstream(directory) {
  const source = join(directory, 'controller');
  releaseController(source);

  const archives = new Map();
  const publish = (version, appVersion = `v${version}`) =>
    archives.set(version, packageChart(directory, version, appVersion));
  for (const version of versions) publish(version);

  const server = createServer(({ url }, response) => {
    const body = url === '/index.yaml' ? indexOf(archives) : archives.get(basename(url, '.tgz'));
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const chartRepository = `http://127.0.0.1:${server.address().port}`;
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

function releaseController(directory) {
  const settings = ['user.name=demo', 'user.email=demo@example.com', 'commit.gpgsign=false', 'tag.gpgsign=false'];
  const git = (...args) =>
    execFileSync('git', [...settings.flatMap((each) => ['-c', each]), ...args], { cwd: directory, stdio: 'pipe' });
  cpSync(join(here, 'controller'), directory, { recursive: true });
  git('init', '-b', 'main');
  for (const [index, version] of versions.entries()) {
    if (index > 0) git('apply', join(here, 'releases', patches[index - 1]));
    git('add', '--all');
    git('commit', '--message', `Release ${version}`);
    git('tag', `v${version}`);
  }
}

function packageChart(directory, version, appVersion) {
  const chart = join(directory, 'tollgate');
  cpSync(join(here, 'chart'), chart, { recursive: true });
  const metadata = readFileSync(join(chart, 'Chart.yaml'), 'utf8').replace('0.0.0', version);
  writeFileSync(join(chart, 'Chart.yaml'), `${metadata}appVersion: ${appVersion}\n`);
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
