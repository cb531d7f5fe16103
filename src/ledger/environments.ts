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
 * A name that the ledger lacks is a rename of the most similar name that is no longer pinned. Where there is none to
 * spare, the environment is new, and might stand in for any of them.
 */
export function matchEnvironments(ledger: Ledger, pinned: readonly PinnedEnvironment[]): RecordedAs {
  const recorded = environmentsIn(ledger);
  const files = new Map(pinned.map(({ environment, file }) => [environment, file]));
  const gone = recorded.filter((name) => !files.has(name));
  const claims = [...files]
    .filter(([environment]) => !recorded.includes(environment))
    .flatMap(([environment, file]) => {
      // A name holds its pin's folder only while it needs that to be unique.
      const name = `${environment} ${file}`;
      const match = mostSimilar(name, gone);
      // `prod-us` beside `prod` is no new name for a `staging` that went.
      return gone.length > 0 && match.shared === mostSimilar(name, recorded).shared ? [{ environment, ...match }] : [];
    });
  const renames = claims.filter(({ names, shared }) => {
    const rivals = claims.filter((other) => other.shared >= shared && other.names.every((n) => names.includes(n)));
    return rivals.length <= names.length;
  });
  return (environment) => {
    if (recorded.length === 0 || recorded.includes(environment)) return [environment];
    return renames.find((each) => each.environment === environment)?.names ?? recorded;
  };
}

/** The ledger names environments only where they differ, and then names them all. */
function environmentsIn(ledger: Ledger): string[] {
  return unique([
    ...Object.values(ledger.versions).flatMap(({ environments = [] }) => environments),
    ...liveSymbols(ledger).flatMap(({ symbol }) => [
      ...environmentsOf(symbol),
      ...Object.values(symbol.rollbackValues ?? {}).flatMap(namesIn),
    ]),
  ]);
}

export function environmentsOf({ value, acceptedValues }: LedgerSymbol): string[] {
  return unique([value, acceptedValues].flatMap(namesIn));
}

function namesIn(fact: unknown): string[] {
  return isRecord(fact) ? Object.keys(fact) : [];
}

/** Those that share the most words with `name`, and of them the ones that have no other word. */
function mostSimilar(name: string, candidates: readonly string[]): { names: string[]; shared: number } {
  const words = new Set(wordsOf(name));
  const shared = (candidate: string): number => wordsOf(candidate).filter((word) => words.has(word)).length;
  const most = Math.max(...candidates.map(shared));
  const best = candidates.filter((candidate) => shared(candidate) === most);
  const whole = best.filter((candidate) => wordsOf(candidate).length === most);
  return { names: whole.length > 0 ? whole : best, shared: most };
}

function wordsOf(name: string): string[] {
  return unique(name.match(/[\p{L}\p{N}]+/gu) ?? []);
}
