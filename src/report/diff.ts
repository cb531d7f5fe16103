import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { FileEdit } from '../tree/tree.js';

/** The edits as one patch that `git apply` takes. */
export function unifiedDiff(edits: readonly FileEdit[]): string {
  return edits
    .map(({ path, before, after }) => {
      const from = before === undefined ? '/dev/null' : `a/${path}`;
      const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
      return createTwoFilesPatch(from, `b/${path}`, before ?? '', after, undefined, undefined, options);
    })
    .join('');
}
