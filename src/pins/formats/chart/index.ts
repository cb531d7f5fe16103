import { unlessCannotRun } from '../../../core/cannot-run.js';
import { unique } from '../../../core/values.js';
import { Allowance } from '../../allowance.js';
import { hasUnknown } from '../../data/unknown.js';
import { folderOf, inFolder, type Files } from '../../files.js';
import type { Reading } from '../../format.js';
import type { Resource } from '../../manifests/resource.js';
import type { Release, NamedRelease } from '../../release.js';
import { Values } from '../../values.js';
import { declaredInValues } from './declared-in-values.js';
import { dependencyReleases } from './dependencies.js';
import { ownRelease, withoutChartFile } from './own-release.js';
import { installingTemplates, renderedResources } from './templates.js';

const MAX_NESTED_INSTALLATIONS = 5000;
const STANDALONE = 'standalone';
const ENVIRONMENT_VALUES = /(?:^|\/)values[-._](?!example|sample|schema|secret)[^/]+\.ya?ml$/;

type FindIn = (resources: readonly Resource[]) => Promise<Release[]>;

function isChartFile(path: string): boolean {
  return path === 'Chart.yaml' || path.endsWith('/Chart.yaml');
}

/**
 * Replaces each release of a local chart with what that installs: itself, its dependencies, and the releases that
 * its templates declare. A chart that nothing here installs is taken with its own values.
 */
export async function throughLocalCharts(
  found: readonly Release[],
  reading: Reading,
  findIn: FindIn,
): Promise<NamedRelease[]> {
  const { files, attempt } = reading;
  const nested = new Allowance(MAX_NESTED_INSTALLATIONS, 'installations of a local chart by another');
  const installed = new Set<string>();

  async function expand(releases: readonly Release[], within: readonly string[]): Promise<NamedRelease[]> {
    const named: NamedRelease[] = [];
    for (const release of releases) {
      const { chart } = release;
      if ('name' in chart) named.push({ ...release, chart }, ...(await throughValues({ ...release, chart }, within)));
      else if (!files.has(inFolder(chart.folder, 'Chart.yaml'))) {
        if (!chart.mayBeManifests) named.push(...withoutChartFile(release, chart.folder, files));
        else if (files.under(chart.folder).length === 0 && !hasUnknown(chart.folder))
          reading.remotes.push({ source: chart.folder, place: release.place, names: [release.label] });
      } else if (!within.includes(chart.folder)) {
        for (const inner of await install(release, chart.folder, within)) named.push(inner);
      }
    }
    return named;
  }

  async function throughValues(release: NamedRelease, within: readonly string[]): Promise<NamedRelease[]> {
    const declared = await declaredInValues(release, reading);
    if (declared.length === 0) return [];
    // A chart that manages itself declares the same objects again.
    const origins = declared.map(({ origin }) => `${origin.file}:${origin.line ?? 1}`).join();
    if (within.includes(origins)) return [];
    return attempt(release.place.file, async () => {
      nested.spend();
      return expand(installedBy(release, await findIn(declared)), [...within, origins]);
    });
  }

  async function install(release: Release, folder: string, within: readonly string[]): Promise<NamedRelease[]> {
    const file = inFolder(folder, 'Chart.yaml');
    const isStandalone = release.format === STANDALONE;
    const counts = !isStandalone && files.supersedes(release.place.file, file);
    if (counts && !(await leavesEnvironmentOpen(release, folder, files))) installed.add(folder);
    const inner = await attempt(
      file,
      async () => {
        if (within.length > 0) nested.spend();
        const rendered = await renderedResources(release, folder, reading);
        return [
          ...(await dependencyReleases(release, folder, files)),
          ...(rendered.length > 0 ? await findIn(rendered) : []),
        ];
      },
      () => ['requirements.yaml', 'values.yaml'].map((name) => inFolder(folder, name)),
    );
    const named = await expand(installedBy(release, inner), [...within, folder]);
    const installer = isStandalone ? { ...release, format: 'chart', quiet: true, mayBeNamesake: true } : release;
    return [...(await attempt(file, () => ownRelease(installer, folder, named, files))), ...named];
  }

  const releases = await expand(found, []);
  const alone = new Map<string, NamedRelease[]>();
  const folders = files.paths.filter((path) => isChartFile(path) && !files.isExcluded(path)).map(folderOf);
  // An app of apps goes first, as it may turn out to install the others.
  for (const isAppOfApps of [true, false]) {
    for (const folder of folders) {
      if (installed.has(folder) || installingTemplates(folder, files).length > 0 !== isAppOfApps) continue;
      alone.set(folder, await expand(standalone(folder, files), []));
    }
  }
  const all = [...releases, ...[...alone].flatMap(([folder, own]) => (installed.has(folder) ? [] : own))];
  const certain = new Set(all.filter(({ mayBeNamesake }) => !mayBeNamesake).map(({ chart }) => chart.name));
  return all.filter(({ mayBeNamesake, chart }) => !mayBeNamesake || !certain.has(chart.name));
}

/** Several installers may share a name, as one bootstrap Application for each cluster does. */
function installedBy({ place, hints = [] }: Release, inner: readonly Release[]): Release[] {
  return inner.map((release) => ({ ...release, hints: unique([...hints, place.file, ...(release.hints ?? [])]) }));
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
