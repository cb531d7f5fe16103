import { at, itemsAt, mappingAt, scalarAt, textAt, type Data } from '../data/data.js';
import type { Format } from '../format.js';
import type { Cluster } from '../manifests/cluster.js';
import { K3S_CHART, labelOf, nameOf, namespaceOf, type Resource } from '../manifests/resource.js';
import { remoteChart, type Release } from '../release.js';
import type { Values } from '../values.js';

export const k3s: Format = {
  find: ({ resources, cluster }) =>
    resources.filter(({ type }) => type === K3S_CHART).flatMap((resource) => releaseOf(resource, cluster) ?? []),
};

function releaseOf(resource: Resource, cluster: Cluster): Release | undefined {
  const spec = at(resource.data, 'spec');
  const name = scalarAt(spec, 'chart');
  if (!name) return undefined;
  return {
    format: 'k3s',
    label: labelOf(resource),
    place: name.place ?? resource.origin,
    chart: remoteChart(textAt(spec, 'repo'), name.text, scalarAt(spec, 'version')),
    releaseName: nameOf(resource),
    namespace: textAt(spec, 'targetNamespace') ?? namespaceOf(resource),
    problem: resource.problem ?? problemOf(spec, name.text),
    gather(values) {
      const config = cluster.companion(resource, { type: 'HelmChartConfig.helm.cattle.io', name: nameOf(resource) });
      addLayers(values, spec);
      addLayers(values, at(config?.data, 'spec'));
      for (const [key, value] of mappingAt(spec, 'set')) values.set(key, value);
    },
  };
}

function problemOf(spec: Data | undefined, chart: string): string | undefined {
  if (scalarAt(spec, 'chartContent')) return '`chartContent` holds the chart itself';
  return chart.includes('%{') ? 'the cluster itself serves the chart' : undefined;
}

function addLayers(values: Values, spec: Data | undefined): void {
  values.addText(scalarAt(spec, 'valuesContent'));
  values.add(at(spec, 'values'));
  for (const secret of itemsAt(spec, 'valuesSecrets')) values.note(`Secret ${textAt(secret, 'name') ?? ''}`);
}
