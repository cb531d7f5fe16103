import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { closest, fitsPattern, listed, quoted } from '../core/words.js';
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

/** Ids may hold commas and stars themselves, and then keep them. */
export function queriesIn(text: string, ids: readonly string[]): { query: string; isPattern: boolean }[] {
  const holders = (query: string): string[] =>
    unique(ids).filter((id) => id.toLowerCase().includes(query.toLowerCase()));
  return (holders(text).length > 0 ? [text] : text.split(',')).map((query) => {
    const isId = holders(query).length === 1 || ids.some((id) => id === query || parseId(id).name === query);
    return { query, isPattern: query === '*' || (query.includes('*') && !isId) };
  });
}

/** Those that a pattern fits, with or without their kind. */
export function idsLike(pattern: string, ids: readonly string[]): string[] {
  const found = unique(ids).filter((id) => fitsPattern(pattern, id) || fitsPattern(pattern, parseId(id).name));
  if (found.length > 0) return found;
  throw new CannotRun(
    'usage',
    `No symbol in the ledger fits ${quoted(pattern)}. A pattern must fit a whole id or name.`,
  );
}
