import { isRecord, unique } from '../core/values.js';
import type { Ledger, LedgerSymbol } from './schema.js';
import { liveSymbols } from './symbols.js';

/** An environment as it is pinned now. */
export interface PinnedEnvironment {
  environment: string;
  file: string;
}

/** The names under which the ledger may know an environment. A review carries over only if it does from each. */
export type RecordedAs = (environment: string) => string[];

/**
 * A name that the ledger lacks is a rename of the most similar name that is no longer pinned. Where all are still
 * pinned, the environment is new, and might stand in for any of them.
 */
export function matchEnvironments(ledger: Ledger, pinned: readonly PinnedEnvironment[]): RecordedAs {
  const recorded = environmentsIn(ledger);
  const files = new Map(pinned.map(({ environment, file }) => [environment, file]));
  const gone = recorded.filter((name) => !files.has(name));
  return (environment) => {
    if (recorded.length === 0 || recorded.includes(environment)) return [environment];
    // A name holds its pin's folder only while it needs that to be unique.
    return gone.length > 0 ? mostSimilar(`${environment} ${files.get(environment) ?? ''}`, gone) : recorded;
  };
}

/** The ledger names environments only where they differ, and then names them all. */
function environmentsIn(ledger: Ledger): string[] {
  return unique([
    ...Object.values(ledger.versions).flatMap(({ environments = [] }) => environments),
    ...liveSymbols(ledger).flatMap(({ symbol }) => environmentsOf(symbol)),
  ]);
}

export function environmentsOf({ value, acceptedValues }: LedgerSymbol): string[] {
  return unique([value, acceptedValues].flatMap((fact) => (isRecord(fact) ? Object.keys(fact) : [])));
}

/** Those that share the most words with `name`, and of them the ones that have no other word. */
function mostSimilar(name: string, candidates: readonly string[]): string[] {
  const words = new Set(wordsOf(name));
  const shared = (candidate: string): number => wordsOf(candidate).filter((word) => words.has(word)).length;
  const most = Math.max(...candidates.map(shared));
  const best = candidates.filter((candidate) => shared(candidate) === most);
  const whole = best.filter((candidate) => wordsOf(candidate).length === most);
  return whole.length > 0 ? whole : best;
}

function wordsOf(name: string): string[] {
  return unique(name.match(/[\p{L}\p{N}]+/gu) ?? []);
}
