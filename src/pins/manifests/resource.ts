import type { Place } from '../../core/finding.js';
import { itemsAt, mappingAt, scalarAt, textAt, type Data } from '../data/data.js';

/** A Kubernetes object. */
export interface Resource {
  /** With its group, where it has one: `Application.argoproj.io`, `ConfigMap`. */
  type: string;
  data: Data;
  /** Its `kind` line. The same object in every overlay that includes it. */
  origin: Place;
  /** Its names before kustomize added a prefix or suffix. References and patches may use any. */
  formerNames?: readonly string[];
  formerNamespaces?: readonly (string | undefined)[];
  /** The overlays and Flux Kustomizations through which it is applied, outermost first. */
  via: readonly string[];
  /** Why it may not be what is applied. */
  problem?: string;
}

export const APPLICATION = 'Application.argoproj.io';
export const APPLICATION_SET = 'ApplicationSet.argoproj.io';
export const HELM_RELEASE = 'HelmRelease.helm.toolkit.fluxcd.io';
export const FLUX_KUSTOMIZATION = 'Kustomization.kustomize.toolkit.fluxcd.io';
export const K3S_CHART = 'HelmChart.helm.cattle.io';

export function resourcesIn(documents: readonly Data[], file: string): Resource[] {
  return documents.flatMap((data): Resource[] => {
    if (Array.isArray(data)) return resourcesIn(data, file);
    const kind = scalarAt(data, 'kind');
    if (!kind) return [];
    if (kind.text.endsWith('List')) return resourcesIn(itemsAt(data, 'items'), file);
    const [group, version] = (textAt(data, 'apiVersion') ?? '').split('/');
    const type = version === undefined ? kind.text : `${kind.text}.${group ?? ''}`;
    return [{ type, data, origin: kind.place ?? { file }, via: [] }];
  });
}

export function nameOf({ data }: Pick<Resource, 'data'>): string {
  return textAt(data, 'metadata', 'name') ?? textAt(data, 'metadata', 'generateName') ?? '';
}

export function namesOf(resource: Resource): string[] {
  return [nameOf(resource), ...(resource.formerNames ?? [])];
}

export function namespaceOf({ data }: Resource): string | undefined {
  return textAt(data, 'metadata', 'namespace');
}

export function sourcesOf(application: Data): Data[] {
  const sources = itemsAt(application, 'spec', 'sources');
  return sources.length > 0 ? sources : [mappingAt(application, 'spec', 'source')];
}

/** "ingress in clusters/prod". */
export function labelOf(resource: Resource, name = nameOf(resource)): string {
  const [outermost] = resource.via;
  return outermost ? `${name} in ${outermost}` : name;
}
