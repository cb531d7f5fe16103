import { posix } from 'node:path';
import picomatch from 'picomatch';
import { leavesRepository, type Tree } from './tree.js';

/** The plain form of a path that a file in `directory` names; '' is the root. Refuses one that leaves the repository. */
export function insidePath(path: string, directory = ''): string {
  const inside = pathIfInside(path, directory);
  if (inside === undefined) throw leavesRepository(path);
  return inside;
}

/** The same, but undefined for a path that leaves the repository. */
export function pathIfInside(path: string, directory: string): string | undefined {
  const joined = posix.join(directory, path).replace(/\/$/, '');
  if (posix.isAbsolute(path) || joined === '..' || joined.startsWith('../')) return undefined;
  return joined === '.' ? '' : joined;
}

/** Tests paths against files, folders and globs. A pattern that starts with `!` takes paths out again. */
export function pathMatcher(patterns: readonly string[]): (path: string) => boolean {
  const wanted = anyOf(patterns.filter((pattern) => !pattern.startsWith('!')));
  const unwanted = anyOf(patterns.filter((pattern) => pattern.startsWith('!')).map((pattern) => pattern.slice(1)));
  return (path) => wanted(path) && !unwanted(path);
}

function anyOf(patterns: readonly string[]): (path: string) => boolean {
  const plain = patterns.map((pattern) => insidePath(pattern));
  if (plain.includes('')) return () => true;
  const matchesGlob = picomatch([...plain, ...plain.map((pattern) => `${pattern}/**`)], { dot: true });
  return (path) => plain.some((name) => path === name || path.startsWith(`${name}/`)) || matchesGlob(path);
}

export async function matchFiles(tree: Tree, patterns: readonly string[]): Promise<string[]> {
  return (await tree.list()).filter(pathMatcher(patterns));
}
