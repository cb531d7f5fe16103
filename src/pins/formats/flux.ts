import { at, isTrueAt, itemsAt, scalarAt, textAt, textsAt, type Data, type Scalar } from '../data/data.js';
import { setAt } from '../data/merge.js';
import { simplePattern } from '../data/pattern.js';
import { parsePath } from '../data/set-syntax.js';
import { hasUnknown } from '../data/unknown.js';
import { resolvePath } from '../files.js';
import type { Format } from '../format.js';
import type { Cluster } from '../manifests/cluster.js';
import { HELM_RELEASE, labelOf, nameOf, namespaceOf, type Resource } from '../manifests/resource.js';
import { substitute } from '../manifests/substitute.js';
import { remoteChart, strangeKey, type Release } from '../release.js';
import type { Values } from '../values.js';

const RELEASE_KEYS = `chart chartRef values valuesFrom releaseName targetNamespace storageNamespace postRenderers
  postRenderStrategy interval timeout suspend dependsOn kubeConfig serviceAccountName persistentClient maxHistory install
  upgrade test rollback uninstall driftDetection commonMetadata waitStrategy healthCheckExprs`;
const CHART_KEYS = `chart version sourceRef valuesFile valuesFiles ignoreMissingValuesFiles interval reconcileStrategy
  verify suspend accessFrom`;
const REFERENCE_KEYS = 'digest semver semverFilter tag';

interface Source extends Pick<Release, 'chart' | 'problem' | 'strangeKey'> {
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
    hints: resource.via.slice(1),
    chart: source.chart,
    releaseName: textAt(spec, 'releaseName') ?? [target, nameOf(resource)].filter(Boolean).join('-'),
    namespace: target ?? namespaceOf(resource),
    skipsSchema: isTrueAt(spec, 'upgrade', 'disableSchemaValidation'),
    problem: resource.problem ?? source.problem,
    strangeKey: strangeKey(spec, RELEASE_KEYS) ?? source.strangeKey,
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
  const valuesFiles = [textAt(spec, 'valuesFile') ?? [], textsAt(spec, 'valuesFiles')].flat();
  const common = { valuesFiles, strangeKey: strangeKey(spec, CHART_KEYS) };
  if (['GitRepository', 'Bucket'].includes(textAt(reference, 'kind') ?? '')) {
    const folder = resolvePath('', name.replace(/^\//, ''));
    return folder === undefined ? [] : [{ chart: { folder }, ...common }];
  }
  const version = settled(spec, 'version');
  const repositories = follow(from, reference, cluster);
  if (repositories.length === 0) return [{ chart: remoteChart(undefined, name, version), problem: missing(reference) }];
  return repositories.map(({ data, problem }) => ({
    chart: remoteChart(settled(data, 'spec', 'url')?.text, name, version),
    problem,
    ...common,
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
    const tagFilter = settled(spec, 'ref', 'semver') && settled(spec, 'ref', 'semverFilter')?.text;
    const isUsable = tagFilter === undefined || (!hasUnknown(tagFilter) && simplePattern(tagFilter));
    return [
      {
        chart: { ...chart, digest: digest?.text ?? chart.digest, tagFilter },
        problem: source.problem ?? (isUsable ? undefined : 'its semverFilter is not a simple regular expression'),
        strangeKey: strangeKey(at(spec, 'ref'), REFERENCE_KEYS),
      },
    ];
  });
}

async function gather(values: Values, resource: Resource, source: Source, cluster: Cluster): Promise<void> {
  const spec = at(resource.data, 'spec');
  for (const name of source.valuesFiles ?? []) {
    if ('folder' in source.chart) await values.addFile('', name);
    else if (name !== 'values.yaml') values.note(`file ${name} of the chart`);
  }

  // These files become the chart's defaults, so they take no part in what follows.
  const defaults = values.take();
  let inline = at(spec, 'values');
  for (const reference of itemsAt(spec, 'valuesFrom')) {
    const kind = textAt(reference, 'kind') ?? '';
    const name = textAt(reference, 'name') ?? '';
    const data = kind === 'ConfigMap' ? cluster.configMap(resource, name) : undefined;
    const value = scalarAt(data, textAt(reference, 'valuesKey') ?? 'values.yaml');
    const path = textAt(reference, 'targetPath');
    values.from(value?.place?.file);
    if (value && path !== undefined) inline = setTarget(values, inline, path, value, isTrueAt(reference, 'literal'));
    else if (value) values.addText(value);
    else if (!data || !isTrueAt(reference, 'optional')) values.note(`${kind} ${name}${path ? ` (${path})` : ''}`);
  }
  values.add(inline);
  values.addUnder(defaults);
  if (itemsAt(spec, 'postRenderers').length > 0) values.note('the effect of postRenderers');
}

/**
 * Flux lays the inline values over what it has, sets the path, and lays them over the result once more. So a
 * `targetPath` beats them only inside a list or mapping that the first merge took whole, where Flux edits them in
 * place. Returns the inline values as that leaves them.
 */
function setTarget(
  values: Values,
  inline: Data | undefined,
  name: string,
  value: Scalar,
  isLiteral: boolean,
): Data | undefined {
  const path = parsePath(name);
  const isShared = path.slice(1).some((_, index) => {
    const [own, earlier] = [inline, values.merged].map((data) => at(data, ...path.slice(0, index + 1)));
    return Array.isArray(own) || (own instanceof Map && !(earlier instanceof Map));
  });
  values.add(inline);
  const quoted = /^(["'])(.*)\1$/s.exec(value.text)?.[2];
  if (isLiteral) values.put(name, value.with(value.text));
  else values.set(name, value.with(quoted ?? value.text), { asString: quoted !== undefined });
  return isShared ? setAt(inline, path, at(values.merged, ...path) ?? value) : inline;
}
