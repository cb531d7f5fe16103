import { at, itemsAt, isTrueAt, origin, Scalar, textAt, textsAt, type Data } from '../data/data.js';
import { edit } from './json-patch.js';
import { selects } from './patches.js';
import type { Resource } from './resource.js';

/** Kustomize's `replacements`: copies a field of one object into fields of others. */
export function applyReplacement(resources: readonly Resource[], replacement: Data): Resource[] {
  const source = at(replacement, 'source');
  const from = source && resources.find((resource) => selects(source, resource))?.data;
  const [path] = from ? locate(from, stepsOf(textAt(source, 'fieldPath') ?? 'metadata.name')) : [];
  const whole = path && at(from, ...path);
  if (!whole) return [...resources];
  const { delimiter, index } = partOf(source);
  const value = delimiter && whole instanceof Scalar ? whole.with(whole.text.split(delimiter)[index] ?? '') : whole;
  return resources.map((resource) => {
    const targets = itemsAt(replacement, 'targets').filter(
      (target) =>
        selects(at(target, 'select'), resource) && !itemsAt(target, 'reject').some((other) => selects(other, resource)),
    );
    return { ...resource, data: targets.reduce((data, target) => replace(data, target, value), resource.data) };
  });
}

function replace(data: Data, target: Data, value: Data): Data {
  const { delimiter, index } = partOf(target);
  return textsAt(target, 'fieldPaths')
    .flatMap((fieldPath) => locate(data, stepsOf(fieldPath)))
    .reduce((current, path) => {
      const old = at(current, ...path);
      if (!old && !isTrueAt(target, 'options', 'create')) return current;
      if (!delimiter) return edit(current, path, value, false);
      const parts = (textAt(old) ?? '')
        .split(delimiter)
        .toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, textAt(value) ?? '');
      return edit(current, path, origin([value]).with(parts.join(delimiter)), false);
    }, data);
}

function partOf(field: Data | undefined): { delimiter?: string; index: number } {
  return { delimiter: textAt(field, 'options', 'delimiter'), index: Number(textAt(field, 'options', 'index') ?? 0) };
}

function stepsOf(fieldPath: string): string[] {
  return (fieldPath.match(/\[[^\]]*\]|[^.[]+/g) ?? []).slice(0, 200).map((step) => step.replace(/^\[|\]$/g, ''));
}

/** The plain paths that `spec.sources.[chart=x].targetRevision` or `*` stand for. */
function locate(data: Data | undefined, [step, ...rest]: readonly string[]): string[][] {
  if (step === undefined) return [[]];
  const [key = '', wanted] = step.split('=');
  const keys = Array.isArray(data)
    ? data.flatMap((item, index) =>
        step === '*' || step === `${index}` || (wanted !== undefined && textAt(item, key) === wanted)
          ? [`${index}`]
          : [],
      )
    : [step];
  return keys.flatMap((found) => locate(at(data, found), rest).map((path) => [found, ...path]));
}
