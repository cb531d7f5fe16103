// Tests of one input, as data and in words.
import { groupBy } from '../../core/values.js';
import type { Assumption } from '../run.js';
import type { Literal } from '../terms.js';

const MOST_VALUES = 6;

/** `null` is absent. The length of a list is the input `len(id)`. */
export type Condition = { input: string } & ({ oneOf: Literal[] } | { noneOf: Literal[] });

export function valueText(value: unknown): string {
  return value === null || value === undefined ? 'absent' : value === '' ? 'empty' : JSON.stringify(value);
}

/** "a, b or c". */
export function either(items: readonly string[], most = Infinity): string {
  const shown = items.length > most ? [...items.slice(0, most - 1), `${items.length - most + 1} more`] : [...items];
  const last = shown.pop() ?? '';
  return shown.length > 0 ? `${shown.join(', ')} or ${last}` : last;
}

/** What follows "is". */
export function valuesText(condition: Condition): string {
  if ('oneOf' in condition) return either(condition.oneOf.map(valueText), MOST_VALUES);
  const others = condition.noneOf.filter((value) => value !== null).map(valueText);
  if (others.length === condition.noneOf.length) return `not ${either(others, MOST_VALUES)}`;
  return others.length === 0 ? 'set' : `set, and not ${either(others, MOST_VALUES)}`;
}

export function conditionText(condition: Condition): string {
  return `${condition.input} is ${valuesText(condition)}`;
}

/** Whether a value of an open input goes the way that a run took. Absent equals every zero. */
export function satisfies(value: Literal | undefined, { equals, holds }: Assumption): boolean {
  return (value === equals || (value === null && !equals)) === holds;
}

export function areCompatible(assumptions: readonly Assumption[]): boolean {
  return [...groupBy(assumptions, ({ input }) => input).values()].every((tests) =>
    [undefined, ...tests.map(({ equals }) => equals)].some((value) => tests.every((test) => satisfies(value, test))),
  );
}

/** One for each input. */
export function conditionsOf(assumptions: readonly Assumption[]): Condition[] {
  return [...groupBy(assumptions, ({ input }) => input)].map(([input, tests]) => {
    const values = [...new Set(tests.map(({ equals }) => equals))];
    const oneOf = values.filter((value) => tests.every((test) => satisfies(value, test)));
    return tests.some(({ holds }) => holds) ? { input, oneOf } : { input, noneOf: values };
  });
}

/** In quotes only where it could not be seen without. */
export function outcomeText(outcome: string): string {
  return /^\S(?:.*\S)?$/.test(outcome) ? outcome : JSON.stringify(outcome);
}
