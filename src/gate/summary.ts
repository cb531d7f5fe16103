import type { Watch } from '../config/load.js';
import type { Place } from '../core/finding.js';
import { groupBy, unique } from '../core/values.js';
import { ledgerPath, type LedgerFile } from '../ledger/file.js';
import type { Ledger } from '../ledger/schema.js';
import { liveDecisions, liveSymbols, parseId, pathOfSymbol } from '../ledger/symbols.js';
import type { Locate } from '../ledger/verdicts.js';
import type { LedgerSummary, Undecided } from './report.js';

export function summarise(
  watch: Watch,
  recorded: Ledger | undefined,
  live: Ledger | undefined,
  pinned: string[],
): LedgerSummary {
  return {
    name: watch.name,
    file: ledgerPath(watch.name),
    chart: watch.chart,
    recorded: Object.keys(recorded?.versions ?? {}),
    pinned,
    decisions: live ? liveDecisions(live).length : 0,
    symbols: live ? unique(liveSymbols(live).map(({ id }) => id)).length : 0,
  };
}

export function undecidedIn(file: LedgerFile): Undecided[] {
  const undecided = liveSymbols(file.ledger).filter(({ symbol }) => symbol.status === 'undecided');
  return [...groupBy(undecided, ({ id }) => id)].map(([id, group]) => ({
    ledger: file.name,
    id,
    kind: parseId(id).kind,
    file: file.path,
    lines: group.flatMap((each) => file.lineOf(pathOfSymbol(each, 'status')) ?? []),
  }));
}

/** Points into the ledger's file, and at `elsewhere` for what the file does not have yet. */
export function locateIn(file: LedgerFile | undefined, elsewhere?: Place): Locate {
  return (path) => {
    const line = file?.lineOf(path);
    if (line === undefined && elsewhere) return { file: elsewhere.file, line: elsewhere.line };
    return { file: file?.path ?? '', line: line ?? file?.lineOf(path.slice(0, -1)) };
  };
}
