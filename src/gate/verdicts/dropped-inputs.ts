import type { Finding, Place } from '../../core/finding.js';
import { own, uniqueBy } from '../../core/values.js';
import { shellWord } from '../../core/words.js';
import { isOfKeys, ONLY_SET, SHARED } from '../../ledger/keys.js';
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
    const verdict = verdictOn(
      ledger,
      each,
      live.some(({ id }) => id === each.id),
    );
    return readsOf(policies, evidenceOfDropped(each, live, policies))
      .filter(({ key }) => !inUse.has(key))
      .map(({ place, name }): Finding => ({
        code: 'reads-dropped-input',
        ...verdict,
        symbol: each.id,
        replacedBy: each.symbol.replacedBy,
        policies: [{ name, ...place }],
        ...place,
      }));
  });
  return uniqueBy(findings, ({ message, file, line }) => JSON.stringify([message, file, line]));
}

function verdictOn(
  ledger: Ledger,
  { id, decision, symbol }: Listed,
  isLiveElsewhere: boolean,
): Pick<Finding, 'severity' | 'message'> {
  const scope = isLiveElsewhere ? ` --decision ${decision}` : '';
  const keep = `run \`pinledger decide ${shellWord(id)} plumbing --reason <why it stays>${scope}\``;
  // In a decision, only an `unresolved` input has a `why` while it is found.
  const [doubt] = parseId(id).kind === 'unresolved' ? [] : allOf(symbol.why);
  if (doubt !== undefined && isOfKeys(own(ledger.decisions, decision))) {
    const fate = doubt === ONLY_SET ? 'no longer seen to set' : 'no longer seen to read';
    const but = doubt === ONLY_SET ? '' : `, but ${doubt === SHARED ? 'other projects may' : doubt}`;
    const message = `${ledger.chart} is ${fate} ${id}${but}. Check its release notes, then change the policy or ${keep}.`;
    return { severity: 'warning', message };
  }
  const fate = doubt === undefined ? 'the controller no longer consults' : `is ${doubt}`;
  const remedy = symbol.replacedBy ? `Rename it to ${parseId(symbol.replacedBy).name}` : 'Take it out of the policy';
  return {
    severity: 'error',
    message: `The policy reads ${id}, which ${fate}${scope && ` in ${decision}`}. ${remedy}, or ${keep}.`,
  };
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

function readsOf(
  policies: readonly Policy[],
  evidence: readonly Evidence[],
): { key: string; name: string; place: Place }[] {
  return evidence.flatMap((each) =>
    policies.flatMap((policy) =>
      findEvidence([policy], each).map((place) => ({
        key: JSON.stringify([each.text, place]),
        name: policy.name,
        place,
      })),
    ),
  );
}
