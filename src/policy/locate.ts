import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { groupBy } from '../core/values.js';
import { directoryTree } from '../tree/directory-tree.js';

/** The test files in the folders that a user named, by the root that their paths may not leave. */
export async function locateTests(
  cwd: string,
  names: readonly string[],
  fileName: string,
): Promise<Map<string, string[]>> {
  const found: { root: string; path: string }[] = [];
  const sought: typeof found = [];
  for (const name of names) {
    const path = resolve(cwd, name);
    if (!existsSync(path)) {
      const remedy = /^https?:/.test(name) ? 'Clone the repository, and name its folder.' : 'Name a folder with tests.';
      throw new CannotRun('usage', `There is no folder ${name}. ${remedy}`);
    }
    const isFolder = statSync(path).isDirectory();
    const folder = realpathSync(isFolder ? path : dirname(path));
    const root = boundaryOf(folder, cwd);
    const inRoot = (file: string): (typeof found)[number] => ({
      root,
      path: withSlashes(relative(root, join(folder, file))),
    });
    const files = isFolder
      ? (await directoryTree(folder).list()).filter((file) => posix.basename(file) === fileName)
      : [relative(dirname(path), path)];
    found.push(...files.map(inRoot));
    sought.push(inRoot(fileName));
  }
  // With no test anywhere, the run is still made, to say so.
  const byRoot = groupBy(found.length > 0 ? found : sought, ({ root }) => root);
  return new Map(Array.from(byRoot, ([root, tests]) => [root, tests.map(({ path }) => path)]));
}

/** Suites commonly name `../policy.yaml`, so the folder itself would be too narrow. */
function boundaryOf(folder: string, cwd: string): string {
  for (let above = folder; ; above = dirname(above)) {
    if (existsSync(join(above, '.git'))) return above;
    if (above === dirname(above)) break;
  }
  const fromCwd = relative(cwd, folder);
  return fromCwd.split(sep)[0] === '..' || isAbsolute(fromCwd) ? dirname(folder) : cwd;
}

export function withSlashes(path: string): string {
  return path.split(sep).join('/');
}
