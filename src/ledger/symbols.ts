import { unique } from '../core/values.js';
import { listed } from '../core/words.js';
import type { SymbolKind } from '../derive/types.js';
import type { Ledger, LedgerDecision, LedgerSymbol } from './schema.js';

/** A symbol together with where it stands. */
export interface Listed {
  decision: string;
  id: string;
  symbol: LedgerSymbol;
}

export function liveDecisions(ledger: Ledger): [string, LedgerDecision][] {
  return Object.entries(ledger.decisions).filter(([, { retired }]) => !retired);
}

export function liveSymbols(ledger: Ledger): Listed[] {
  return symbolsIn(liveDecisions(ledger)).filter(({ symbol }) => !symbol.retired);
}

/** Those that are marked `read`, and that no pinned version consults. Retiring their decision mends no policy. */
export function droppedSymbols(ledger: Ledger): Listed[] {
  return symbolsIn(Object.entries(ledger.decisions)).filter(({ symbol }) => symbol.retired && symbol.status === 'read');
}

function symbolsIn(decisions: readonly [string, LedgerDecision][]): Listed[] {
  return decisions.flatMap(([decision, { symbols }]) =>
    Object.entries(symbols).map(([id, symbol]) => ({ decision, id, symbol })),
  );
}

export function decisionsOf(symbols: readonly Listed[]): string {
  return listed(unique(symbols.map(({ decision }) => decision)));
}

export function pathOfSymbol({ decision, id }: Pick<Listed, 'decision' | 'id'>, ...keys: string[]): string[] {
  return ['decisions', decision, 'symbols', id, ...keys];
}

export function parseId(id: string): { kind: SymbolKind; name: string } {
  const colon = id.indexOf(':');
  const kind = id.slice(0, colon) as SymbolKind;
  const name = id.slice(colon + 1);
  return { kind, name: kind === 'annotation' || kind === 'label' ? name.replace(/@[^@]*$/, '') : name };
}

export type SettingKind = 'flag' | 'env' | 'gate';

export function isSetting(kind: SymbolKind): kind is SettingKind {
  return kind === 'flag' || kind === 'env' || kind === 'gate';
}
