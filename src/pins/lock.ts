import satisfies from 'semver/functions/satisfies.js';
import { scalarAt, type Data, type Scalar } from './data/data.js';

/** A range gives way to the entry of a lock file that lies within it. An exact version is its own pin. */
export function lockedVersion(wanted: Scalar | undefined, locks: readonly Data[]): Scalar | undefined {
  if (/^v?\d+\.\d+\.\d+(?:[-+]\S*)?$/.test(wanted?.text ?? '')) return wanted;
  return locks.flatMap((lock) => scalarAt(lock, 'version') ?? []).find(({ text }) => admits(wanted, text)) ?? wanted;
}

export function admits(wanted: Scalar | undefined, version: string): boolean {
  // Helm's ranges may have commas and `!=`, which npm's do not.
  const range = (wanted?.text ?? '*').replace(/!=\s*[^\s,]+|,/g, ' ');
  // Helm reads an unquoted 1.10 as 1.1, and installs what it locked for that.
  const ranges = typeof wanted?.value === 'number' ? `${range} || ${wanted.value}` : range;
  return satisfies(version, ranges, { loose: true, includePrerelease: true });
}
