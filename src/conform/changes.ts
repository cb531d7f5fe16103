// An object as its differences from another.
import { isDeepStrictEqual } from 'node:util';
import { isRecord, own, unique } from '../core/values.js';
import { completed, type KubernetesObject } from '../decision/explore/objects.js';
import { withValue } from '../decision/explore/places.js';

/** A list counts as one value. Undefined takes a value away. */
export interface Change {
  path: string[];
  value: unknown;
}

export function changesBetween(before: unknown, after: unknown, path: string[] = []): Change[] {
  if (!isRecord(after) || (before !== undefined && !isRecord(before)))
    return isSame(before, after) ? [] : [{ path, value: after }];
  const keys = unique([...Object.keys(before ?? {}), ...Object.keys(after)]);
  if (keys.length === 0 && before === undefined) return [{ path, value: after }];
  return keys.flatMap((key) => changesBetween(own(before, key), own(after, key), [...path, key]));
}

function isSame(a: unknown, b: unknown): boolean {
  return a === b || (Array.isArray(a) && isDeepStrictEqual(structuredClone(a), structuredClone(b)));
}

export function withChanges(base: KubernetesObject, changes: readonly Change[]): KubernetesObject {
  const changed = changes.reduce<unknown>((object, { path, value }) => withValue(object, path, value), base);
  return completed(isRecord(changed) ? changed : base);
}

/** The same for the same changes, in whatever order. */
export function keyOfChanges(changes: readonly Change[]): string {
  return changes
    .map(({ path, value }) => JSON.stringify([path, value]))
    .sort()
    .join();
}

/** As JMESPath. */
export function pathText(path: readonly string[]): string {
  return path.map((step) => (/^[A-Za-z_]\w*$/.test(step) ? step : JSON.stringify(step))).join('.');
}
