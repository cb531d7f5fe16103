// Names with a `*`, which stand for many: a family of keys in a controller, or a wildcard in a policy.
import { fitsPattern } from './words.js';

/** Fewer would match keys by chance. */
const FEWEST_LETTERS = 4;
/** A test of how a key starts, in CEL or JMESPath. */
const PREFIX_TEST =
  /(?:startsWith\(|starts_with\([^,()]{0,200},)\s*['"`]+((?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,63}\/(?:[\w.-]{0,62}[.-])?)['"`]/g;

/** Whether a name with a `*` stands for another. */
export function covers({ name: family }: { name: string }, name: string): boolean {
  return family.includes('*') && fitsPattern(family, name);
}

export function isKeyPattern(key: string): boolean {
  return key.includes('*') && /^[\w./*-]+$/.test(key) && key.replace(/\W/g, '').length >= FEWEST_LETTERS;
}

/** The prefixes that an expression tests keys for, each as a pattern. */
export function prefixesTestedIn(code: string): string[] {
  return Array.from(code.matchAll(PREFIX_TEST), ([, prefix = '']) => `${prefix}*`);
}
