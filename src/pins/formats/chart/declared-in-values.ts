import { at, itemsAt, mapping, mappingAt, Scalar, textAt, type Data, type Mapping } from '../../data/data.js';
import { unknown } from '../../data/unknown.js';
import type { Reading } from '../../format.js';
import { renderData } from '../../languages/template/render-data.js';
import { render, templateIn } from '../../languages/template/render.js';
import { resourcesIn, type Resource } from '../../manifests/resource.js';
import type { NamedRelease } from '../../release.js';
import { Values } from '../../values.js';

/** The published charts that make Kubernetes objects out of their values, and how. */
const DECLARERS = new Map<string, (values: Mapping, dot: Data) => Data[]>([
  [
    'argocd-apps',
    (values) => [
      ...argoObjects('Application', at(values, 'applications')),
      ...argoObjects('ApplicationSet', at(values, 'applicationsets')),
      ...itemsAt(values, 'itemTemplates').flatMap((entry) =>
        itemsAt(entry, 'items').flatMap((item) => templated(at(entry, 'template'), item)),
      ),
    ],
  ],
  [
    'argo-cd',
    (values, dot) => [
      ...argoObjects('Application', at(values, 'server', 'additionalApplications')),
      ...itemsAt(values, 'extraObjects').flatMap((object) => templated(object, dot)),
    ],
  ],
  [
    'raw',
    (values, dot) => [
      ...itemsAt(values, 'resources'),
      ...itemsAt(values, 'templates').flatMap((object) => templated(object, dot)),
    ],
  ],
]);

export const DECLARING_CHARTS = [...DECLARERS.keys()];

/** The Applications and the like in the values of a chart such as `argocd-apps`. */
export async function declaredInValues(release: NamedRelease, { files, attempt }: Reading): Promise<Resource[]> {
  const declare = DECLARERS.get(release.chart.name);
  if (!declare) return [];
  const values = new Values(files);
  const work = async (): Promise<Resource[]> => {
    await release.gather(values);
    const Release = { Name: release.releaseName, Namespace: release.namespace };
    const dot = mapping({ Values: values.merged, Release, Capabilities: unknown('cluster capability') });
    const resources = resourcesIn(declare(values.merged, dot), release.place.file);
    return resources.map((resource) => ({ ...resource, via: [release.label] }));
  };
  return attempt(release.place.file, work, () => values.result().files);
}

/** By name in a mapping, or in older releases of the charts, in a list. */
function argoObjects(kind: string, entries: Data | undefined): Data[] {
  const named = Array.isArray(entries)
    ? entries.map((spec) => [textAt(spec, 'name') ?? '', spec] as const)
    : [...mappingAt(entries)];
  return named.map(([name, spec]) =>
    mapping({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: firstScalar(spec)?.with(kind),
      metadata: { name, namespace: at(spec, 'namespace') },
      spec,
    }),
  );
}

function firstScalar(data: Data): Scalar | undefined {
  return data instanceof Scalar ? data : [...data.values()].map(firstScalar).find((found) => found?.located);
}

function templated(template: Data | undefined, dot: Data): Data[] {
  if (template instanceof Scalar) return render(templateIn(template), dot).documents();
  return template ? [renderData(template, dot)] : [];
}
