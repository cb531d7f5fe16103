import type { Place } from '../../core/finding.js';
import { groupBy } from '../../core/values.js';
import type { Host } from '../../host/host.js';
import type { LedgerSymbol } from '../../ledger/schema.js';
import { liveSymbols } from '../../ledger/symbols.js';
import { findEvidence } from '../../policy/evidence.js';
import type { Tree } from '../../tree/tree.js';
import { openLedgers, within, type Scope } from '../facts/ledger-files.js';
import { policiesOf } from '../facts/policies.js';
import { evidenceOf } from '../verdicts/evidence.js';

/** An input that waits for a status, with what helps to choose one. */
export interface OpenInput {
  ledger: string;
  id: string;
  decisions: string[];
  symbol: LedgerSymbol;
  /** Whether it can be marked `read` without naming a string of the policy. */
  hasEvidence: boolean;
  policyLines: Place[];
}

/** Throws CannotRun. */
export async function undecidedInputs(tree: Tree, host: Host, scope: Scope): Promise<OpenInput[]> {
  const inputs: OpenInput[] = [];
  for (const { watch, file } of (await openLedgers(tree, scope)).ledgers) {
    const policies = await policiesOf(tree, host, watch);
    const open = liveSymbols(file.ledger).filter(
      ({ decision, symbol }) => symbol.status === 'undecided' && within(scope.decision, decision),
    );
    for (const [id, group] of groupBy(open, (each) => each.id)) {
      const evidence = evidenceOf(group[0]);
      inputs.push({
        ledger: watch.name,
        id,
        decisions: group.map(({ decision }) => decision),
        symbol: group[0].symbol,
        hasEvidence: evidence.length > 0,
        policyLines: evidence.flatMap((text) => findEvidence(policies, { text })),
      });
    }
  }
  return inputs;
}
