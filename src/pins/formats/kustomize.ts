import { posix } from 'node:path';
import { itemsAt, mappingAt, scalarAt, textAt, textsAt, type Data } from '../data/data.js';
import { mergePatch } from '../data/merge.js';
import { folderOf, inFolder, resolvePath, type Files } from '../files.js';
import type { Format } from '../format.js';
import { isKustomization } from '../manifests/overlays.js';
import { capabilitiesIn, remoteChart, strangeKey, type Release } from '../release.js';
import { remoteEntries } from '../remote.js';
import type { Values } from '../values.js';

const GENERATOR = 'HelmChartInflationGenerator';

const KEYS = `name version repo releaseName namespace valuesFile valuesInline valuesMerge additionalValuesFiles kubeVersion
  apiVersions includeCRDs skipHooks skipTests nameTemplate debug devel apiVersion kind metadata chartHome configHome
  chartRepoName helmBin helmHome extraArgs`;

/** In the list that `helmCharts` replaced, which kustomize still reads. */
const OLD_KEYS = new Map([
  ['chartName', 'name'],
  ['chartVersion', 'version'],
  ['chartRepoUrl', 'repo'],
  ['releaseNamespace', 'namespace'],
  ['values', 'valuesFile'],
  ['valuesLocal', 'valuesInline'],
]);

export const kustomize: Format = {
  claims: (path, text) =>
    text.includes(GENERATOR) ||
    (isKustomization(path) && /helmChart|:\/\/|git@|github\.com/.test(text.replace(/^\s*#.*/gm, ''))),
  async find({ files, claimed, attempt, remotes }) {
    const releases: Release[] = [];
    for (const file of claimed.filter((path) => !files.isExcluded(path))) {
      for (const settings of await attempt(file, async () => (await files.documents(file)) ?? [])) {
        releases.push(...entriesOf(settings).flatMap((entry) => releaseOf(entry, settings, file, files) ?? []));
        remotes.push(...remoteEntries(settings, ['resources', 'bases', 'components'], file));
      }
    }
    return releases;
  },
};

function entriesOf(settings: Data): Data[] {
  if (textAt(settings, 'kind') === GENERATOR) return [settings];
  const old = itemsAt(settings, 'helmChartInflationGenerator').map(
    (entry) => new Map(Array.from(mappingAt(entry), ([key, value]) => [OLD_KEYS.get(key) ?? key, value])),
  );
  return [...itemsAt(settings, 'helmCharts'), ...old];
}

function releaseOf(entry: Data, settings: Data | undefined, file: string, files: Files): Release | undefined {
  const name = scalarAt(entry, 'name');
  if (!name) return undefined;
  const folder = folderOf(file);
  const repository = textAt(entry, 'repo');
  const version = scalarAt(entry, 'version');
  const home = textAt(settings, 'helmGlobals', 'chartHome') ?? textAt(entry, 'chartHome') ?? 'charts';
  // Where kustomize would download it to. A chart that is there already is used as it is.
  const path = posix.join(home, repository && version ? `${name.text}-${version.text}` : '', name.text);
  const local = resolvePath(folder, path) ?? path;
  const isLocal = repository === undefined || files.has(inFolder(local, 'Chart.yaml'));
  const releaseName = textAt(entry, 'releaseName');
  return {
    format: 'kustomize',
    label: [releaseName ?? name.text, folder].filter(Boolean).join(' in '),
    place: name.place ?? { file },
    chart: isLocal
      ? { folder: local }
      : remoteChart(repository.includes('://') ? repository : undefined, name.text, version),
    releaseName,
    namespace: textAt(entry, 'namespace') ?? textAt(settings, 'namespace'),
    ...capabilitiesIn(entry),
    strangeKey: strangeKey(entry, KEYS),
    gather: (values) => gather(values, entry, folder, isLocal ? local : undefined),
  };
}

async function gather(values: Values, entry: Data, folder: string, chart: string | undefined): Promise<void> {
  const file = textAt(entry, 'valuesFile');
  const inline = mappingAt(entry, 'valuesInline');
  const mode = inline.size === 0 ? 'override' : (textAt(entry, 'valuesMerge') ?? 'override');
  if (file !== undefined && mode !== 'replace') await values.addFile(folder, file);
  // Without a file, the one that `merge` lets win is the chart's own.
  else if (mode === 'merge' && chart !== undefined) await values.addDefaults(chart);

  // Kustomize merges as it patches: a null removes the key before Helm sees it, so the chart's default comes back.
  if (mode === 'replace') values.add(inline);
  else if (mode !== 'merge') values.add(mergePatch(values.take(), inline));
  else if (file === undefined && chart === undefined) values.fallbacks = inline;
  else values.add(mergePatch(inline, values.take()));
  for (const name of textsAt(entry, 'additionalValuesFiles')) await values.addFile(folder, name);
}
