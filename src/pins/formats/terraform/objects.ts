import { mapping, Scalar, type Data, type Mapping } from '../../data/data.js';
import { embeddedDocuments } from '../../data/yaml.js';
import { mayInstallCharts } from '../../manifests/index.js';
import { resourcesIn, type Resource } from '../../manifests/resource.js';
import { contentsOf } from './blocks.js';
import { argument, type Instance } from './module.js';

const ARGO_KINDS = new Map([
  ['argocd_application', 'Application'],
  ['argocd_application_set', 'ApplicationSet'],
]);

/** The Argo CD provider's blocks that are a list in the object, by their name there. Any other stands alone. */
const LISTS = new Map([
  ['source', 'sources'],
  ['parameter', 'parameters'],
  ['file_parameter', 'fileParameters'],
  ['generator', 'generators'],
  ['directory', 'directories'],
  ['file', 'files'],
  ['match_expressions', 'matchExpressions'],
]);
/** Its arguments whose keys are the user's own. */
const VERBATIM = new Set(['elements', 'values', 'labels', 'annotations', 'match_labels']);

/** The Kubernetes objects that a resource applies. */
export function objectsOf(instance: Instance): Resource[] {
  const { block } = instance;
  return resourcesIn(documentsOf(instance), block.place.file);
}

function documentsOf(instance: Instance): Data[] {
  const { block, scope } = instance;
  const kind = ARGO_KINDS.get(block.labels[0] ?? '');
  if (kind !== undefined) {
    const head = mapping({ apiVersion: 'argoproj.io/v1alpha1', kind: new Scalar(kind, kind, () => block.place) });
    return [new Map([...asObject(contentsOf(block, scope)), ...head])];
  }
  const manifest = argument(instance, 'manifest') ?? argument(instance, 'yaml_body');
  if (!(manifest instanceof Scalar)) return manifest ? [manifest] : [];
  return mayInstallCharts(manifest.text) || /\bConfigMap\b/.test(manifest.text) ? embeddedDocuments(manifest) : [];
}

function asObject(contents: Mapping): Mapping {
  return new Map(
    Array.from(contents, ([key, value]): [string, Data] => {
      const name = key.replace(/_url$/, 'URL').replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
      const isBlocks = Array.isArray(value) && !VERBATIM.has(key) && value.some((item) => item instanceof Map);
      if (!isBlocks) return [name, value];
      const objects = value.map((item) => (item instanceof Map ? asObject(item) : item));
      const plural = LISTS.get(key);
      return plural === undefined ? [name, objects[0] ?? []] : [plural, objects];
    }),
  );
}
