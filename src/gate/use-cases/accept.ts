import { listed } from '../../core/words.js';
import { acceptDecision } from '../../ledger/accept.js';
import { liveDecisions } from '../../ledger/symbols.js';
import type { Tree } from '../../tree/tree.js';
import { openLedgers, saveDrafts, within, type Scope } from '../facts/ledger-files.js';
import { orCouldNotRun, type Outcome } from '../report.js';

/** Records that a person reviewed the changed logic and values that the last `sync` put in the ledger. */
export function accept(tree: Tree, scope: Scope = {}): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const { ledgers } = await openLedgers(tree, scope);
    const notes: string[] = [];
    for (const { draft } of ledgers) {
      for (const [name, decision] of liveDecisions(draft).filter(([name]) => within(scope.decision, name))) {
        const reviewed = acceptDecision(draft, decision);
        if (reviewed.length > 0) notes.push(`Accepted for ${name}: ${listed(reviewed, Infinity)}.`);
      }
    }
    return saveDrafts(
      ledgers,
      notes.length > 0 ? notes : ['The ledger has nothing to accept. If a pin or a value has changed, sync first.'],
    );
  });
}
