import { posix } from 'node:path';
import { at, itemsAt, mappingAt, scalarAt, textAt, textsAt, type Data } from '../data/data.js';
import { folderOf, resolvePath } from '../files.js';
import type { Format } from '../format.js';
import { isKustomization } from '../manifests/overlays.js';
import { remoteChart, type Release } from '../release.js';
import type { Values } from '../values.js';

const GENERATOR = 'HelmChartInflationGenerator';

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
  claims: (path, text) => text.includes(GENERATOR) || (text.includes('helmChart') && isKustomization(path)),
  async find({ files, claimed, attempt }) {
    const releases: Release[] = [];
    for (const file of claimed) {
      for (const settings of await attempt(file, async () => (await files.documents(file)) ?? [])) {
        releases.push(...entriesOf(settings).flatMap((entry) => releaseOf(entry, settings, file) ?? []));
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

function releaseOf(entry: Data, settings: Data | undefined, file: string): Release | undefined {
  const name = scalarAt(entry, 'name');
  const repository = textAt(entry, 'repo');
  const folder = folderOf(file);
  const local = resolvePath(
    folder,
    posix.join(
      textAt(settings, 'helmGlobals', 'chartHome') ?? textAt(entry, 'chartHome') ?? 'charts',
      name?.text ?? '',
    ),
  );
  if (!name || (repository === undefined && local === undefined)) return undefined;
  const releaseName = textAt(entry, 'releaseName');
  return {
    format: 'kustomize',
    label: [releaseName ?? name.text, folder].filter(Boolean).join(' in '),
    place: name.place ?? { file },
    chart: repository ? remoteChart(repository, name.text, scalarAt(entry, 'version')) : { folder: local ?? '' },
    releaseName,
    namespace: textAt(entry, 'namespace') ?? textAt(settings, 'namespace'),
    gather: (values) => gather(values, entry, folder),
  };
}

async function gather(values: Values, entry: Data, folder: string): Promise<void> {
  const file = textAt(entry, 'valuesFile');
  const inline = at(entry, 'valuesInline');
  const mode = textAt(entry, 'valuesMerge');
  if (mode === 'merge') values.add(inline);
  if (file !== undefined && !(mode === 'replace' && inline)) await values.addFile(folder, file);
  if (mode !== 'merge') values.add(inline);
  for (const name of textsAt(entry, 'additionalValuesFiles')) await values.addFile(folder, name);
}
