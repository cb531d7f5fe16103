import { unique, uniqueBy } from '../core/values.js';
import type { Site } from './sites.js';

/** Where in a site's text something is mentioned. For a field path: its last name. */
export interface Span {
  start: number;
  end: number;
}

const TOKEN_CHARACTER = /[\w./~-]/;
/** The longest key that Kubernetes allows: a prefix of 253, a slash and a name of 63. */
const LONGEST_TOKEN = 317;
const LONGEST_MACRO = 2000;
/** In one scalar. Far more than anyone writes, and it keeps the work on a huge one linear. */
const MAX_MENTIONS = 500;
/** Between two names of a path: the end of a quoted name, an index or filter, a default, a pointer's index. */
const PASSED_OVER = String.raw`(?:['"]\]|"|\[[^\][]{0,200}\]|\.orValue\([^()]{0,200}\)|/(?:\d+|-)){0,6}`;
const SELECTOR = String.raw`(?:\s*\.\s*\??"?|\[\??\s*['"]?|/)`;
const FIELD_PATH = /^[A-Za-z_]\w*(?:\[[^\]]*\])?(?:\.[A-Za-z_]\w*(?:\[[^\]]*\])?)+$/;

/** Finds whole-token mentions of a key, a value or a field path. */
export function mentionFinder(text: string): (site: Site) => Span[] {
  const names = FIELD_PATH.test(text) ? text.replace(/\[[^\]]*\]/g, '').split('.') : undefined;
  // A JSON pointer writes the slash in a key as `~1`.
  const spellings = new Set([text, text.replaceAll('/', '~1')]);
  return (site) => {
    const spans = [
      ...(text === '' ? emptyStrings(site.code) : [...spellings].flatMap((each) => tokens(site.code, each))),
      ...(names ? [...accesses(site.code, names), ...nestedKey(site, names)] : []),
    ];
    return uniqueBy(spans, ({ end }) => end)
      .sort((a, b) => a.end - b.end)
      .slice(0, MAX_MENTIONS);
  };
}

function emptyStrings(code: string): Span[] {
  if (code === '') return [{ start: 0, end: 0 }];
  return Array.from(code.matchAll(/(?<!['"])(?:''|"")(?!['"])/g), ({ index }) => ({
    start: index + 1,
    end: index + 1,
  }));
}

function tokens(code: string, text: string): Span[] {
  const spans: Span[] = [];
  let start = code.indexOf(text);
  for (let tried = 0; start >= 0 && tried < MAX_MENTIONS * 20; tried++, start = code.indexOf(text, start + 1)) {
    const end = start + text.length;
    const before = TOKEN_CHARACTER.test(text.charAt(0)) ? restOfToken(code, start - 1, -1) : '';
    const after = TOKEN_CHARACTER.test(text.slice(-1)) ? restOfToken(code, end, 1) : '';
    if (standsAlone(before, text, after)) spans.push({ start, end });
  }
  return spans;
}

function restOfToken(code: string, from: number, step: 1 | -1): string {
  let to = from;
  while (Math.abs(to - from) < LONGEST_TOKEN && TOKEN_CHARACTER.test(code.charAt(to))) to += step;
  return step === 1 ? code.slice(from, to) : code.slice(to + 1, from + 1);
}

/** A dot separates the steps of `object.spec.type`, but not the parts of `example.com/group.name` or `1.5`. */
function standsAlone(before: string, text: string, after: string): boolean {
  const token = before + text + after;
  const isPrefix = /(?:[/._-]|~1)$/.test(text);
  const separator = token.startsWith('/') ? '/' : /\/|^[\d.]+$/.test(token) ? undefined : '.';
  const opens = before === '' || (separator !== undefined && before.endsWith(separator));
  const closes = after === '' || isPrefix || (separator !== undefined && after.startsWith(separator));
  // A key is often called by its name alone. A single word is too likely to be another key's.
  const namesKey = before.endsWith('/') && /^[^/]*-[^/]*$/.test(text);
  return closes && (opens || namesKey);
}

/** Follows `spec.type`, one name at a time, as JMESPath, CEL and JSON pointers may write it. */
function accesses(code: string, [first = '', ...rest]: readonly string[]): Span[] {
  let spans = wordsIn(code, first);
  for (const name of rest) {
    const step = new RegExp(String.raw`${PASSED_OVER}${SELECTOR}${name}(?![\w-])`, 'y');
    const starts = unique(spans.flatMap(({ end }) => [end, ...itemsOfMacro(code, end)]));
    spans = starts.slice(0, MAX_MENTIONS).flatMap((start) => {
      step.lastIndex = start;
      return step.test(code) ? [{ start: step.lastIndex - name.length, end: step.lastIndex }] : [];
    });
  }
  return spans;
}

/** After `ports` in `ports.exists(p, p.protocol == 'UDP')`, the path goes on from each `p`. */
function itemsOfMacro(code: string, from: number): number[] {
  const macro = code.slice(from, from + LONGEST_MACRO);
  const item = new RegExp(String.raw`^${PASSED_OVER}\s*\.\w+\(\s*(\w+)\s*,`).exec(macro)?.[1];
  return item === undefined ? [] : wordsIn(macro, item).map(({ end }) => from + end);
}

function wordsIn(code: string, word: string): Span[] {
  const matches = code.includes(word) ? code.matchAll(new RegExp(String.raw`(?<![\w-])${word}(?![\w-])`, 'g')) : [];
  return Array.from(matches, ({ index }) => ({ start: index, end: index + word.length })).slice(0, MAX_MENTIONS);
}

function nestedKey({ language, keys, code }: Site, names: readonly string[]): Span[] {
  const last = names.at(-1) ?? '';
  if (language !== 'key' || !names.every((name, index) => keys.at(index - names.length) === name)) return [];
  const start = code.lastIndexOf(last);
  return [{ start, end: start + last.length }];
}
