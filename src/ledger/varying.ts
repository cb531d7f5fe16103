import { isDeepStrictEqual } from 'node:util';
import { isRecord, unique, valueAt } from '../core/values.js';

type Fact = string | string[];

/** The ledger names versions and environments only where a fact differs between them. */
export type Varying<T extends Fact> = T | Record<string, T>;

export function condense<T extends Fact>(facts: readonly (readonly [string, T | undefined])[]): Varying<T> | undefined {
  const first = facts[0]?.[1];
  if (facts.every(([, fact]) => isDeepStrictEqual(fact, first))) return first;
  return Object.fromEntries(facts.filter((pair): pair is [string, T] => pair[1] !== undefined));
}

export function textFor(fact: Varying<string> | undefined, key: string): string | undefined {
  return (isRecord(fact) ? valueAt(fact, key) : fact) as string | undefined;
}

/** Every text that the fact has anywhere. */
export function allOf(fact: Varying<string> | Varying<string[]> | undefined): string[] {
  if (fact === undefined) return [];
  return unique(typeof fact === 'string' ? [fact] : Object.values<Fact>(fact).flat());
}
