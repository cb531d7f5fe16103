import type { Finding, Place } from '../../core/finding.js';
import { uniqueBy } from '../../core/values.js';
import { shellWord } from '../../core/words.js';
import type { Ledger } from '../../ledger/schema.js';
import { droppedSymbols, liveSymbols, parseId, type Listed } from '../../ledger/symbols.js';
import { allOf } from '../../ledger/varying.js';
import { findEvidence, isCalled, type Evidence } from '../../policy/evidence.js';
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
      .flatMap((each) => readsOf(policies, recordedEvidence(each)))
      .map(({ key }) => key),
  );
  const findings = dropped.flatMap((each) => {
    const { id, decision } = each;
    const scope = live.some((other) => other.id === id) ? ` --decision ${decision}` : '';
    // Only an `unresolved` input has a `why` while it is found.
    const [doubt] = parseId(id).kind === 'unresolved' ? [] : allOf(each.symbol.why);
    const fate = doubt === undefined ? 'the controller no longer consults' : `is ${doubt}`;
    const message =
      `The policy reads ${id}, which ${fate}${scope && ` in ${decision}`}. ` +
      `Take it out of the policy, or run \`pinledger decide ${shellWord(id)} plumbing --reason <why it stays>${scope}\`.`;
    return readsOf(policies, evidenceOfDropped(each, live, policies))
      .filter(({ key }) => !inUse.has(key))
      .map(({ place }): Finding => ({ code: 'reads-dropped-input', severity: 'error', symbol: id, message, ...place }));
  });
  return uniqueBy(findings, ({ message, file, line }) => JSON.stringify([message, file, line]));
}

function recordedEvidence(listed: Listed): Evidence[] {
  const { policy, rule } = listed.symbol;
  return evidenceOf(listed).map((text) => ({ text, policy, rule }));
}

/** Nothing keeps a dropped input's `evidence`, `policy` and `rule` up to date, so a rename must not hide a read. */
function evidenceOfDropped(dropped: Listed, live: readonly Listed[], policies: readonly Policy[]): Evidence[] {
  const recorded = recordedEvidence(dropped).map((evidence) => {
    const named = policies.filter((each) => evidence.policy === undefined || isCalled(each, evidence.policy));
    const { text, rule } = evidence;
    return named.some(({ rules }) => rule === undefined || rules.includes(rule)) ? evidence : { text };
  });
  const { kind, name } = parseId(dropped.id);
  // A value, a path or a prefix may stand in any policy for another reason. A whole key does not.
  const isKey = (kind === 'annotation' || kind === 'label') && !name.endsWith('*');
  return isKey && !live.some(({ id }) => parseId(id).name === name) ? [...recorded, { text: name }] : recorded;
}

function readsOf(policies: readonly Policy[], evidence: readonly Evidence[]): { key: string; place: Place }[] {
  return evidence.flatMap((each) =>
    findEvidence(policies, each).map((place) => ({ key: JSON.stringify([each.text, place]), place })),
  );
}
