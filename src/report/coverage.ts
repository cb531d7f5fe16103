import { count } from '../core/words.js';
import type { Verified } from '../gate/report.js';

/** How far one mirror was searched, after its name. */
export function coverageText({
  objects,
  compared,
  unknown,
  rows,
  rowsReached,
  isCapped,
}: Verified['coverage']): string {
  return [
    `${count(objects, 'object')} run`,
    `${compared} compared`,
    ...(unknown > 0 ? [`${unknown} unknown`] : []),
    `${rowsReached} of ${count(rows, 'row')} reached`,
    ...(isCapped ? ['stopped at the cap'] : []),
  ].join(', ');
}
