import { own, unique } from '../core/values.js';
import { environmentsOf, type RecordedAs } from './environments.js';
import type { Ledger, LedgerDecision, LedgerSymbol } from './schema.js';
import { reviewedValue } from './value-drift.js';
import { condense, textFor } from './varying.js';
import { isAccepted, versionRunBy } from './versions.js';

/** A flag, gate or variable in one environment, as it is now. */
export interface Setting {
  environment: string;
  version: { label: string; commit: string };
  /** Undefined where that version does not consult it. */
  value: string | undefined;
}

/** What the ledger said of the setting until now. */
export interface Recorded {
  ledger: Ledger;
  decision: LedgerDecision;
  symbol: LedgerSymbol;
  recordedAs: RecordedAs;
}

/**
 * The rule for values: one stays reviewed while its environment keeps it, and otherwise comes only with a promotion or
 * a rollback to the reviewed version that had it.
 */
export function carryOver(
  recorded: Recorded,
  settings: readonly Setting[],
): Pick<LedgerSymbol, 'acceptedValues' | 'rollbackValues'> {
  const reviews = settings
    .filter(({ value }) => value !== undefined)
    .map((setting) => ({ ...setting, reviewed: reviewedNow(recorded, setting) }));
  const accepted = reviews.map(({ environment, reviewed }): [string, string[]] => [
    environment,
    reviewed === undefined ? [] : [reviewed],
  ]);
  return {
    acceptedValues: reviews.every(({ value, reviewed }) => value === reviewed) ? undefined : condense(accepted),
    rollbackValues: rollbackValues(recorded, settings),
  };
}

function reviewedNow(recorded: Recorded, { environment, version, value }: Setting): string | undefined {
  const { ledger, decision, symbol, recordedAs } = recorded;
  const comesWithVersion = isAccepted(decision, version.commit) && value === valueOfVersion(recorded, version.label);
  return agreed(
    recordedAs(environment).map((name) => {
      const changesVersion = versionRunBy(ledger, name)?.label !== version.label;
      return changesVersion && comesWithVersion ? value : reviewedValue(symbol, name);
    }),
  );
}

/** The reviewed value that a version runs with everywhere, or that was given up with it. */
function valueOfVersion({ ledger, decision, symbol }: Recorded, label: string): string | undefined {
  const version = own(ledger.versions, label);
  if (!version) return own(symbol.rollbackValues, label);
  if (decision.retired || symbol.retired || symbol.only?.includes(label) === false) return undefined;
  const environments = version.environments ?? environmentsOf(symbol);
  const values = (environments.length > 0 ? environments : ['']).flatMap((name) => [
    textFor(symbol.value, name),
    reviewedValue(symbol, name),
  ]);
  return agreed(values);
}

/** Kept for each version that is no longer pinned, if the move away from it changed the value. */
function rollbackValues(recorded: Recorded, settings: readonly Setting[]): Record<string, string> | undefined {
  const { ledger, symbol, recordedAs } = recorded;
  const values = new Map(Object.entries(symbol.rollbackValues ?? {}));
  for (const { environment, value } of settings) {
    const left = agreed(recordedAs(environment).map((name) => versionRunBy(ledger, name)?.label));
    const given = left === undefined ? undefined : valueOfVersion(recorded, left);
    if (left !== undefined && given !== undefined && given !== value) values.set(left, given);
  }
  for (const { version } of settings) values.delete(version.label);
  return values.size > 0 ? Object.fromEntries(values) : undefined;
}

function agreed(values: readonly (string | undefined)[]): string | undefined {
  return unique(values).length === 1 ? values[0] : undefined;
}
