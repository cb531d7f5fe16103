import { requireConfig, type Config, type Watch } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import { unique } from '../../core/values.js';
import { listed, quoted } from '../../core/words.js';
import { afterEdits, editLedger, ledgerPath, readLedger, type LedgerFile } from '../../ledger/file.js';
import type { Ledger } from '../../ledger/schema.js';
import { droppedSymbols, liveDecisions } from '../../ledger/symbols.js';
import type { Tree } from '../../tree/tree.js';
import { reportOf, type Outcome } from '../report.js';
import { undecidedIn } from '../summary.js';

/** Narrows a command to one ledger, one decision, or both. */
export interface Scope {
  ledger?: string;
  decision?: string;
}

export interface OpenLedger {
  watch: Watch;
  file: LedgerFile;
  /** A copy to change. */
  draft: Ledger;
}

export async function openLedgers(tree: Tree, scope: Scope = {}): Promise<{ config: Config; ledgers: OpenLedger[] }> {
  const config = await requireConfig(tree);
  mustBeAmong(
    'ledger',
    scope.ledger,
    config.ledgers.map(({ name }) => name),
  );
  const watches = config.ledgers.filter(({ name }) => within(scope.ledger, name));
  const ledgers = await Promise.all(
    watches.map(async (watch) => {
      const file = await readLedger(tree, watch.name);
      if (file) return { watch, file, draft: structuredClone(file.ledger) };
      throw new CannotRun('usage', `There is no ${ledgerPath(watch.name)} yet. Sync first.`, watch.placeOf());
    }),
  );
  mustBeAmong(
    'decision',
    scope.decision,
    ledgers.flatMap(({ draft }) => [
      ...liveDecisions(draft).map(([name]) => name),
      ...droppedSymbols(draft).map(({ decision }) => decision),
    ]),
  );
  return { config, ledgers };
}

export function within(narrowedTo: string | undefined, name: string): boolean {
  return narrowedTo === undefined || narrowedTo === name;
}

function mustBeAmong(what: string, name: string | undefined, names: readonly string[]): void {
  if (name === undefined || names.includes(name)) return;
  throw new CannotRun('usage', `There is no ${what} ${quoted(name)}. Choose from ${listed(unique(names), Infinity)}.`);
}

/** The outcome of a command that changed the drafts. It passes: whether the gate holds is for `check` to say. */
export function saveDrafts(ledgers: readonly OpenLedger[], notes: string[]): Outcome {
  const saved = ledgers.map(({ file, draft }) => {
    const edits = editLedger(file.name, file, draft);
    return { edits, undecided: undecidedIn(afterEdits(file.name, file, edits) ?? file) };
  });
  return {
    report: reportOf([], { notes, undecided: saved.flatMap(({ undecided }) => undecided) }),
    edits: saved.flatMap(({ edits }) => edits),
  };
}
