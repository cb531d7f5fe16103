import { isDeepStrictEqual } from 'node:util';
import { presenceIn, sortOf } from './presence.js';
import { renames } from './renames.js';
import type { Surface, SurfaceDifference, SurfaceSymbol } from './types.js';

export function surfaceDifference(before: Surface, after: Surface): SurfaceDifference {
  const [older, newer] = [byId(before), byId(after)];
  const added = after.symbols.filter(({ id }) => !older.has(id));
  const changed = before.symbols.flatMap((symbol) => {
    const now = newer.get(symbol.id);
    return now && !isDeepStrictEqual(meaningOf(symbol), meaningOf(now)) ? [{ before: symbol, after: now }] : [];
  });
  // A family or a gap that the older release had as well is not where a symbol of that release has gone.
  const symbols = after.symbols.filter(({ id, name }) => !name.includes('*') || !older.has(id));
  const gaps = after.gaps.filter(({ name }) => !before.gaps.some((gap) => gap.name === name));
  const removed: SurfaceSymbol[] = [];
  const unsure: SurfaceDifference['unsure'] = [];
  for (const symbol of before.symbols.filter(({ id }) => !newer.has(id))) {
    const presence = presenceIn({ ...after, symbols, gaps }, sortOf(symbol), symbol.name);
    if (presence.status === 'absent') removed.push(symbol);
    else unsure.push({ symbol, why: presence.status === 'unknown' ? presence.why : `${presence.symbol.id} may be it` });
  }
  return { added, removed, changed, renamed: renames(removed, added, after.symbols), unsure, gaps: after.gaps };
}

export function isSurfaceChanged({ added, removed, changed, unsure }: SurfaceDifference): boolean {
  return added.length + removed.length + changed.length + unsure.length > 0;
}

function byId({ symbols }: Surface): Map<string, SurfaceSymbol> {
  return new Map(symbols.map((symbol) => [symbol.id, symbol]));
}

function meaningOf(symbol: SurfaceSymbol): unknown[] {
  return [symbol.default, symbol.values, symbol.parsers, symbol.writtenOnly];
}
