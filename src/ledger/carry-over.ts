import { own, unique } from '../core/values.js';
import { environmentsOf, type RecordedAs } from './environments.js';
import type { Ledger, LedgerDecision, LedgerSymbol } from './schema.js';
import { reviewedValue } from './value-drift.js';
import { allOf, condense, textFor } from './varying.js';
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
 * The rule for values: one stays reviewed while its environment keeps it. Otherwise it comes only with a promotion to a
 * reviewed version that runs with it now, or with a rollback to one at which this very environment had it.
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
  return agreed(
    recordedAs(environment).map((name) => {
      const arrives = versionRunBy(ledger, name)?.label !== version.label && isAccepted(decision, version.commit);
      const brought = [valueOfVersion(recorded, version.label), givenUp(symbol, version.label, name)];
      return arrives && brought.includes(value) ? value : reviewedValue(symbol, name);
    }),
  );
}

/** The reviewed value that a pinned version runs with everywhere. */
function valueOfVersion(recorded: Recorded, label: string): string | undefined {
  const version = own(recorded.ledger.versions, label);
  if (!version) return undefined;
  const environments = version.environments ?? environmentsOf(recorded.symbol);
  return agreed((environments.length > 0 ? environments : ['']).map((name) => settledValue(recorded, label, name)));
}

/** The value that an environment at this version runs with, unless it waits for review. */
function settledValue({ decision, symbol }: Recorded, label: string, environment: string): string | undefined {
  if (decision.retired || symbol.retired || symbol.only?.includes(label) === false) return undefined;
  return agreed([textFor(symbol.value, environment), reviewedValue(symbol, environment)]);
}

function givenUp({ rollbackValues }: LedgerSymbol, label: string, environment: string): string | undefined {
  const values = own(rollbackValues, label);
  return (Array.isArray(values) ? values : own(values, environment))?.[0];
}

/** For each version that an environment has left, its value there, if the move changed it. */
function rollbackValues(recorded: Recorded, settings: readonly Setting[]): LedgerSymbol['rollbackValues'] {
  const { ledger, symbol, recordedAs } = recorded;
  const valueAt = (label: string, { version, value }: Setting, name: string): string | undefined => {
    if (version.label === label) return undefined;
    if (versionRunBy(ledger, name)?.label !== label) return givenUp(symbol, label, name);
    const left = settledValue(recorded, label, name);
    return left === value ? undefined : left;
  };
  const labels = unique([...Object.keys(symbol.rollbackValues ?? {}), ...Object.keys(ledger.versions)]);
  const entries = labels.flatMap((label) => {
    const values = settings.map((setting): [string, string[]] => {
      const value = agreed(recordedAs(setting.environment).map((name) => valueAt(label, setting, name)));
      return [setting.environment, value === undefined ? [] : [value]];
    });
    const condensed = condense(values);
    return condensed && allOf(condensed).length > 0 ? [[label, condensed] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function agreed(values: readonly (string | undefined)[]): string | undefined {
  return unique(values).length === 1 ? values[0] : undefined;
}
