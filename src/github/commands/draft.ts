import { withEdits } from '../../tree/memory-tree.js';
import type { FileEdit, Tree } from '../../tree/tree.js';

/** A commit in the making: the edits of several use cases, one after another. */
export interface Draft {
  tree(): Tree;
  /** Their net effect on the tree that it started from. */
  edits(): FileEdit[];
  apply(edits: readonly FileEdit[]): void;
}

export function draftOn(start: Tree, first: readonly FileEdit[]): Draft {
  const byPath = new Map(first.map((edit) => [edit.path, edit]));
  const edits = (): FileEdit[] => [...byPath.values()].filter(({ before, after }) => before !== after);
  return {
    edits,
    tree: () => withEdits(start, edits()),
    apply(more) {
      for (const edit of more) byPath.set(edit.path, { ...(byPath.get(edit.path) ?? edit), after: edit.after });
    },
  };
}
