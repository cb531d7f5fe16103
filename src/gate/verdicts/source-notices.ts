import type { Watch } from '../../config/load.js';
import type { Finding } from '../../core/finding.js';
import { groupBy } from '../../core/values.js';
import { listed } from '../../core/words.js';
import type { Decision } from '../../derive/types.js';
import type { Comparison } from '../facts/compare.js';

/** Signs that a decision may now be made somewhere other than in its entry. */
export function sourceNotices(
  watch: Watch,
  name: string,
  ref: string,
  decision: Decision,
  comparison: Comparison | undefined,
): Finding[] {
  const { entry, movedTo, called } = decision;
  const before = comparison?.found?.before;
  const place = watch.placeOf('decisions', name);
  const findings: Finding[] = [];
  if (movedTo !== undefined && before && (before.movedTo ?? before.entry) !== movedTo) {
    const message = `At ${ref}, ${entry} has moved to ${movedTo}. It was followed there; update the entry when you like.`;
    findings.push({ code: 'entry-moved', severity: 'notice', message, ...place });
  }
  // Where it had callers before, their loss is an error that waits for `accept`.
  if (!called && !before?.called) {
    const message = `Nothing at ${ref} calls ${movedTo ?? entry}. Make sure that it is the function that decides ${name}.`;
    findings.push({ code: 'entry-unused', severity: 'warning', message, ...place });
  }
  for (const [key, readers] of before ? newReaders(before, decision) : []) {
    const functions = listed(readers.map(({ function: reader, at }) => `${reader} (${at.file}:${at.line})`));
    const message = `At ${ref}, ${key} of ${name} is also read by ${functions}. If that decides the same thing, add it to \`decisions\`.`;
    findings.push({ code: 'new-reader', severity: 'notice', message, ...place });
  }
  return findings;
}

/** By key. A reader that was only renamed or moved leaves their number as it was, and is not new. */
function newReaders(before: Decision, after: Decision): [string, Decision['otherReaders']][] {
  const earlier = groupBy(before.otherReaders, ({ key }) => key);
  return [...groupBy(after.otherReaders, ({ key }) => key)]
    .filter(([key, readers]) => readers.length > (earlier.get(key)?.length ?? 0))
    .filter(([key]) => before.symbols.some(({ name }) => name === key))
    .map(([key, readers]) => [
      key,
      readers.filter((each) => !earlier.get(key)?.some((old) => old.function === each.function)),
    ]);
}
