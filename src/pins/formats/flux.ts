import { at, isTrueAt, itemsAt, scalarAt, textAt, textsAt, type Data, type Scalar } from '../data/data.js';
import { resolvePath } from '../files.js';
import type { Format } from '../format.js';
import type { Cluster } from '../manifests/cluster.js';
import { HELM_RELEASE, labelOf, nameOf, namespaceOf, type Resource } from '../manifests/resource.js';
import { substitute } from '../manifests/substitute.js';
import { remoteChart, type Release } from '../release.js';
import type { Values } from '../values.js';

interface Source extends Pick<Release, 'chart' | 'problem'> {
  valuesFiles?: string[];
}

export const flux: Format = {
  find: ({ resources, cluster }) =>
    resources.filter(({ type }) => type === HELM_RELEASE).flatMap((resource) => releasesOf(resource, cluster)),
};

function releasesOf(resource: Resource, cluster: Cluster): Release[] {
  const spec = at(resource.data, 'spec');
  const target = textAt(spec, 'targetNamespace');
  const reference = at(spec, 'chartRef');
  const sources = reference
    ? referredSources(resource, reference, cluster)
    : templateSources(resource, at(spec, 'chart', 'spec'), cluster);
  return sources.map((source) => ({
    format: 'flux',
    label: labelOf(resource),
    place: resource.origin,
    chart: source.chart,
    releaseName: textAt(spec, 'releaseName') ?? [target, nameOf(resource)].filter(Boolean).join('-'),
    namespace: target ?? namespaceOf(resource),
    problem: resource.problem ?? source.problem,
    gather: (values) => gather(values, resource, source, cluster),
  }));
}

function follow(from: Resource, reference: Data | undefined, cluster: Cluster): Resource[] {
  return cluster.find(from, {
    type: `${textAt(reference, 'kind') ?? 'HelmRepository'}.source.toolkit.fluxcd.io`,
    name: textAt(reference, 'name') ?? '',
    namespace: textAt(reference, 'namespace'),
  });
}

function missing(reference: Data | undefined): string {
  if (!reference) return 'it has no sourceRef, and no kustomization here applies it as a patch';
  return `${textAt(reference, 'kind') ?? 'HelmRepository'} ${textAt(reference, 'name') ?? ''} is not in the repository`;
}

/** A `${VERSION:=1.2.3}` that no Flux Kustomization here substitutes is left to its default. */
function settled(data: Data | undefined, ...path: string[]): Scalar | undefined {
  const scalar = scalarAt(data, ...path);
  return scalar && scalarAt(substitute(scalar, new Map()));
}

/** From a HelmRelease's chart template, or the spec of a HelmChart. */
function templateSources(from: Resource, spec: Data | undefined, cluster: Cluster): Source[] {
  const name = settled(spec, 'chart')?.text;
  if (name === undefined) return [];
  const reference = at(spec, 'sourceRef');
  const valuesFiles = textsAt(spec, 'valuesFiles');
  if (['GitRepository', 'Bucket'].includes(textAt(reference, 'kind') ?? '')) {
    const folder = resolvePath('', name.replace(/^\//, ''));
    return folder === undefined ? [] : [{ chart: { folder }, valuesFiles }];
  }
  const version = settled(spec, 'version');
  const repositories = follow(from, reference, cluster);
  if (repositories.length === 0) return [{ chart: remoteChart(undefined, name, version), problem: missing(reference) }];
  return repositories.map(({ data, problem }) => ({
    chart: remoteChart(settled(data, 'spec', 'url')?.text, name, version),
    problem,
    valuesFiles,
  }));
}

function referredSources(from: Resource, reference: Data, cluster: Cluster): Source[] {
  const found = follow(from, reference, cluster);
  if (found.length === 0) {
    // Nothing says which chart it is. By custom, the source or the release bears its name.
    const names = new Set([textAt(reference, 'name') ?? '', nameOf(from)]);
    return Array.from(names, (name) => ({
      chart: remoteChart(undefined, name, undefined),
      problem: missing(reference),
    }));
  }
  return found.flatMap((source) => {
    const spec = at(source.data, 'spec');
    if (source.type.startsWith('HelmChart.')) return templateSources(source, spec, cluster);
    const digest = settled(spec, 'ref', 'digest');
    const version = settled(spec, 'ref', 'semver') ?? settled(spec, 'ref', 'tag') ?? digest;
    const chart = remoteChart(undefined, settled(spec, 'url')?.text ?? '', version);
    return [{ chart: { ...chart, digest: digest?.text ?? chart.digest }, problem: source.problem }];
  });
}

async function gather(values: Values, resource: Resource, source: Source, cluster: Cluster): Promise<void> {
  const spec = at(resource.data, 'spec');
  for (const name of source.valuesFiles ?? []) {
    if ('folder' in source.chart) await values.addFile('', name);
    else if (name !== 'values.yaml') values.note(`file ${name} of the chart`);
  }

  const targeted: [path: string, value: Scalar][] = [];
  for (const reference of itemsAt(spec, 'valuesFrom')) {
    const kind = textAt(reference, 'kind') ?? '';
    const name = textAt(reference, 'name') ?? '';
    const data = kind === 'ConfigMap' ? cluster.configMap(resource, name) : undefined;
    const value = scalarAt(data, textAt(reference, 'valuesKey') ?? 'values.yaml');
    const path = textAt(reference, 'targetPath');
    values.from(value?.place?.file);
    if (value && path !== undefined) targeted.push([path, value]);
    else if (value) values.addText(value);
    else if (!data || !isTrueAt(reference, 'optional')) values.note(`${kind} ${name}${path ? ` (${path})` : ''}`);
  }
  values.add(at(spec, 'values'));
  for (const [path, value] of targeted) {
    const quoted = /^(["'])(.*)\1$/s.exec(value.text)?.[2];
    values.set(path, value.with(quoted ?? value.text), { asString: quoted !== undefined });
  }
  if (itemsAt(spec, 'postRenderers').length > 0) values.note('the effect of postRenderers');
}
