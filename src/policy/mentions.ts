import { covers, isKeyPattern, prefixesTestedIn } from '../core/key-patterns.js';
import { uniqueBy } from '../core/values.js';
import { fieldFinder, MAX_MENTIONS } from './field-paths.js';
import { isInScope, isJmesPath, metadataKeyAt, type Site, type Span } from './sites.js';

const TOKEN_CHARACTER = /[\w./~-]/;
/** The longest key that Kubernetes allows: a prefix of 253, a slash and a name of 63. */
const LONGEST_TOKEN = 317;

/** Finds whole-token mentions of a key, a value or a field path in the `sites` of one policy. */
export function mentionFinder(text: string, sites: readonly Site[]): (site: Site) => Span[] {
  const fieldsIn = fieldFinder(text, sites);
  // A JSON pointer writes the slash in a key as `~1`.
  const spellings = [...new Set([text, text.replaceAll('/', '~1')])];
  const namesakes = sites.flatMap(({ defines }) => (defines?.reference === text ? defines : []));
  const namesVariable = (site: Site, { start }: Span): boolean =>
    site.language === 'cel'
      ? !text.includes('.') && site.code.endsWith('variables.', start)
      : !/['"`.]/.test(site.code.charAt(start - 1)) &&
        isJmesPath(site, start) &&
        namesakes.some((variable) => isInScope(variable, site));
  return (site) => {
    const words = text === '' ? emptyStrings(site.code) : spellings.flatMap((each) => tokens(site.code, each));
    const spans = [...words.filter((span) => !namesVariable(site, span)), ...fieldsIn(site), ...patterns(site, text)];
    return uniqueBy(spans, ({ end }) => end)
      .sort((a, b) => a.end - b.end)
      .slice(0, MAX_MENTIONS);
  };
}

/** A wildcard that a key fits, or the test of a prefix that `key` is the pattern for. A patch expands no wildcard. */
function patterns(site: Site, key: string): Span[] {
  if (key.endsWith('*') && prefixesTestedIn(site.code).includes(key)) return tokens(site.code, key.slice(0, -1));
  const name = metadataKeyAt(site) ?? '';
  const fits = key.includes('/') && !site.output && isKeyPattern(name) && covers({ name }, key);
  return fits ? tokens(site.code, name) : [];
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
