import type { Finding, PolicyLine } from '../../core/finding.js';
import { unique } from '../../core/values.js';
import type { Ledger } from '../../ledger/schema.js';
import { liveSymbols, parseId } from '../../ledger/symbols.js';
import { findEvidence } from '../../policy/evidence.js';
import type { Policy } from '../../policy/policy.js';
import { evidenceOf } from './evidence.js';

/** Names the policies that a finding's input stands in. */
export function withPolicyLines(findings: readonly Finding[], ledger: Ledger, policies: readonly Policy[]): Finding[] {
  return findings.map((finding) => {
    const lines = finding.policies ?? textsOf(ledger, finding.symbol).flatMap((text) => linesWith(policies, text));
    return lines.length > 0 ? { ...finding, policies: lines } : finding;
  });
}

/** A whole key is telling whatever its status. A value or a path may stand in a policy for another reason. */
function textsOf(ledger: Ledger, id: string | undefined): string[] {
  if (id === undefined) return [];
  const { kind, name } = parseId(id);
  const isKey = (kind === 'annotation' || kind === 'label') && !name.includes('*');
  const read = liveSymbols(ledger).filter((each) => each.id === id && each.symbol.status === 'read');
  return unique([...(isKey ? [name] : []), ...read.flatMap(evidenceOf)]);
}

function linesWith(policies: readonly Policy[], text: string): PolicyLine[] {
  return policies.flatMap((policy) =>
    findEvidence([policy], { text }).map((place) => ({ name: policy.name, ...place })),
  );
}
