import { sortOf, splitKey } from './presence.js';
import type { SurfaceDifference, SurfaceSymbol } from './types.js';

/**
 * The replacement of each symbol that clearly has one. A rename is offered as a patch, so a name that only resembles
 * another is none: `--disable-x` and `--enable-x` mean the opposite.
 */
export function renames(
  removed: readonly SurfaceSymbol[],
  added: readonly SurfaceSymbol[],
  current: readonly SurfaceSymbol[],
): SurfaceDifference['renamed'] {
  return removed.flatMap((old) => {
    const heirs = (among: readonly SurfaceSymbol[], fits: (heir: SurfaceSymbol) => boolean): SurfaceSymbol[] =>
      among.filter((heir) => heir.kind === old.kind && !heir.writtenOnly && fits(heir));
    const [only, another] = [
      ...heirs(added, (heir) => isRespelt(old, heir) || hasNewDomain(old, heir)),
      // The new key is often read beside the old one for some releases before that is dropped.
      ...heirs(current, (heir) => !added.includes(heir) && hasNewDomain(old, heir) && sharesReader(old, heir)),
    ];
    return only && !another ? [{ from: old.id, to: only.id }] : [];
  });
}

function isRespelt(old: SurfaceSymbol, heir: SurfaceSymbol): boolean {
  const letters = ({ name }: SurfaceSymbol): string => name.toLowerCase().replace(/[-_.]/g, '');
  return letters(old) === letters(heir);
}

function hasNewDomain(old: SurfaceSymbol, heir: SurfaceSymbol): boolean {
  const [[oldDomain, oldSuffix], [domain, suffix]] = [splitKey(old.name), splitKey(heir.name)];
  const words = oldDomain.split('.').filter((word) => !/^(?:io|com|sh|dev|org|k8s|kubernetes|alpha|beta)$/.test(word));
  const isKin = words.some((word) => domain.split('.').includes(word)) || sharesReader(old, heir);
  return sortOf(old) === 'key' && oldSuffix === suffix && isKin;
}

function sharesReader(old: SurfaceSymbol, heir: SurfaceSymbol): boolean {
  return old.readers?.some((reader) => heir.readers?.includes(reader)) === true;
}
