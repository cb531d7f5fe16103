import type { Ledger, LedgerDecision, LedgerVersion } from './schema.js';
import { describeDrifts, driftsOf } from './value-drift.js';
import { textFor } from './varying.js';
import { isAccepted } from './versions.js';

/** The pinned versions, by label, at which nobody has reviewed the decision. */
export function unacceptedVersions(ledger: Ledger, decision: LedgerDecision): [string, LedgerVersion][] {
  return Object.entries(ledger.versions).filter(([, { commit }]) => !isAccepted(decision, commit));
}

/** The commits and values that a decision has waiting for `accept`. */
export function pendingReview(ledger: Ledger, decision: LedgerDecision): string[] {
  const values = Object.entries(decision.symbols)
    .filter(([, { retired }]) => !retired)
    .flatMap(([id, symbol]) =>
      driftsOf(symbol).map(({ value, environment }) => `${id}=${value}${environment ? ` in ${environment}` : ''}`),
    );
  return [...unacceptedVersions(ledger, decision).map(([, { commit }]) => commit), ...values];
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
    const drifts = driftsOf(symbol);
    if (drifts.length > 0) reviewed.push(`${id} = ${describeDrifts(drifts).now}`);
    symbol.acceptedValues = undefined;
  }
  return reviewed;
}
