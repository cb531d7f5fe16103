import type { Finding, Place } from '../../core/finding.js';
import { uniqueBy } from '../../core/values.js';
import { shellWord } from '../../core/words.js';
import type { Ledger } from '../../ledger/schema.js';
import { droppedSymbols, liveSymbols, type Listed } from '../../ledger/symbols.js';
import { findEvidence } from '../../policy/evidence.js';
import type { Policy } from '../../policy/policies.js';
import { evidenceOf } from './evidence.js';

/** Each line of a policy that reads an input which the controller has dropped. `accept` does not settle these. */
export function droppedInputFindings(ledger: Ledger, policies: readonly Policy[]): Finding[] {
  const live = liveSymbols(ledger);
  const dropped = droppedSymbols(ledger).filter(({ symbol }) => !symbol.keptBecause?.trim());
  if (dropped.length === 0) return [];
  // The same text may be read for an input that is still consulted, such as the same key in another decision.
  const inUse = new Set(
    live
      .filter(({ symbol }) => symbol.status === 'read')
      .flatMap((each) => readsOf(each, policies))
      .map(({ key }) => key),
  );
  const findings = dropped.flatMap((each) => {
    const { id, decision } = each;
    const scope = live.some((other) => other.id === id) ? ` --decision ${decision}` : '';
    const message =
      `The policy reads ${id}, which the controller no longer consults${scope && ` in ${decision}`}. ` +
      `Take it out of the policy, or run \`pinledger decide ${shellWord(id)} plumbing --reason <why it stays>${scope}\`.`;
    return readsOf(each, policies)
      .filter(({ key }) => !inUse.has(key))
      .map(({ place }): Finding => ({ code: 'reads-dropped-input', severity: 'error', symbol: id, message, ...place }));
  });
  return uniqueBy(findings, ({ message, file, line }) => JSON.stringify([message, file, line]));
}

function readsOf(listed: Listed, policies: readonly Policy[]): { key: string; place: Place }[] {
  const { policy, rule } = listed.symbol;
  return evidenceOf(listed).flatMap((text) =>
    findEvidence(policies, { text, policy, rule }).map((place) => ({ key: JSON.stringify([text, place]), place })),
  );
}
