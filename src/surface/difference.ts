import { isDeepStrictEqual } from 'node:util';
import type { Host } from '../host/host.js';
import { presenceIn, sortOf, sweptDomain } from './presence.js';
import { renames } from './renames.js';
import type { Gap, Release, Surface, SurfaceDifference, SurfaceSymbol } from './types.js';

const FEWEST_FLAGS = 4;

/** Looks beyond the newer surface before it calls a symbol removed, unless another clearly takes its place. */
export async function releaseDifference(host: Host, before: Release, after: Release): Promise<SurfaceDifference> {
  const difference = surfaceDifference(before.surface, after.surface);
  const lost = difference.removed.filter(({ id }) => !difference.renamed.some(({ from }) => from === id));
  if (lost.length === 0) return difference;
  const { doubtsAbout } = await import('./hiding-places.js');
  return surfaceDifference(before.surface, { ...after.surface, doubts: await doubtsAbout(host, lost, before, after) });
}

export function surfaceDifference(before: Surface, after: Surface): SurfaceDifference {
  const [older, newer] = [byId(before), byId(after)];
  const added = after.symbols.filter(({ id }) => !older.has(id));
  const changed = before.symbols.flatMap((symbol) => {
    const now = newer.get(symbol.id);
    return now && !isDeepStrictEqual(meaningOf(symbol), meaningOf(now)) ? [{ before: symbol, after: now }] : [];
  });
  const symbols = after.symbols.filter((symbol) => sweptDomain(symbol) === undefined || !older.has(symbol.id));
  const gaps = hidingPlaces(before, after);
  const removed: SurfaceSymbol[] = [];
  const unsure: SurfaceDifference['unsure'] = [];
  for (const symbol of before.symbols.filter(({ id }) => !newer.has(id))) {
    const presence = presenceIn({ ...after, symbols, gaps }, sortOf(symbol), symbol.name);
    if (presence.status === 'absent') removed.push(symbol);
    else unsure.push({ symbol, why: presence.status === 'unknown' ? presence.why : `${presence.symbol.id} may be it` });
  }
  return { added, removed, changed, renamed: renames(removed, added, after.symbols), unsure, gaps: after.gaps };
}

/** Where a symbol of the older release may be now. A library that added flags beside the old one is no such place. */
function hidingPlaces(before: Surface, after: Surface): Gap[] {
  const adders = (after.flagAdders ?? []).filter((name) => !before.flagAdders?.includes(name));
  const flagsOf = ({ symbols }: Surface): number => symbols.filter(({ kind }) => kind === 'flag').length;
  const hasLostMost = flagsOf(before) >= FEWEST_FLAGS && flagsOf(after) * 2 < flagsOf(before);
  const unknownWay: Gap = { name: 'its way to define flags', why: 'most of them are no longer found', kinds: ['flag'] };
  return [
    ...after.gaps,
    ...(hasLostMost ? [unknownWay] : []),
    ...adders.map((name): Gap => ({ name, why: 'it is newly called, and may add the flag', kinds: ['flag'] })),
  ];
}

export function isSurfaceChanged({ added, removed, changed, unsure }: SurfaceDifference): boolean {
  return added.length + removed.length + changed.length + unsure.length > 0;
}

function byId({ symbols }: Surface): Map<string, SurfaceSymbol> {
  return new Map(symbols.map((symbol) => [symbol.id, symbol]));
}

function meaningOf(symbol: SurfaceSymbol): unknown[] {
  return [symbol.default, symbol.values, symbol.parsers, symbol.writtenOnly, symbol.locked];
}
