import type { Place } from '../core/finding.js';
import { groupBy, unique } from '../core/values.js';
import { afterEdits, editLedger, isFromNewerTool, ledgerPath, type LedgerFile } from '../ledger/file.js';
import type { Ledger } from '../ledger/schema.js';
import { liveDecisions, liveSymbols, parseId, pathOfSymbol } from '../ledger/symbols.js';
import type { Locate } from '../ledger/verdicts.js';
import type { FileEdit } from '../tree/tree.js';
import { pinText, type Pinned } from './facts/pinned.js';
import type { LedgerSummary, Undecided } from './report.js';

/** Without a `live` ledger, it describes the recorded one, and the pins as they are written. */
export function summarise(
  { watch, pins }: Pinned,
  recorded: Ledger | undefined,
  live: Ledger | undefined,
): LedgerSummary {
  const ledger = live ?? recorded;
  const ids = ledger ? unique(liveSymbols(ledger).map(({ id }) => id)) : [];
  const unresolved = ids.filter((id) => parseId(id).kind === 'unresolved').length;
  return {
    name: watch.name,
    file: ledgerPath(watch.name),
    chart: watch.chart,
    recorded: Object.keys(recorded?.versions ?? {}),
    pinned: live ? Object.keys(live.versions) : unique(pins.map(pinText)),
    decisions: ledger ? liveDecisions(ledger).length : 0,
    symbols: ids.length,
    ...(unresolved > 0 && { unresolved }),
  };
}

/** What `sync` would write, and what would then be undecided. A newer pinledger's file is left as it is. */
export function previewSync(
  name: string,
  file: LedgerFile | undefined,
  live: Ledger | undefined,
): { edits: FileEdit[]; undecided: Undecided[] } {
  const edits = live && !isFromNewerTool(file) ? editLedger(name, file, live) : [];
  const synced = afterEdits(name, file, edits);
  return { edits, undecided: synced ? undecidedIn(synced) : [] };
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
