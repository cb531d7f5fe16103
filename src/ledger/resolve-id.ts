import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { closest, listed, quoted } from '../core/words.js';
import { parseId } from './symbols.js';

/** The one id that `query` means: a whole id, else a whole name, else any part. A dropped id loses a tie. */
export function resolveId(query: string, live: readonly string[], dropped: readonly string[] = []): string {
  const ids = unique([...live, ...dropped]);
  const part = query.toLowerCase();
  const tests: ((id: string) => boolean)[] = [
    (id) => id === query,
    (id) => parseId(id).name === query,
    (id) => id.toLowerCase().includes(part),
  ];
  const [match, ...others] =
    tests.flatMap((test) => [unique(live).filter(test), ids.filter(test)]).find((matches) => matches.length > 0) ?? [];
  if (match === undefined || part === '') {
    const meant = closest(query, ids);
    const remedy = meant ? `Did you mean ${meant}?` : 'If it is new, sync first.';
    throw new CannotRun('usage', `No symbol in the ledger matches ${quoted(query)}. ${remedy}`);
  }
  if (others.length > 0) {
    throw new CannotRun('usage', `${quoted(query)} matches ${listed([match, ...others])}. Give more of the id.`);
  }
  return match;
}
