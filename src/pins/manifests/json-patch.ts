import { at, NULL, textAt, type Data } from '../data/data.js';

/** RFC 6902 over located data. `test` is passed over: kustomize would stop at one that fails. */
export function jsonPatch(target: Data, operations: readonly Data[]): Data {
  return operations.reduce((data, operation) => {
    const op = textAt(operation, 'op');
    const path = steps(textAt(operation, 'path'));
    const from = steps(textAt(operation, 'from'));
    if (op === 'add' || op === 'replace') return edit(data, path, at(operation, 'value') ?? NULL, op === 'add');
    if (op === 'remove') return edit(data, path, undefined, false);
    if (op !== 'copy' && op !== 'move') return data;
    return edit(op === 'move' ? edit(data, from, undefined, false) : data, path, at(data, ...from) ?? NULL, true);
  }, target);
}

function steps(pointer = ''): string[] {
  return pointer
    .split('/', 200)
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Sets, inserts or, with no value, removes. */
export function edit(
  data: Data | undefined,
  [step, ...rest]: readonly string[],
  value: Data | undefined,
  insert: boolean,
): Data {
  if (step === undefined) return value ?? NULL;
  const child = rest.length === 0 ? value : edit(at(data, step), rest, value, insert);
  if (Array.isArray(data)) {
    const index = step === '-' ? data.length : Number(step);
    return data.toSpliced(index, insert && rest.length === 0 ? 0 : 1, ...(child ? [child] : []));
  }
  const edited = new Map(data instanceof Map ? data : []);
  if (child) edited.set(step, child);
  else edited.delete(step);
  return edited;
}
