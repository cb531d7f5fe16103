const MAX_REPEATS = 4;

/** The longest text on which a `simplePattern` is quick whatever it holds. */
export const MAX_MATCHED_LENGTH = 100;

/** Go matches in linear time and JavaScript does not, so only expressions that cannot backtrack far are compiled. */
export function simplePattern(pattern: string, flags?: string): RegExp | undefined {
  if (/\)[*+{]|\[:/.test(pattern) || pattern.split(/[*+?{(]/).length > MAX_REPEATS + 1) return undefined;
  try {
    return new RegExp(pattern, flags);
  } catch {
    return undefined;
  }
}
