import { itemsOf } from '../containers.js';
import { Results, Unknown, unknownAmong, type Datum } from '../data.js';
import { compareText, concat } from '../scalars.js';
import { scalar, type Models } from './model.js';

const SPACE = /\p{White_Space}/u;
const SEPARATED = ['a,b', 'a, b'];

const byteLength = (text: string): number => new TextEncoder().encode(text).length;
const byteIndex = (text: string, index: number): number => (index < 0 ? -1 : byteLength(text.slice(0, index)));
const trimPrefix = (text: string, prefix: string): string =>
  text.startsWith(prefix) ? text.slice(prefix.length) : text;
const trimSuffix = (text: string, suffix: string): string =>
  text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;

function isRune(code: Datum): code is number {
  return typeof code === 'number' && code >= 0 && (code < 0xd800 || (code > 0xdfff && code <= 0x10ffff));
}

/** Go maps one character to one. Where Unicode gives several, or looks at the neighbours, there is no answer here. */
function cased(text: string, change: (character: string) => string): string | undefined {
  const changed = Array.from(text, change);
  return changed.every((character) => Array.from(character).length === 1) ? changed.join('') : undefined;
}

function trim(text: string, isCut: (character: string) => boolean, side?: 'left' | 'right'): string {
  const characters = Array.from(text);
  const isKept = (character: string): boolean => !isCut(character);
  if (!characters.some(isKept)) return '';
  const start = side === 'right' ? 0 : characters.findIndex(isKept);
  return characters.slice(start, side === 'left' ? undefined : characters.findLastIndex(isKept) + 1).join('');
}

function split(text: string, separator: string, most = -1): string[] | null {
  if (most === 0) return null;
  const all = separator === '' ? Array.from(text) : text.split(separator);
  return most < 0 || all.length <= most ? all : [...all.slice(0, most - 1), all.slice(most - 1).join(separator)];
}

function replace(text: string, from: string, to: string, most = -1): string {
  const pieces = from === '' ? ['', ...Array.from(text), ''] : text.split(from);
  return pieces.reduce((done, piece, index) => done + (most < 0 || index <= most ? to : from) + piece);
}

function cut(text: string, separator: string): Datum {
  const at = text.indexOf(separator);
  return new Results(at < 0 ? [text, '', false] : [text.slice(0, at), text.slice(at + separator.length), true]);
}

function equalFold(a: string, b: string): boolean | undefined {
  return a === b || (/^\p{ASCII}*$/u.test(a + b) ? a.toLowerCase() === b.toLowerCase() : undefined);
}

/** Only paths that need no cleaning. */
function joinPath(parts: readonly Datum[]): Datum | undefined {
  const joined = concat(
    parts
      .filter((part) => part)
      .flatMap((part) => ['/', part])
      .slice(1),
  );
  if (typeof joined !== 'string') return joined;
  return /(?:^|\/)\.\.?(?:\/|$)/.test(joined) ? undefined : joined.replace(/\/+/g, '/').replace(/(?<=.)\/$/, '');
}

export const STRINGS: Models = {
  '[]rune': scalar('s', (text) => Array.from(text, (character) => character.codePointAt(0) ?? 0)),
  'string([]rune)': {
    apply([list = null], run) {
      const runes = itemsOf(run, list);
      if (runes instanceof Unknown) return runes;
      return runes.every(isRune) ? runes.map((rune) => String.fromCodePoint(rune)).join('') : undefined;
    },
  },
  'strings.ToLower': scalar('s', (text) => cased(text, (character) => character.toLowerCase())),
  'strings.ToUpper': scalar('s', (text) => cased(text, (character) => character.toUpperCase())),
  'strings.TrimSpace': scalar('s', (text) => trim(text, (character) => SPACE.test(character)), [' ']),
  'strings.Trim': scalar('ss', (text, set) => trim(text, (character) => set.includes(character))),
  'strings.TrimLeft': scalar('ss', (text, set) => trim(text, (character) => set.includes(character), 'left')),
  'strings.TrimRight': scalar('ss', (text, set) => trim(text, (character) => set.includes(character), 'right')),
  'strings.TrimPrefix': scalar('ss', trimPrefix),
  'strings.TrimSuffix': scalar('ss', trimSuffix),
  'strings.HasPrefix': scalar('ss', (text, prefix) => text.startsWith(prefix)),
  'strings.HasSuffix': scalar('ss', (text, suffix) => text.endsWith(suffix)),
  'strings.Contains': scalar('ss', (text, part) => text.includes(part)),
  'strings.ContainsAny': scalar('ss', (text, set) => Array.from(set).some((character) => text.includes(character))),
  'strings.EqualFold': scalar('ss', equalFold),
  'strings.Compare': scalar('ss', compareText),
  'strings.Index': scalar('ss', (text, part) => byteIndex(text, text.indexOf(part))),
  'strings.LastIndex': scalar('ss', (text, part) => byteIndex(text, text.lastIndexOf(part))),
  'strings.Count': scalar('ss', (text, part) =>
    part === '' ? Array.from(text).length + 1 : text.split(part).length - 1,
  ),
  'strings.Replace': scalar('sssn', replace),
  'strings.ReplaceAll': scalar('sss', replace),
  'strings.Split': scalar('ss', split, SEPARATED),
  'strings.SplitN': scalar('ssn', split, SEPARATED),
  'strings.Fields': scalar('s', (text) => text.split(SPACE).filter(Boolean), ['a b']),
  'strings.Cut': scalar('ss', cut),
  'strings.Join': {
    apply([list = null, separator = null], run) {
      const items = itemsOf(run, list);
      return items instanceof Unknown ? items : concat(items.flatMap((item) => [separator, item]).slice(1));
    },
  },
  'path.Join': { apply: joinPath },
  'path/filepath.Join': { apply: joinPath },
  /** Go's `+`, where the source does not tell whether it joins or adds. */
  '+': {
    apply([a = null, b = null]) {
      if (typeof a === 'string' || typeof b === 'string') return concat([a, b]);
      return typeof (a ?? 0) === 'number' && typeof (b ?? 0) === 'number' ? Number(a) + Number(b) : unknownAmong(a, b);
    },
  },
};
