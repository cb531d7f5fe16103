// The places that a JMESPath or CEL expression reads, with the literals that it compares them with. This only chooses
// objects to try, so a miss costs coverage and never a wrong verdict.
import type { Step } from '../decision/data.js';
import { isLabelKey } from '../decision/library/selectors.js';
import { keyMapAt } from '../decision/explore/places.js';
import type { Literal } from '../decision/terms.js';

export interface Tested {
  path: Step[];
  literals: Literal[];
  /** Whether the literals are compared with the value itself, and so tell its type. */
  isDirect: boolean;
}

export type Meaning = Pick<Tested, 'path' | 'isDirect'>;

/** The places that each name stands for. */
export type Names = ReadonlyMap<string, readonly Meaning[]>;

const LONGEST_EXPRESSION = 20_000;
const LITERAL = String.raw`'[^']*'|"[^"]*"|\x60[^\x60]*\x60|\b(?:true|false|\d+)\b`;
const STEP = /\s*(?:\.\??(\w+)\b(?!\()|\."([^"]+)"|\[\??\s*['"]([^'"]+)['"]\s*\]|\[(\d*|\*)\]|\.orValue\(\{\}\))/y;
const FALLBACK = String.raw`(?:\.orValue\((?:${LITERAL})\)|\s*\|\|\s*(?:${LITERAL})\)?)?`;
const COMPARED = new RegExp(String.raw`^${FALLBACK}\s*(?:[=!<>]=|[<>]|in\s|\.(?:startsWith|endsWith|matches)\()`);
const ONLY_FALLBACK = new RegExp(String.raw`^${FALLBACK}[\s}]*$`);
const LEADING = new RegExp(String.raw`(?:(?:${LITERAL})\s*(?:[=!]=|,)|\[[^\][]*\]\s*,)\s*$`);
const END_OF_TEST = /&&|\|\|(?!\s*['"`])|\s[?:]\s|\}\}/;

/** `compared` is what the whole expression is held against, as by the `value` of a condition. */
export function testedIn(text: string, names: Names, compared: readonly Literal[] = []): Tested[] {
  const code = text.slice(0, LONGEST_EXPRESSION);
  const reads = readsIn(code, names);
  return reads.flatMap(({ start, end, name, steps }, index) => {
    const before = code.slice(Math.max(reads[index - 1]?.end ?? 0, start - 500), start);
    const after = code.slice(end, reads[index + 1]?.start);
    const isWhole = reads.length === 1 && /^[\s{]*$/.test(before) && ONLY_FALLBACK.test(after);
    const leading = LEADING.exec(before)?.[0] ?? '';
    const literals = [
      ...literalsIn(after.split(END_OF_TEST)[0] ?? ''),
      ...literalsIn(leading),
      ...(isWhole ? compared : []),
    ];
    const isCompared = isWhole || COMPARED.test(after) || (leading !== '' && /^\s*(?:[)&|]|$)/.test(after));
    return (names.get(name) ?? []).flatMap((root): Tested[] => {
      const path = [...root.path, ...steps];
      if (keyMapAt(path) && path.length === 2) return keysIn(`${before} ${after}`, path, literalsIn(code));
      return [{ path, literals, isDirect: isCompared && root.isDirect }];
    });
  });
}

/** The keys that are sought in a whole map, as by `'tier' in labels`. */
function keysIn(code: string, map: Step[], literals: Literal[]): Tested[] {
  const keys = [...code.matchAll(/'([^']+)'(\s+in\s+$|\s+in\s+\s)?|"([^"]+)"/g)].flatMap(([, single, isIn, double]) => {
    const key = single ?? double ?? '';
    return isLabelKey(key) && (isIn !== undefined || key.includes('/') || code.includes('keys(')) ? key : [];
  });
  const values = literals.filter((literal) => typeof literal === 'string' && !keys.includes(literal));
  return keys.map((key) => ({
    path: [...map, key],
    literals: code.includes('.exists(') ? values : [],
    isDirect: true,
  }));
}

function readsIn(code: string, names: Names): { start: number; end: number; name: string; steps: Step[] }[] {
  const reads = [];
  const start = /'[^']*'|(?<![\w.?"/-])(?:(?:request|variables)\.)?\w+/g;
  for (let match = start.exec(code); match; match = start.exec(code)) {
    const [name] = match;
    if (!names.has(name) || code[start.lastIndex] === '(') continue;
    const steps: Step[] = [];
    STEP.lastIndex = start.lastIndex;
    for (let step = STEP.exec(code); step; step = STEP.exec(code)) {
      const [, bare, quoted, indexed, item] = step;
      const key = bare ?? quoted ?? indexed;
      if (key !== undefined) steps.push(key);
      else if (item !== undefined) steps.push(Number(item) || 0);
      start.lastIndex = STEP.lastIndex;
    }
    reads.push({ start: match.index, end: start.lastIndex, name, steps });
  }
  return reads;
}

function literalsIn(code: string): Literal[] {
  return [...code.matchAll(new RegExp(LITERAL, 'g'))].flatMap(([text]): Literal[] => {
    if (/^['"]/.test(text)) return [text.slice(1, -1)];
    const json = text.replaceAll('`', '');
    return /^(?:true|false|\d+)$/.test(json)
      ? [json === 'true' || (json !== 'false' && Number(json))]
      : json === text
        ? []
        : literalsIn(json);
  });
}
