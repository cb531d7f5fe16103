import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { diffArrays } from 'diff';
import type { FileEdit } from './tree.js';

/** A line without its end, as it reads and as it is stored. */
interface Line {
  text: string;
  stored: string;
  end: string;
}

// Both stop at ASCII only, which decoding never alters, so they cut the text and its bytes at the same places.
const LINE_END = /(\r\n?|\n)/;
const WORD = /[\w\u0080-\uffff]+/g;

/**
 * What to write for an edit. Text does not hold the encoding, the byte order mark or a byte that could not be decoded,
 * so whatever the edit leaves alone is copied from the file, with its own line end.
 */
export function editedBytes({ original, before, after }: FileEdit): Buffer {
  if (original === undefined || before === undefined) return Buffer.from(after);
  const encoding = getBOMEncoding(original);
  if (encoding === 'utf-16le' || encoding === 'utf-16be') {
    const bytes = Buffer.from(`\uFEFF${spliced(before, before, after, (text) => text)}`, 'utf16le');
    return encoding === 'utf-16be' ? bytes.swap16() : bytes;
  }
  // Latin-1 stands for "one character a byte" here.
  const mark = original.subarray(0, encoding ? 3 : 0);
  const stored = original.toString('latin1', mark.length);
  const edited = spliced(stored, before, after, (text) => Buffer.from(text).toString('latin1'));
  return Buffer.concat([mark, Buffer.from(edited, 'latin1')]);
}

function spliced(stored: string, before: string, after: string, encode: (text: string) => string): string {
  const [old, wanted] = [linesOf(before, stored), linesOf(after, after)];
  const kept = new Map<Line | undefined, Line>();
  // How the lines and words that go were stored, for those that come back elsewhere: a comment, or a moved entry.
  const spellings = new Map<string, string>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(old.map(textOf), wanted.map(textOf))) {
    if (added) to += count;
    for (const line of added ? [] : old.slice(from, (from += count))) {
      if (!removed) kept.set(wanted[to++], line);
      else for (const [text, spelling] of spellingsIn(line)) spellings.set(text, spelling);
    }
  }
  const spell = (text: string): string =>
    spellings.get(text) ?? text.replace(WORD, (word) => spellings.get(word) ?? encode(word));
  return wanted
    .map((line) => {
      const same = kept.get(line);
      return (same?.stored ?? spell(line.text)) + (line.end && same?.end ? same.end : line.end);
    })
    .join('');
}

function linesOf(text: string, stored: string): Line[] {
  const storedParts = stored.split(LINE_END);
  return text
    .split(LINE_END)
    .flatMap((part, at, parts) =>
      at % 2 ? [] : { text: part, stored: storedParts[at] ?? '', end: parts[at + 1] ?? '' },
    );
}

function textOf({ text }: Line): string {
  return text;
}

function spellingsIn({ text, stored }: Line): [text: string, stored: string][] {
  const storedWords = stored.match(WORD) ?? [];
  const words = (text.match(WORD) ?? []).map((word, at): [string, string] => [word, storedWords[at] ?? '']);
  return [[text, stored], ...words];
}
