import { isUtf8 } from 'node:buffer';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { editedBytes } from '../tree/edited-bytes.js';
import type { FileEdit } from '../tree/tree.js';

/** The edits as one patch that `git apply` takes. A patch is UTF-8, so for any other file it is only to be read. */
export function unifiedDiff(edits: readonly FileEdit[]): string {
  return edits
    .map((edit) => {
      const { path, before, original } = edit;
      const [old, edited] = original && isUtf8(original) ? [original, editedBytes(edit)] : [before ?? '', edit.after];
      const from = before === undefined ? '/dev/null' : `a/${path}`;
      const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
      return createTwoFilesPatch(from, `b/${path}`, old.toString(), edited.toString(), undefined, undefined, options);
    })
    .join('');
}

/** The edits that `git apply` can make, and the paths of the others: one file that it cannot match fails them all. */
export function patchable(edits: readonly FileEdit[]): { fit: FileEdit[]; unfit: string[] } {
  const fit = edits.filter(({ original }) => !original || isUtf8(original));
  return { fit, unfit: edits.filter((edit) => !fit.includes(edit)).map(({ path }) => path) };
}
