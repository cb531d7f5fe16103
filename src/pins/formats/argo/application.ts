import { posix } from 'node:path';
import { at, isTrueAt, itemsAt, scalarAt, textAt, textsAt, type Data } from '../../data/data.js';
import { hasUnknown, isUnknown } from '../../data/unknown.js';
import { resolvePath } from '../../files.js';
import { labelOf, nameOf, sourcesOf, type Resource } from '../../manifests/resource.js';
import { remoteChart, type Release } from '../../release.js';
import type { Values } from '../../values.js';

export function applicationReleases(application: Resource): Release[] {
  const { data, origin, problem } = application;
  return sourcesOf(data).flatMap((source) => {
    const chart = chartOf(source);
    if (!chart) return [];
    const release: Release = {
      format: 'argocd',
      label: labelOf(application),
      place: origin,
      chart,
      releaseName: textAt(source, 'helm', 'releaseName') ?? nameOf(application),
      namespace: textAt(source, 'helm', 'namespace') ?? textAt(data, 'spec', 'destination', 'namespace'),
      problem: problem ?? ('name' in chart && !chart.version ? 'it has no targetRevision' : undefined),
      gather: (values) => gather(values, at(source, 'helm'), 'folder' in chart ? chart.folder : undefined),
    };
    return [release, ...misnamed(release, source)];
  });
}

/** Renovate and people append `chart` to an `oci://` URL. Argo CD does not, so the chart that was meant is no pin. */
function misnamed(release: Release, source: Data): Release[] {
  const [name, url] = [textAt(source, 'chart'), textAt(source, 'repoURL')];
  const { chart } = release;
  if (name === undefined || !url?.startsWith('oci://') || !('name' in chart)) return [];
  const meant = posix.basename(name);
  if (meant === chart.name || meant === '.' || hasUnknown(meant + chart.name)) return [];
  const problem = `Argo CD takes ${url} for the whole chart, and does not append \`chart\` to it`;
  return [{ ...release, chart: { ...chart, name: meant }, problem }];
}

function chartOf(source: Data): Release['chart'] | undefined {
  const url = textAt(source, 'repoURL');
  const name = textAt(source, 'chart');
  const path = textAt(source, 'path');
  const version = scalarAt(source, 'targetRevision');
  if (url?.startsWith('oci://')) {
    // The URL is the whole artifact, which holds plain manifests unless the chart is at its root.
    const isChart =
      name !== undefined || at(source, 'helm') !== undefined || (path === '.' && !at(source, 'directory'));
    return isChart ? remoteChart(undefined, url, version) : undefined;
  }
  if (name !== undefined) return remoteChart(url, name, version);
  const folder = path === undefined ? undefined : resolvePath('', path);
  if (folder === undefined) return undefined;
  return { folder, mayBeManifests: !at(source, 'helm') && !/(?:^|\/)(?:charts?|helm)\/[^/]+$/.test(folder) };
}

/** The path from the repository's root of an entry of `valueFiles`. Undefined for a file inside a remote chart. */
export function valueFilePath(name: string, folder: string | undefined): string | undefined {
  if (name.startsWith('$')) return name.replace(/^[^/]*\/+/, '');
  if (name.includes('://')) return name;
  if (folder === undefined) return undefined;
  return name.startsWith('/') ? name.slice(1) : posix.join(folder, name);
}

async function gather(values: Values, helm: Data | undefined, folder: string | undefined): Promise<void> {
  if (isUnknown(helm)) values.add(helm);
  const optional = isTrueAt(helm, 'ignoreMissingValueFiles');
  for (const name of textsAt(helm, 'valueFiles')) {
    const path = valueFilePath(name, folder);
    if (path === undefined) {
      if (name !== 'values.yaml') values.note(`file ${name} of the chart`);
    } else if (path.includes('*') && !hasUnknown(path)) {
      for (const match of values.files.matching(path)) await values.addFile('', match);
    } else await values.addFile('', path, { optional });
  }

  const inline = at(helm, 'valuesObject') ?? at(helm, 'values');
  if (inline instanceof Map) values.add(inline);
  else values.addText(scalarAt(helm, 'valuesObject') ?? scalarAt(helm, 'values'));

  // Helm applies every --set before any --set-string.
  for (const asString of [false, true]) {
    for (const parameter of itemsAt(helm, 'parameters')) {
      if (isTrueAt(parameter, 'forceString') !== asString) continue;
      values.set(textAt(parameter, 'name'), at(parameter, 'value'), { asString });
    }
  }
  for (const parameter of itemsAt(helm, 'fileParameters')) {
    const name = textAt(parameter, 'path') ?? '';
    const path = valueFilePath(name, folder);
    if (path === undefined) values.note(`file ${name} of the chart`);
    else await values.setFile(textAt(parameter, 'name'), '', path);
  }
}
