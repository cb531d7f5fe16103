import { at, Scalar, type Data, type Mapping } from './data.js';

// What the repository cannot tell is written ⟦cluster label env⟧. As text, it survives templates and a second parse.
const UNKNOWN = /⟦([^⟦⟧]*)⟧/g;
const WHOLLY_UNKNOWN = /^⟦([^⟦⟧]*)⟧$/;

/** In a mapping that is only partly known, the key that stands for all the others. */
export const OTHER_KEYS = '⟦⟧';

export function unknownText(what: string): string {
  return `⟦${what.replace(/[^\w ./@$=+()-]+/g, ' ').trim()}⟧`;
}

export function unknown(what: string): Scalar {
  return new Scalar(unknownText(what));
}

export function hasUnknown(text: string): boolean {
  return text.includes('⟦') && text.includes('⟧');
}

export function isUnknown(data: Data | undefined): boolean {
  return data instanceof Scalar && hasUnknown(data.text);
}

export function isWhollyUnknown(data: Data | undefined): boolean {
  return data instanceof Scalar && WHOLLY_UNKNOWN.test(data.text.trim());
}

export function unknownsIn(text: string): string[] {
  return Array.from(text.matchAll(UNKNOWN), ([, what = '']) => what);
}

export function replaceUnknowns(text: string, replacement: (what: string) => string): string {
  return text.replace(UNKNOWN, (_, what: string) => replacement(what));
}

export function splitAtUnknowns(text: string): string[] {
  return text.split(UNKNOWN).filter((_, index) => index % 2 === 0);
}

/** For people: `values/<cluster name>.yaml`. */
export function readable(text: string): string {
  return replaceUnknowns(text, (what) => `<${what}>`);
}

/** One step down. A member of something unknown is unknown too. */
export function member(data: Data | undefined, key: string): Data | undefined {
  const found = at(data, key);
  if (found) return found;
  if (hasUnknown(key)) return unknown(unknownsIn(key).join(' '));
  const rest = data instanceof Map ? data.get(OTHER_KEYS) : data;
  const what = rest instanceof Scalar ? WHOLLY_UNKNOWN.exec(rest.text)?.[1] : undefined;
  return what === undefined ? undefined : unknown(`${what} ${key}`);
}

export function partlyKnown(known: Mapping, others: string): Mapping {
  return new Map([...known, [OTHER_KEYS, unknown(others)]]);
}
