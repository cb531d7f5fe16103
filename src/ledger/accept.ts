import { sameSet } from '../core/order.js';
import { unique } from '../core/values.js';
import { quoted } from '../core/words.js';
import type { Ledger, LedgerDecision, LedgerVersion } from './schema.js';
import { reviewedValues, unreviewedValues } from './symbols.js';
import { allOf, textFor } from './varying.js';
import { isAccepted } from './versions.js';

/** The pinned versions, by label, at which nobody has reviewed the decision. */
export function unacceptedVersions(ledger: Ledger, decision: LedgerDecision): [string, LedgerVersion][] {
  return Object.entries(ledger.versions).filter(([, { commit }]) => !isAccepted(decision, commit));
}

/** Records in `decision` that all it is waiting for was reviewed, and says what that was. */
export function acceptDecision(ledger: Ledger, decision: LedgerDecision): string[] {
  const reviewed: string[] = [];
  for (const [label, { ref, commit }] of unacceptedVersions(ledger, decision)) {
    if (isAccepted(decision, commit)) continue;
    decision.accepted.push({ ref, commit, entry: textFor(decision.movedTo, label) });
    reviewed.push(`the logic at ${ref}`);
  }
  decision.unreviewed = undefined;

  for (const [id, symbol] of Object.entries(decision.symbols).filter(([, { retired }]) => !retired)) {
    reviewed.push(...unreviewedValues(symbol).map((value) => `${id} = ${quoted(value)}`));
    const values = unique([...reviewedValues(symbol), ...allOf(symbol.value)]);
    symbol.acceptedValues = sameSet(values, allOf(symbol.value)) ? undefined : values;
  }
  return reviewed;
}
