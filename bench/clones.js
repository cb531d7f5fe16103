import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The clone under $CLONES of a repository, given as `owner/name` or by its URL. */
export function cloneOf(repository) {
  const folder = resolve(process.env.CLONES ?? '.', repository.split('/').slice(-2).join('+'));
  const clone = [join(folder, 'repo'), folder].find(existsSync);
  if (!clone) throw new Error(`There is no clone at ${folder}. Set CLONES.`);
  return clone;
}
