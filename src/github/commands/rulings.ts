import { loadConfig } from '../../config/load.js';
import { accept } from '../../gate/use-cases/accept.js';
import { decide } from '../../gate/use-cases/decide.js';
import { pendingReview } from '../../ledger/accept.js';
import { readLedger } from '../../ledger/file.js';
import type { Ledger, LedgerSymbol } from '../../ledger/schema.js';
import { droppedSymbols, liveDecisions, liveSymbols } from '../../ledger/symbols.js';
import { allOf } from '../../ledger/varying.js';
import type { Tree } from '../../tree/tree.js';
import type { Draft } from './draft.js';
import { digestOf } from '../api/marks.js';
import type { Ruling } from './memory.js';

/** Something that a command can settle: a symbol's status, or without `id`, a change that waits for an `accept`. */
interface ReviewItem {
  ledger: string;
  decision: string;
  id?: string;
  symbol?: LedgerSymbol;
  digest: string;
}

/** Every item in the ledgers of a tree. */
export async function reviewItemsIn(tree: Tree): Promise<ReviewItem[]> {
  const items: ReviewItem[] = [];
  for (const { name } of (await loadConfig(tree))?.ledgers ?? []) {
    const file = await readLedger(tree, name);
    if (file) items.push(...symbolItems(name, file.ledger), ...changeItems(name, file.ledger));
  }
  return items;
}

/** A symbol is the same while what people wrote of it and what the controller does with it are, whichever version it is in. */
function symbolItems(name: string, ledger: Ledger): ReviewItem[] {
  return [...liveSymbols(ledger), ...droppedSymbols(ledger)].map(({ decision, id, symbol }) => {
    const facts = [symbol.object, symbol.default].map((fact) => allOf(fact).toSorted());
    const written = [symbol.status, symbol.reason, symbol.evidence, symbol.excused];
    if (symbol.retired) written.push(symbol.keptBecause);
    const digest = digestOf([name, decision, id, written, facts, symbol.values]);
    return { ledger: name, decision, id, symbol, digest };
  });
}

/** A change is the same only between the very same upstream commits, and with the very same values. */
function changeItems(name: string, ledger: Ledger): ReviewItem[] {
  return liveDecisions(ledger).flatMap(([decision, record]) => {
    const waiting = pendingReview(ledger, record);
    const digest = digestOf([name, decision, record.entry, waiting, record.unreviewed]);
    return waiting.length > 0 ? { ledger: name, decision, digest } : [];
  });
}

/** What `by` settled, read off the items before and after a command. */
export function rulingsBetween(before: readonly ReviewItem[], after: readonly ReviewItem[], by: string): Ruling[] {
  return before.flatMap(({ ledger, decision, id, digest }): Ruling[] => {
    const now = after.find((other) => other.ledger === ledger && other.decision === decision && other.id === id);
    if (now?.digest === digest) return [];
    const ruling = { by, ledger, decision, on: digest };
    if (id === undefined) return [ruling];
    if (!now?.symbol || now.symbol.status === 'undecided') return [];
    const { status, reason, evidence, excused, retired, keptBecause } = now.symbol;
    if (retired) return [{ ...ruling, symbol: { id, status: 'plumbing', reason: keptBecause } }];
    return [{ ...ruling, symbol: { id, status, reason, evidence, excused } }];
  });
}

/** Applies to a synced draft the rulings whose item is the same, and whose authors still have write access. */
export async function applyAgain(
  draft: Draft,
  rulings: readonly Ruling[],
  hasWriteAccess: (login: string) => Promise<boolean>,
): Promise<Ruling[]> {
  const applied: Ruling[] = [];
  const access = new Map<string, boolean>();
  for (const ruling of rulings) {
    const { by, on } = ruling;
    if (!(await reviewItemsIn(draft.tree())).some(({ digest }) => digest === on)) continue;
    access.set(by, access.get(by) ?? (await hasWriteAccess(by)));
    if (!access.get(by)) continue;
    const before = digestOf(draft.edits());
    await apply(draft, ruling);
    if (digestOf(draft.edits()) !== before) applied.push(ruling);
  }
  return applied;
}

async function apply(draft: Draft, { ledger, decision, symbol }: Ruling): Promise<void> {
  const scope = { ledger, decision };
  const { edits } = await (symbol ? decide(draft.tree(), { ...scope, ...symbol }) : accept(draft.tree(), scope));
  draft.apply(edits);
  if (symbol?.status !== 'read') return;
  for (const [value, reason] of Object.entries(symbol.excused ?? {})) {
    draft.apply((await decide(draft.tree(), { ...scope, ...symbol, excuse: [value], reason })).edits);
  }
}
