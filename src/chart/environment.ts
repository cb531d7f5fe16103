import { CannotRun } from '../core/cannot-run.js';
import { isRecord, listAt, stringAt, valueAt } from '../core/values.js';
import type { Controller } from './controller.js';
import type { Manifest } from './types.js';

// What only a cluster knows travels inside text: between two characters that no argument can hold, and in hex, so
// that splitting the text into words or list items leaves it whole.
const UNKNOWN = /\0([^\0]*)\0/;
/** Eight times what Linux allows one argument or variable. */
const MAX_LENGTH = 2 ** 20;

export function unknown(origin: string): string {
  return `\0${Buffer.from(origin).toString('hex')}\0`;
}

/** Where a text, or a part of it, comes from, if only a cluster knows. */
export function unknownIn(text: string): string | undefined {
  const origin = UNKNOWN.exec(text)?.[1];
  return origin === undefined ? undefined : Buffer.from(origin, 'hex').toString();
}

export function isWhollyUnknown(text: string): boolean {
  return UNKNOWN.exec(text)?.[0] === text;
}

export type Lookup = (name: string) => string | undefined;

/** The container's variables, as the kubelet builds them: `envFrom` in order, then `env` in order. */
export function environmentOf(controller: Controller): Lookup {
  const sources = listAt(controller.spec, 'envFrom').map((source) => importOf(controller, source));
  const variables = new Map<string, string>();
  const lookup: Lookup = (name) =>
    variables.get(name) ?? sources.map((source) => source(name)).findLast((value) => value !== undefined);
  for (const entry of listAt(controller.spec, 'env')) {
    const source = valueAt(entry, 'valueFrom');
    const value = isRecord(source) ? valueFrom(controller, source) : expand(textOf(valueAt(entry, 'value')), lookup);
    if (value !== undefined) variables.set(stringAt(entry, 'name') ?? '', value);
  }
  return lookup;
}

/** Kubernetes fills in `$(NAME)`, leaves one that is not set as it is, and reads `$$` as `$`. */
export function expand(text: string, lookup: Lookup): string {
  let length = text.length;
  return text.replace(/\$\$|\$\(([\w.-]+)\)/g, (whole, name?: string) => {
    const value = name ? (lookup(name) ?? whole) : '$';
    length += value.length;
    if (length <= MAX_LENGTH) return value;
    throw new CannotRun('limit-exceeded', `${whole} makes a setting longer than ${MAX_LENGTH} characters. Shorten it.`);
  });
}

/** An unquoted number or boolean in a template is meant as text. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value.replaceAll('\0', '') : value == null ? '' : JSON.stringify(value);
}

export function renderedObject({ manifests, namespace }: Controller, kind: string, name: string): Manifest | undefined {
  return manifests.find((manifest) => {
    const own = stringAt(manifest, 'metadata', 'namespace');
    const isNeighbour = own === undefined || namespace === undefined || own === namespace;
    return manifest.kind === kind && stringAt(manifest, 'metadata', 'name') === name && isNeighbour;
  });
}

function importOf(controller: Controller, source: unknown): Lookup {
  const prefix = stringAt(source, 'prefix') ?? '';
  const secret = stringAt(source, 'secretRef', 'name');
  const name = secret ?? stringAt(source, 'configMapRef', 'name') ?? '';
  return (variable) =>
    variable.startsWith(prefix)
      ? keyOf(controller, secret === undefined ? 'ConfigMap' : 'Secret', name, variable.slice(prefix.length))
      : undefined;
}

function valueFrom(controller: Controller, source: Record<string, unknown>): string | undefined {
  const reference = source.configMapKeyRef ?? source.secretKeyRef;
  if (reference) {
    const kind = source.configMapKeyRef ? 'ConfigMap' : 'Secret';
    return keyOf(controller, kind, stringAt(reference, 'name') ?? '', stringAt(reference, 'key') ?? '');
  }
  const field = stringAt(source, 'fieldRef', 'fieldPath');
  if (field === 'metadata.namespace' && controller.namespace) return controller.namespace;
  return unknown(`the pod's ${field ?? stringAt(source, 'resourceFieldRef', 'resource') ?? 'state'}`);
}

/** A Secret is not read even where the chart renders it, because the value would be written into the ledger. */
function keyOf(controller: Controller, kind: 'ConfigMap' | 'Secret', name: string, key: string): string | undefined {
  const object = renderedObject(controller, kind, name);
  const value = valueAt(object, 'data', key) ?? valueAt(object, 'stringData', key);
  if (object && value === undefined) return undefined;
  return object && kind === 'ConfigMap' ? textOf(value) : unknown(`${kind} ${name}`);
}
