import { CannotRun } from '../core/cannot-run.js';
import { quoted } from '../core/words.js';
import type { Row } from './row.js';

/** Whether a row is wanted. What it leaves out matches anything. */
export type Selector = (row: Partial<Pick<Row, 'policy' | 'rule' | 'resource'>>) => boolean;

/** Reads Kyverno's `policy=NAME,rule=NAME,resource=NAME`, in which `*` and `?` are wildcards. */
export function parseSelector(text = ''): Selector {
  const terms = (text === '' ? [] : text.split(',')).map((term) => {
    const [key, pattern, ...rest] = term.split('=').map((part) => part.trim());
    if ((key !== 'policy' && key !== 'rule' && key !== 'resource') || pattern === undefined || rest.length > 0) {
      throw new CannotRun('usage', `${quoted(term)} is no selector. Write policy=NAME, rule=NAME or resource=NAME.`);
    }
    // Rows keep a policy's name without its namespace, and a resource's with its kind and namespace in front.
    const name = key === 'policy' ? pattern.replace(/^.*\//, '') : pattern;
    const source = name
      .replace(/[^\w\s*?]/g, '\\$&')
      .replace(/\*+/g, '[^/]*')
      .replaceAll('?', '.');
    return { key, matcher: new RegExp(`(?:^|/)${source}$`) } as const;
  });
  return (row) => terms.every(({ key, matcher }) => !row[key] || matcher.test(row[key]));
}
