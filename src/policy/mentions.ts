import type { Site } from './sites.js';

/** Where in a site's text something is mentioned. For a field path: its last name. */
export interface Span {
  start: number;
  end: number;
}

const TOKEN_CHARACTER = /[\w./~-]/;
/** The longest key that Kubernetes allows: a prefix of 253, a slash and a name of 63. */
const LONGEST_TOKEN = 317;
const FIELD_PATH = /^[A-Za-z_]\w*(?:\[[^\]]*\])?(?:\.[A-Za-z_]\w*(?:\[[^\]]*\])?)+$/;

/** Finds whole-token mentions of a key, a value or a field path. */
export function mentionFinder(text: string): (site: Site) => Span[] {
  const names = FIELD_PATH.test(text) ? text.replace(/\[[^\]]*\]/g, '').split('.') : undefined;
  const access = names && accessPattern(names);
  // A JSON pointer writes the slash in a key as `~1`.
  const spellings = new Set([text, text.replaceAll('/', '~1')]);
  return (site) => {
    const spans = [
      ...(text === '' ? emptyStrings(site.code) : [...spellings].flatMap((each) => tokens(site.code, each))),
      ...(access ? accesses(site.code, access) : []),
      ...(names ? nestedKey(site, names) : []),
    ];
    return [...new Map(spans.map((span) => [span.end, span])).values()].sort((a, b) => a.end - b.end);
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
  for (let start = code.indexOf(text); start >= 0; start = code.indexOf(text, start + 1)) {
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

/** `spec.type` as JMESPath, CEL and JSON pointers may write it. Each way to take a step captures the name. */
function accessPattern([first = '', ...rest]: readonly string[]): RegExp {
  const passedOver = String.raw`(?:['"]\]|"|\[[^\][]{0,200}\]|\.orValue\([^()]{0,200}\)|/(?:\d+|-)){0,6}`;
  const steps = rest.map((name, index) => {
    const macro = String.raw`(?:\s*\.\w+\(\s*(?<item${index}>\w+)\s*,[^]{0,2000}?\b\k<item${index}>)?`;
    const selector = String.raw`(?:\s*\.\s*\??"?|\[\??\s*['"]?|/)`;
    return String.raw`${passedOver}${macro}${selector}(${name})(?![\w-])`;
  });
  return new RegExp(String.raw`(?<![\w-])${first}${steps.join('')}`, 'g');
}

function accesses(code: string, access: RegExp): Span[] {
  return Array.from(code.matchAll(access), (match) => {
    const end = match.index + match[0].length;
    return { start: end - (match.at(-1)?.length ?? 0), end };
  });
}

function nestedKey({ language, keys, code }: Site, names: readonly string[]): Span[] {
  const last = names.at(-1) ?? '';
  if (language !== 'key' || !names.every((name, index) => keys.at(index - names.length) === name)) return [];
  const start = code.lastIndexOf(last);
  return [{ start, end: start + last.length }];
}
