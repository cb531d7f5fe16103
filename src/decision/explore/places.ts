// Places in an object or a setting, and the ids that people know them by.
import { isRecord, unique } from '../../core/values.js';
import type { Place, Step } from '../data.js';
import { placeIn } from '../inputs.js';
import { closureOf, inputId, outcomeOf, termAt, type Input, type Logic, type TermOf } from '../terms.js';

/** The kind of a decision that takes any object. */
export const ANY_KIND = 'Object';

export function keyOf({ id, path }: Place): string {
  return JSON.stringify([id, ...path]);
}

export function isInside(inner: Place, outer: Place): boolean {
  return (
    inner.id === outer.id &&
    inner.path.length > outer.path.length &&
    outer.path.every((step, index) => step === inner.path[index])
  );
}

/** Whether a path leads to the annotations or the labels, or into them. */
export function keyMapAt([first, second]: readonly Step[]): 'annotation' | 'label' | undefined {
  if (first !== 'metadata') return undefined;
  return second === 'annotations' ? 'annotation' : second === 'labels' ? 'label' : undefined;
}

/** As in the ledger: `annotation:example.com/mode`, `field:Service.spec.type` or `flag:mode`. */
export function idOf(kind: string, { id, path }: Place): string {
  const keyMap = id === undefined && path.length === 3 ? keyMapAt(path) : undefined;
  if (keyMap) return `${keyMap}:${path[2] ?? ''}`;
  const steps = path.map((step) => (/^[A-Za-z_][\w-]*$/.test(String(step)) ? `.${step}` : `[${JSON.stringify(step)}]`));
  return `${id ?? `field:${kind}`}${steps.join('')}`;
}

/** A copy with `value` at `path`, or with nothing there if it is undefined. */
export function withValue(json: unknown, [step, ...rest]: readonly Step[], value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === 'number')
    return Array.isArray(json)
      ? json.map((item: unknown, at) => (at === step ? withValue(item, rest, value) : item))
      : json;
  if (value === undefined && !isRecord(json)) return json;
  const entries = new Map(Object.entries(isRecord(json) ? json : {}));
  entries.set(step, withValue(entries.get(step), rest, value));
  return Object.fromEntries([...entries].filter(([, each]) => each !== undefined));
}

/** The input terms that the outcome depends on. */
export function inputTermsOf(logic: Logic): TermOf<'input'>[] {
  return [...closureOf(logic, outcomeOf(logic))]
    .sort((a, b) => a - b)
    .map((id) => termAt(logic, id))
    .filter((term) => term.op === 'input');
}

/** The inputs that lie on an object which the controller is handed, and not on one that it looks up. */
function handedInputs(variants: readonly Logic[]): Input[] {
  return variants.flatMap((logic) => {
    const isLookedUp = ({ args }: TermOf<'input'>): boolean =>
      [...closureOf(logic, args.slice(0, 1))].some((id) => {
        const term = termAt(logic, id);
        return term.op === 'input' && term.input.kind === 'lookup';
      });
    return inputTermsOf(logic)
      .filter((term) => term.input.kind === 'object' && term.input.ordinal === 0 && !isLookedUp(term))
      .map(({ input }) => input);
  });
}

/** The kinds of object that a decision reads, the likeliest to be its subject first. */
export function kindsOf(variants: readonly Logic[]): string[] {
  const inputs = handedInputs(variants).filter(({ root }) => root !== ANY_KIND);
  // Of two objects, the one whose metadata is read is the one that a person wrote for this decision.
  const weightOf = (kind: string): number =>
    inputs.filter((input) => placeIn(kind, input)).reduce((sum, { path }) => sum + (keyMapAt(path) ? 100 : 1), 0);
  const kinds = unique(inputs.map(({ root }) => root.replace(/(?<=.)Spec$/, '')));
  return kinds.length > 0 ? kinds.sort((a, b) => weightOf(b) - weightOf(a)) : [ANY_KIND];
}

/** The ids of the inputs that are not on the decision's subject. */
export function givableIds(variants: readonly Logic[]): string[] {
  const [kind] = kindsOf(variants);
  const inputs = variants.flatMap(inputTermsOf).map(({ input }) => input);
  const elsewhere = inputs.filter((input) => input.kind !== 'envelope' && !placeIn(kind, input));
  // An item is given as a part of its list.
  return unique(elsewhere.map((input) => inputId(input).replace(/\[.*/s, '')));
}
