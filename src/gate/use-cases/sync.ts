import { requireConfig } from '../../config/load.js';
import type { Host } from '../../host/host.js';
import { afterEdits, editLedger, readLedger } from '../../ledger/file.js';
import { openQuestions } from '../../ledger/verdicts.js';
import type { Tree } from '../../tree/tree.js';
import { combine, type LedgerOutcome } from '../ledger-outcome.js';
import type { Pinned } from '../facts/pinned.js';
import { scanRepository } from '../facts/repository.js';
import { orCouldNotRun, type Outcome } from '../report.js';
import { locateIn, summarise, undecidedIn } from '../summary.js';
import { survey } from '../facts/survey.js';

/** Records today's facts in each ledger, and reports what a person has yet to decide or accept. */
export function sync(tree: Tree, host: Host): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const scan = await scanRepository(tree, await requireConfig(tree));
    const outcomes: LedgerOutcome[] = [];
    if (scan.complete) for (const each of scan.pinned) outcomes.push(await syncLedger(tree, host, each));
    return combine(outcomes, scan);
  });
}

async function syncLedger(tree: Tree, host: Host, pinned: Pinned): Promise<LedgerOutcome> {
  const { watch } = pinned;
  const file = await readLedger(tree, watch.name);
  const { ledger, changes, findings } = await survey(tree, host, pinned, file?.ledger);
  const edits = editLedger(watch.name, file, ledger);
  const synced = afterEdits(watch.name, file, edits);
  return {
    summary: summarise(pinned, file?.ledger, ledger),
    findings: [...openQuestions(ledger, locateIn(synced)), ...findings],
    changes,
    undecided: synced ? undecidedIn(synced) : [],
    edits,
  };
}
