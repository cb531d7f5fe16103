import { at, isNull, NULL, type Data, type Mapping } from './data.js';

/** As Helm merges values: mappings by key, all else replaced. A null is kept, so that it deletes a chart's default. */
export function merge(weak: Mapping, strong: Mapping): Mapping {
  const merged = new Map(weak);
  for (const [key, value] of strong) {
    const under = merged.get(key);
    merged.set(key, value instanceof Map && under instanceof Map ? merge(under, value) : value);
  }
  return merged;
}

export function mergeAll(layers: readonly (Data | undefined)[]): Mapping {
  return layers.filter((layer) => layer instanceof Map).reduce(merge, new Map<string, Data>());
}

/** A JSON merge patch, which is what a strategic merge comes to for a custom resource: a null removes its key. */
export function mergePatch(target: Data | undefined, patch: Data): Data {
  if (!(patch instanceof Map)) return patch;
  const directive = patch.get('$patch');
  const patched: Mapping = new Map(target instanceof Map && !directive ? target : []);
  for (const [key, value] of patch) {
    if (isNull(value)) patched.delete(key);
    else if (key !== '$patch') patched.set(key, mergePatch(patched.get(key), value));
  }
  return patched;
}

/** A copy with `value` at `path`. Numbers index lists, and whatever is missing on the way is made. */
export function setAt(data: Data | undefined, [step, ...rest]: readonly (string | number)[], value: Data): Data {
  if (step === undefined) return value;
  const child = setAt(at(data, step), rest, value);
  if (typeof step === 'string') return new Map(data instanceof Map ? data : []).set(step, child);
  const items = Array.isArray(data) ? data : [];
  return Array.from({ length: Math.max(items.length, step + 1) }, (_, i) => (i === step ? child : (items[i] ?? NULL)));
}
