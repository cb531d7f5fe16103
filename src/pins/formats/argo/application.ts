import { posix } from 'node:path';
import { at, isTrueAt, itemsAt, Scalar, scalarAt, textAt, textsAt, type Data } from '../../data/data.js';
import { hasUnknown, isUnknown } from '../../data/unknown.js';
import { resolvePath, type Files } from '../../files.js';
import { overriddenSources } from '../../manifests/argo-source.js';
import { labelOf, nameOf, type Resource } from '../../manifests/resource.js';
import { capabilitiesIn, remoteChart, strangeKey, type Release } from '../../release.js';
import type { Values } from '../../values.js';
import { buildEnvironment } from './build-environment.js';

const SOURCE_KEYS = 'repoURL path targetRevision helm kustomize directory plugin chart ref name';
const HELM_KEYS = `valueFiles ignoreMissingValueFiles values valuesObject parameters fileParameters releaseName namespace
  kubeVersion apiVersions version passCredentials skipCrds skipTests skipSchemaValidation`;

type Expand = (text: string) => string;

export function applicationReleases(application: Resource, files: Files, name = nameOf(application)): Release[] {
  const { data, origin, problem } = application;
  return overriddenSources(application, files).flatMap((source) => {
    const chart = chartOf(source);
    if (!chart) return [];
    const helm = at(source, 'helm');
    const release: Release = {
      format: 'argocd',
      label: labelOf(application, name),
      place: origin,
      chart,
      releaseName: textAt(source, 'helm', 'releaseName') ?? nameOf(application),
      namespace: textAt(source, 'helm', 'namespace') ?? textAt(data, 'spec', 'destination', 'namespace'),
      problem: problem ?? ('name' in chart && !chart.version ? 'it has no targetRevision' : undefined),
      ...capabilitiesIn(helm),
      skipsSchema: isTrueAt(helm, 'skipSchemaValidation'),
      strangeKey: strangeKey(source, SOURCE_KEYS) ?? strangeKey(helm, HELM_KEYS),
      gather: (values) =>
        gather(values, helm, 'folder' in chart ? chart.folder : undefined, buildEnvironment(application, source)),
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
export function valueFilePath(
  written: string,
  folder: string | undefined,
  expand: Expand = (text) => text,
): string | undefined {
  if (/^\$(?!\{|ARGOCD_)/.test(written)) return expand(written.replace(/^[^/]*\/+/, ''));
  const name = expand(written);
  if (name.includes('://')) return name;
  if (folder === undefined) return undefined;
  return name.startsWith('/') ? name.slice(1) : posix.join(folder, name);
}

async function gather(
  values: Values,
  helm: Data | undefined,
  folder: string | undefined,
  expand: Expand,
): Promise<void> {
  if (isUnknown(helm)) values.add(helm);
  const optional = isTrueAt(helm, 'ignoreMissingValueFiles');
  const listed = textsAt(helm, 'valueFiles').map((name) => ({ name, path: valueFilePath(name, folder, expand) }));
  const added = new Set<string>();
  for (const { name, path } of listed) {
    if (path === undefined) {
      if (name !== 'values.yaml') values.note(`file ${name} of the chart`);
      continue;
    }
    // Each file is applied once, and one that is listed by name keeps its own turn.
    const matches = /[*?[]/.test(path) && !hasUnknown(path) ? values.files.matching(path) : [];
    const unlisted = matches.filter((match) => match === path || !listed.some((other) => other.path === match));
    for (const file of matches.length > 0 ? unlisted : [path]) {
      if (!added.has(file)) await values.addFile('', file, { optional });
      added.add(file);
    }
  }

  const inline = at(helm, 'valuesObject') ?? at(helm, 'values');
  if (inline instanceof Map) values.add(inline);
  else values.addText(scalarAt(helm, 'valuesObject') ?? scalarAt(helm, 'values'));

  // Helm applies every --set before any --set-string.
  for (const asString of [false, true]) {
    for (const parameter of itemsAt(helm, 'parameters')) {
      if (isTrueAt(parameter, 'forceString') !== asString) continue;
      const value = at(parameter, 'value');
      values.set(
        textAt(parameter, 'name'),
        value instanceof Scalar && value.text.includes('$') ? value.with(expand(value.text)) : value,
        { asString },
      );
    }
  }
  for (const parameter of itemsAt(helm, 'fileParameters')) {
    const name = textAt(parameter, 'path') ?? '';
    const path = valueFilePath(name, folder, expand);
    if (path === undefined) values.note(`file ${name} of the chart`);
    else await values.setFile(textAt(parameter, 'name'), '', path);
  }
}
