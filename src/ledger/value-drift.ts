import { own, unique } from '../core/values.js';
import { listed, quoted } from '../core/words.js';
import { environmentsOf } from './environments.js';
import type { LedgerSymbol } from './schema.js';
import { textFor } from './varying.js';

/** A setting whose value is not the reviewed one. */
export interface Drift {
  /** Absent where it is so in every environment. */
  environment?: string;
  value: string;
  reviewed: string | undefined;
}

/** The value that was last reviewed for an environment, if there is one. */
export function reviewedValue({ value, acceptedValues }: LedgerSymbol, environment: string): string | undefined {
  const present = textFor(value, environment);
  if (acceptedValues === undefined) return present;
  const accepted = Array.isArray(acceptedValues) ? acceptedValues : (own(acceptedValues, environment) ?? []);
  // Ledgers up to analyser 3 list every value that was ever reviewed, the latest last.
  return accepted.find((each) => each === present) ?? accepted.at(-1);
}

export function driftsOf(symbol: LedgerSymbol): Drift[] {
  const named = environmentsOf(symbol);
  return (named.length > 0 ? named : [undefined]).flatMap((environment) => {
    const [value, reviewed] = [textFor(symbol.value, environment ?? ''), reviewedValue(symbol, environment ?? '')];
    return value === undefined || value === reviewed ? [] : [{ environment, value, reviewed }];
  });
}

/** `now` is `"a" in staging and "b" in production`, or just `"a"`. `was` is empty where nothing was reviewed. */
export function describeDrifts(drifts: readonly Drift[]): { now: string; was: string } {
  const values = unique(drifts.map(({ value }) => value)).map((value) => {
    const where = drifts.flatMap((drift) => (drift.value === value ? (drift.environment ?? []) : []));
    return where.length > 0 ? `${quoted(value)} in ${listed(where)}` : quoted(value);
  });
  return { now: listed(values), was: listed(unique(drifts.flatMap(({ reviewed }) => reviewed ?? [])).map(quoted)) };
}
