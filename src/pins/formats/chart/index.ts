import { posix } from 'node:path';
import { unlessCannotRun } from '../../../core/cannot-run.js';
import { Allowance } from '../../allowance.js';
import { hasUnknown } from '../../data/unknown.js';
import { folderOf, inFolder, type Files } from '../../files.js';
import type { Reading } from '../../format.js';
import type { Resource } from '../../manifests/resource.js';
import type { Release, RemoteRelease } from '../../release.js';
import { Values } from '../../values.js';
import { dependenciesOf } from './dependencies.js';
import { installingTemplates, renderedResources } from './templates.js';

const MAX_NESTED_INSTALLATIONS = 5000;
const STANDALONE = 'standalone';
const ENVIRONMENT_VALUES = /(?:^|\/)values[-._](?!example|sample|schema|secret)[^/]+\.ya?ml$/;

type FindIn = (resources: readonly Resource[]) => Promise<Release[]>;

function isChartFile(path: string): boolean {
  return path === 'Chart.yaml' || path.endsWith('/Chart.yaml');
}

/**
 * Replaces each release of a local chart with what that chart installs: its dependencies, and the releases that its
 * templates declare. A chart that nothing here installs is taken with its own values.
 */
export async function throughLocalCharts(
  found: readonly Release[],
  reading: Reading,
  findIn: FindIn,
): Promise<RemoteRelease[]> {
  const { files, attempt } = reading;
  const nested = new Allowance(MAX_NESTED_INSTALLATIONS, 'installations of a local chart by another');
  const installed = new Set<string>();

  async function expand(releases: readonly Release[], within: readonly string[]): Promise<RemoteRelease[]> {
    const remote: RemoteRelease[] = [];
    for (const release of releases) {
      const { chart } = release;
      if ('name' in chart) remote.push({ ...release, chart });
      else if (!files.has(inFolder(chart.folder, 'Chart.yaml'))) {
        if (!chart.mayBeManifests) remote.push(...keptElsewhere(release, chart.folder, files));
      } else if (!within.includes(chart.folder)) {
        for (const inner of await install(release, chart.folder, within)) remote.push(inner);
      }
    }
    return remote;
  }

  async function install(release: Release, folder: string, within: readonly string[]): Promise<RemoteRelease[]> {
    const file = inFolder(folder, 'Chart.yaml');
    if (release.format !== STANDALONE && !(await leavesEnvironmentOpen(release, folder, files))) installed.add(folder);
    const inner = await attempt(
      file,
      async () => {
        if (within.length > 0) nested.spend();
        const rendered = await renderedResources(release, folder, reading);
        return [
          ...(await dependenciesOf(release, folder, files)),
          ...(rendered.length > 0 ? await findIn(rendered) : []),
        ];
      },
      () => ['requirements.yaml', 'values.yaml'].map((name) => inFolder(folder, name)),
    );
    return expand(inner, [...within, folder]);
  }

  const releases = await expand(found, []);
  const alone = new Map<string, RemoteRelease[]>();
  const folders = files.paths.filter(isChartFile).map(folderOf);
  // An app of apps goes first, as it may turn out to install the others.
  for (const isAppOfApps of [true, false]) {
    for (const folder of folders) {
      if (installed.has(folder) || installingTemplates(folder, files).length > 0 !== isAppOfApps) continue;
      alone.set(folder, await expand(standalone(folder, files), []));
    }
  }
  return [...releases, ...[...alone].flatMap(([folder, own]) => (installed.has(folder) ? [] : own))];
}

/** A chart in another git repository, or in an archive, is no pin. It is not passed over either. */
function keptElsewhere(release: Release, path: string, files: Files): RemoteRelease[] {
  const name = posix.basename(path.replace(/\?.*/, '')).replace(/(?:-v?\d+\.\d+\.\d+.*)?\.tgz$/, '');
  if (path === '' || hasUnknown(path) || files.under(path).length > 0) return [];
  const problem = `${path} is neither in a chart repository nor a folder of this one`;
  return [{ ...release, chart: { name, repository: undefined, version: undefined }, problem, quiet: true }];
}

function environmentFiles(folder: string, files: Files): string[] {
  return files.under(folder).filter((path) => folderOf(path) === folder && ENVIRONMENT_VALUES.test(path));
}

/** A bootstrap chart is told its environment from outside. Without that, it asks for a `values-.yaml`. */
async function leavesEnvironmentOpen(release: Release, folder: string, files: Files): Promise<boolean> {
  if (environmentFiles(folder, files).length === 0) return false;
  const values = new Values(files);
  await unlessCannotRun(Promise.resolve().then(() => release.gather(values)));
  return values.missing.some((path) => path.startsWith(inFolder(folder, 'values')));
}

/** Something outside the repository installs it, once with each `values-<environment>.yaml` that it has. */
function standalone(folder: string, files: Files): Release[] {
  const installation = (label: string, gather: Release['gather']): Release => ({
    format: STANDALONE,
    label,
    place: { file: inFolder(folder, 'Chart.yaml') },
    chart: { folder },
    gather,
  });
  const environments = environmentFiles(folder, files).map((path) =>
    installation(path.replace(/\.ya?ml$/, ''), (values) => values.addFile('', path)),
  );
  // With a single such file, values.yaml is likely to be the other environment.
  return environments.length > 1 ? environments : [installation(folder || '.', () => undefined), ...environments];
}
