// What a mirror asks of a policy.
import { isDeepStrictEqual } from 'node:util';
import { search, type JSONValue } from '@jmespath-community/jmespath';
import type { Mirror } from '../config/load.js';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import type { Place } from '../core/finding.js';
import { isRecord, unique } from '../core/values.js';
import { listed } from '../core/words.js';
import { UNKNOWN_OUTCOME } from '../decision/answer.js';
import { outcomeText } from '../decision/explore/conditions.js';
import type { Behaviour } from './behaviour.js';

export type Expectation = Mirror['expect'][number];
export type Scope = Pick<Expectation, 'when' | 'object'>;

/** By decision. */
export type Outcomes = Readonly<Record<string, string>>;

/** The decisions that a mirror is about are those that it names. */
export function decisionsOf({ expect, waive }: Mirror): string[] {
  return unique([...expect, ...waive].flatMap(({ when }) => Object.keys(when)));
}

export function outcomesNamed({ when }: Scope, decision: string): string[] {
  return Object.hasOwn(when, decision) ? [when[decision]].flat().map(String) : [];
}

/** Whether its `when` holds. Undefined where that hangs on an outcome which is not known. */
export function fitsOutcomes(scope: Scope, outcomes: Outcomes): boolean | undefined {
  const fits = Object.keys(scope.when).map((decision) => {
    const outcome = outcomes[decision] ?? UNKNOWN_OUTCOME;
    return outcomesNamed(scope, decision).includes(outcome) || (outcome === UNKNOWN_OUTCOME ? undefined : false);
  });
  return fits.includes(false) ? false : fits.includes(undefined) ? undefined : true;
}

/** The index of the first that fits: -1 for none, and undefined where that is not known. */
export function firstFit(
  mirror: Mirror,
  list: 'expect' | 'waive',
  outcomes: Outcomes,
  object: unknown,
): number | undefined {
  for (const [index, scope] of mirror[list].entries()) {
    const fits = fitsOutcomes(scope, outcomes);
    if (fits === false) continue;
    if (scope.object === undefined || isTrue(query(object, scope.object, () => mirror.placeOf(list, index, 'object'))))
      return fits && index;
  }
  return -1;
}

export function meets(mirror: Mirror, row: number, { result, object }: Behaviour): boolean {
  const { result: wanted, sets = {} } = mirror.expect[row] ?? {};
  if (wanted === 'any') return true;
  if (result === 'error' || result === 'deny' || wanted === 'deny') return result === wanted;
  if (wanted === 'unchanged') return result === 'unchanged';
  return Object.entries(sets).every(([path, value]) => {
    const found = query(object, path, () => mirror.placeOf('expect', row, 'sets', path));
    return isDeepStrictEqual(JSON.parse(JSON.stringify(found)), JSON.parse(JSON.stringify(value)));
  });
}

function query(object: unknown, text: string, placeOf: () => Place): unknown {
  try {
    return search(object as JSONValue, text) ?? null;
  } catch (error) {
    const message = `The query fails on ${JSON.stringify(object)}: ${messageOf(error)}. Allow for what may be absent.`;
    throw new CannotRun('invalid-config', message, placeOf());
  }
}

/** As in JMESPath, where whatever is empty is false. */
function isTrue(value: unknown): boolean {
  if (Array.isArray(value) || isRecord(value)) return Object.keys(value).length > 0;
  return value !== null && value !== false && value !== '';
}

export function outcomesText(outcomes: Outcomes): string {
  return listed(Object.entries(outcomes).map(([decision, outcome]) => `${decision} is ${outcomeText(outcome)}`));
}
