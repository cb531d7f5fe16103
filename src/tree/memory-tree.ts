import { unique } from '../core/values.js';
import { insidePath } from './paths.js';
import { readEach, type FileEdit, type Tree } from './tree.js';

/** Files held in memory, laid over another tree if one is given. */
export function memoryTree(files: Readonly<Record<string, string | Buffer>>, under?: Tree): Tree {
  const contents = new Map(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)]));
  const tree: Tree = {
    directory: under?.directory,
    ignored: under?.ignored,
    list: async () => unique([...contents.keys(), ...((await under?.list()) ?? [])]).sort(),
    read: async (path) => contents.get(insidePath(path)) ?? under?.read(path),
    async *readMany(paths) {
      yield* readEach(
        tree,
        paths.filter((path) => contents.has(path)),
      );
      if (under) yield* under.readMany(paths.filter((path) => !contents.has(path)));
    },
  };
  return tree;
}

/** The tree as it would be after `edits`. */
export function withEdits(tree: Tree, edits: readonly FileEdit[]): Tree {
  return memoryTree(Object.fromEntries(edits.map(({ path, after }) => [path, after])), tree);
}
