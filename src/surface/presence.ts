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
  if (symbol) return { status: 'present', symbol };
  const gap = surface.gaps.find((each) => mayHide(each, sort));
  if (gap) return { status: 'unknown', why: `${gap.name} was not read: ${gap.why}` };
  const stray = strayFor(surface, sort, name);
  return stray === undefined ? { status: 'absent' } : { status: 'unknown', why: `the source still has "${stray}"` };
}

export function mayHide({ kinds }: Gap, sort: Sort): boolean {
  return kinds.some((kind) => sortOf({ kind }) === sort);
}

/** Whether a name with a `*` stands for another. */
export function covers({ name: family }: Pick<SurfaceSymbol, 'name'>, name: string): boolean {
  if (!family.includes('*')) return false;
  const parts = family.split('*').map((part) => part.replace(/\W/g, '\\$&'));
  return new RegExp(`^${parts.join('.*')}$`).test(name);
}

/** A key's domain and the rest. */
export function splitKey(key: string): [domain: string, suffix: string] {
  const at = key.indexOf('/');
  return [key.slice(0, Math.max(at, 0)), key.slice(at + 1)];
}

function isNamed({ name, shorthand, negatable }: SurfaceSymbol, wanted: string): boolean {
  return wanted === name || wanted === shorthand || (negatable === true && wanted === `no-${name}`);
}

/** A controller that goes through all the keys of its own domain, to check or to copy them, does not act on each. */
function isWholeDomain({ name }: SurfaceSymbol, symbols: readonly SurfaceSymbol[]): boolean {
  const domain = /^([^/*]+)\/?\*$/.exec(name)?.[1];
  return symbols.some((each) => !each.name.includes('*') && splitKey(each.name)[0] === domain);
}

/** The word that a read which the analysis missed could be spelled with. */
function strayFor({ strays, symbols }: Surface, sort: Sort, name: string): string | undefined {
  const spelled = (...words: string[]): string | undefined => words.find((word) => strays.includes(word));
  const stem = name.replace(/\*$/, '');
  if (sort === 'field') return undefined;
  if (sort !== 'key' || !stem.includes('/'))
    return spelled(stem, ...(sort === 'flag' ? [stem.replace(/^no-/, '')] : []));
  const [domain, suffix] = splitKey(stem);
  const keys = symbols.filter((symbol) => sortOf(symbol) === 'key').map((symbol) => splitKey(symbol.name));
  const isDomainInUse = keys.some(([each]) => each === domain);
  const strayDomain = isDomainInUse ? undefined : spelled(domain, `${domain}/`);
  const isSuffixInUse = keys.some(([, each]) => each === suffix);
  const straySuffix = isSuffixInUse ? undefined : spelled(suffix, `/${suffix}`);
  const isPrefixBuilt = isDomainInUse ? spelled(domain, `${domain}/`) : strayDomain;
  return spelled(stem) ?? (isPrefixBuilt && straySuffix) ?? (isSuffixInUse ? strayDomain : undefined);
}
