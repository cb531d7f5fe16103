import type { SymbolKind } from '../derive/types.js';
import type { Ledger, LedgerDecision, LedgerSymbol } from './schema.js';
import { allOf } from './varying.js';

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
  return liveDecisions(ledger).flatMap(([decision, { symbols }]) =>
    Object.entries(symbols).flatMap(([id, symbol]) => (symbol.retired ? [] : [{ decision, id, symbol }])),
  );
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

export function reviewedValues(symbol: LedgerSymbol): string[] {
  return symbol.acceptedValues ?? allOf(symbol.value);
}

export function unreviewedValues(symbol: LedgerSymbol): string[] {
  const reviewed = reviewedValues(symbol);
  return allOf(symbol.value).filter((value) => !reviewed.includes(value));
}
