import type { Suite } from './suites.js';
import { PAYLOAD_FIELDS, type Subject } from './test-file.js';

/** Something that the engine judged. A JSON payload has only a name. */
export interface Resource {
  /** As Kyverno prints it: `apiVersion/Kind/namespace/name`. */
  id: string;
  kind?: string;
  namespace?: string;
  name: string;
}

export function resourceOf(id: string, { references }: Suite): Resource {
  const payload = id.replace(/^\//, '');
  const isPayload = references.some(({ field, path }) => PAYLOAD_FIELDS.includes(field) && path.endsWith(payload));
  const [kind, namespace, name] = id.split('/').slice(-3);
  return isPayload || name === undefined ? { id, name: payload } : { id, kind, namespace, name };
}

export function isNamed(resource: Resource, { name }: Subject): boolean {
  return name === undefined || name === resource.name || name === qualifiedName(resource);
}

/** A row may give its kind with a group and version in front. */
export function isOfKind({ kind }: Resource, subject: Subject): boolean {
  return kind === undefined || subject.kind === '' || subject.kind.split('/').includes(kind);
}

export function qualifiedName({ namespace, name }: Resource): string {
  return namespace === undefined ? name : `${namespace}/${name}`;
}

export function labelOf(resource: Resource): string {
  return resource.kind === undefined ? resource.name : `${resource.kind}/${qualifiedName(resource)}`;
}
