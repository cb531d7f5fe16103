import { covers } from '../core/key-patterns.js';
import type { Gap, Presence, Surface, SurfaceSymbol } from './types.js';

export type Sort = 'key' | 'flag' | 'gate' | 'env' | 'field';

/** An annotation and a label of one name are the same key. */
export function sortOf({ kind }: Pick<SurfaceSymbol, 'kind'>): Sort {
  return kind === 'flag' || kind === 'gate' || kind === 'env' || kind === 'field' ? kind : 'key';
}

/** `absent` only where nothing that was missed could be it. */
export function presenceIn(surface: Surface, sort: Sort, name: string): Presence {
  const symbols = surface.symbols.filter((symbol) => sortOf(symbol) === sort);
  const named = symbols.filter((symbol) => isNamed(symbol, name));
  const symbol =
    named.find(({ writtenOnly }) => !writtenOnly) ??
    symbols.find((family) => covers(family, name) && !isWholeDomain(family, symbols)) ??
    named[0];
  if (symbol && sweptDomain(symbol) !== undefined && isUnderOtherDomain(name, symbols))
    return { status: 'unknown', why: `the source still goes through ${symbol.name}` };
  if (symbol) return { status: 'present', symbol };
  const gap = surface.gaps.find((each) => mayHide(each, sort));
  if (gap) return { status: 'unknown', why: `${gap.name} was not read: ${gap.why}` };
  const doubt = surface.doubts?.find(
    ({ symbol: old }) => sortOf(old) === sort && (isNamed(old, name) || covers(old, name)),
  );
  if (doubt) return { status: 'unknown', why: doubt.why };
  const kin = sort === 'field' ? symbols.find((each) => mayHoldField(each.name, name)) : undefined;
  if (kin) return { status: 'unknown', why: `${kin.id} may be it` };
  const stray = strayFor(surface, sort, name);
  return stray === undefined ? { status: 'absent' } : { status: 'unknown', why: `the source still has "${stray}"` };
}

export function mayHide({ kinds }: Gap, sort: Sort): boolean {
  return kinds.some((kind) => sortOf({ kind }) === sort);
}

/** A key's domain and the rest. */
export function splitKey(key: string): [domain: string, suffix: string] {
  const at = key.indexOf('/');
  return [key.slice(0, Math.max(at, 0)), key.slice(at + 1)];
}

/** A config file knows nothing of the Go type in front of a field. */
export function fieldPath(name: string): string {
  return name.slice(name.indexOf('.') + 1);
}

/** The same path under another type or in other letters, or a section of it whose fields are not known. */
function mayHoldField(holder: string, name: string): boolean {
  return `${fieldPath(name)}.`.toLowerCase().startsWith(`${fieldPath(holder)}.`.toLowerCase());
}

function isNamed({ name, shorthand, negatable }: SurfaceSymbol, wanted: string): boolean {
  return wanted === name || wanted === shorthand || (negatable === true && wanted === `no-${name}`);
}

/** The domain of a family that is all the keys of one. */
export function sweptDomain({ name }: SurfaceSymbol): string | undefined {
  return /^([^/*]+\.[^/*]+)\/?\*$/.exec(name)?.[1];
}

/** A controller that goes through all the keys of its own domain, to check or to copy them, does not act on each. */
function isWholeDomain(family: SurfaceSymbol, symbols: readonly SurfaceSymbol[]): boolean {
  const domain = sweptDomain(family);
  return symbols.some((each) => !each.name.includes('*') && splitKey(each.name)[0] === domain);
}

/** One that has moved its keys may go through their old domain only to warn of them. */
function isUnderOtherDomain(key: string, symbols: readonly SurfaceSymbol[]): boolean {
  const [domain, suffix] = splitKey(key);
  return symbols.some(({ name }) => name.endsWith(`/${suffix}`) && splitKey(name)[0] !== domain && !key.includes('*'));
}

/** The word that a read which the analysis missed could be spelled with. */
function strayFor({ strays, symbols }: Surface, sort: Sort, name: string): string | undefined {
  const spelled = (...words: string[]): string | undefined => words.find((word) => strays.includes(word));
  const stem = name.replace(/\*$/, '');
  if (sort === 'field') return spelled(fieldPath(name), name.slice(name.lastIndexOf('.') + 1));
  const names = symbols.filter((symbol) => sortOf(symbol) === sort).map((symbol) => symbol.name);
  const whole = [stem, ...(sort === 'flag' ? [stem.replace(/^no-/, '')] : [])].filter((word) => !names.includes(word));
  const inParts = Array.from(stem.matchAll(/[-_.]/g), ({ index }) => index)
    .filter((at) => at > stem.indexOf('/'))
    .map((at) => spelled(stem.slice(0, at + 1)) && spelled(stem.slice(at + 1)));
  const found = spelled(...whole) ?? inParts.find((word) => word !== undefined);
  if (found !== undefined || sort !== 'key' || !stem.includes('/')) return found;
  const [domain, suffix] = splitKey(stem);
  const isDomainInUse = names.some((each) => splitKey(each)[0] === domain);
  const isSuffixInUse = names.some((each) => splitKey(each)[1] === suffix);
  const strayDomain = spelled(domain, `${domain}/`);
  if (isSuffixInUse && !isDomainInUse) return strayDomain;
  if (suffix === '') return strayDomain;
  // A suffix with its slash waits for a domain, which another module may hold.
  if (strayDomain === undefined) return isSuffixInUse ? undefined : spelled(`/${suffix}`);
  return spelled(suffix, `/${suffix}`);
}
