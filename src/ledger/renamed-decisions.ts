import { own } from '../core/values.js';
import type { Facts } from './facts.js';
import { isOfKeys } from './keys.js';
import type { Ledger, LedgerDecision } from './schema.js';
import { liveDecisions } from './symbols.js';
import { allOf } from './varying.js';

/** The name under which the ledger has a configured decision. A decision is known by its function before its name. */
export function recordedName(ledger: Ledger, name: string, entry: string): string | undefined {
  const ofFunction = Object.entries(ledger.decisions).filter(([, decision]) =>
    [decision.entry, ...allOf(decision.movedTo)].includes(entry),
  );
  const live = ofFunction.filter(([, { retired }]) => !retired);
  const names = (live.length > 0 ? live : ofFunction).map(([recorded]) => recorded);
  if (names.length > 0 && !names.includes(name)) return names[0];
  const namesake = own(ledger.decisions, name);
  return namesake && isOfKeys(namesake) === isOfKeys({ entry }) ? name : undefined;
}

/** The ledger with each decision under the name that it has in the configuration, with all that it is waiting for. */
export function withConfiguredNames(ledger: Ledger, { entries, preset }: Pick<Facts, 'entries' | 'preset'>): Ledger {
  const sources = Object.entries(entries).map(([name, entry]) => ({
    name,
    entry,
    source: recordedName(ledger, name, entry),
  }));
  const isTaken = (name: string): boolean => sources.some(({ source }) => source === name);
  // One that comes as another goes may be the same one, renamed and repointed. A preset changes with pinledger itself.
  const isReplacement = ledger.preset === preset && liveDecisions(ledger).some(([name]) => !isTaken(name));

  const decisions = new Map<string, LedgerDecision>();
  for (const { name, entry, source } of sources) {
    const recorded = source === undefined ? undefined : own(ledger.decisions, source);
    if (recorded) decisions.set(name, structuredClone(recorded));
    else if (isReplacement) decisions.set(name, { entry, accepted: [], symbols: {} });
  }
  for (const [name, decision] of Object.entries(ledger.decisions).filter(([name]) => !isTaken(name))) {
    // Its name may have gone to a renamed decision, and its reasons are still somebody's work.
    let free = name;
    while (decisions.has(free)) free += '-retired';
    decisions.set(free, decision);
  }
  return { ...ledger, decisions: Object.fromEntries(decisions) };
}
