// Code that was not followed is known to be as before only where every file that could hold it is.
import { EMBEDDED_FILE, IN_ANOTHER_MODULE } from '../decision/causes.js';
import { sha256 } from '../host/cache.js';
import type { SourceFiles } from '../source/files.js';
import type { InputSymbol } from './types.js';

/** What fixes the code of other modules. One of them may call any other, so all versions count. */
const DEPENDENCIES = /(?:^|\/)(?:go\.(?:mod|sum|work)$|vendor\/)/;

/** Those of `unfollowed` whose code may differ between the two sources. */
export function mayHaveChanged(
  unfollowed: readonly string[],
  symbols: readonly InputSymbol[],
  before: SourceFiles,
  after: SourceFiles,
): string[] {
  if (unfollowed.length === 0 || (before.id !== undefined && before.id === after.id)) return [];
  const isSame = (counts: (path: string) => boolean): boolean =>
    digestOfFiles(before, counts) === digestOfFiles(after, counts);
  const keepsDependencies = isSame((path) => DEPENDENCIES.test(path));
  const keepsAll = keepsDependencies && isSame(() => true);
  return unfollowed.filter((id) => {
    const why = symbols.find((symbol) => symbol.id === id)?.why;
    // A source holds Go files only, so it cannot vouch for an embedded one.
    if (why === EMBEDDED_FILE) return true;
    return !(why === IN_ANOTHER_MODULE ? keepsDependencies : keepsAll);
  });
}

export function digestOfFiles(source: SourceFiles, counts: (path: string) => boolean = () => true): string {
  const files = source.paths
    .filter(counts)
    .toSorted()
    .map((path) => `${path} ${source.fingerprint(path) ?? sha256(source.read(path))}`);
  return sha256(files.join('\n'));
}
