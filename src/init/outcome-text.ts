// Sketched outcomes, cut down to what is known and tells them apart.
import { isRecord, unique } from '../core/values.js';
import { UNKNOWN_OUTCOME, UNKNOWN_PART } from '../decision/answer.js';
import { either, outcomeText } from '../decision/explore/conditions.js';

/** One text for each list of possible outcomes. */
export function outcomeTexts(rows: readonly (readonly string[])[]): string[] {
  const merged = rows.map((outcomes) => {
    const [first, ...rest] = outcomes.flatMap((each) => (isCompound(each) ? [JSON.parse(each) as unknown] : []));
    return first === undefined ? undefined : rest.reduce(common, first);
  });
  const [first, ...others] = merged.filter(isRecord);
  const alike = Object.keys(first ?? {}).filter(
    (name) => others.length > 0 && others.every((each) => isEqual(each[name], first?.[name])),
  );
  return rows.map((outcomes, index) => {
    const plain = outcomes.filter((each) => !isCompound(each));
    return either([
      ...(merged[index] === undefined ? [] : [textOf(merged[index], alike)]),
      ...plain.map((each) => (each === UNKNOWN_PART ? UNKNOWN_OUTCOME : outcomeText(each))),
    ]);
  });
}

function isCompound(outcome: string): boolean {
  try {
    return /^[[{]/.test(outcome) && JSON.parse(outcome) !== undefined;
  } catch {
    return false;
  }
}

function isEqual(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** What two possible answers agree on. */
function common(a: unknown, b: unknown): unknown {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length) return a.map((item, at) => common(item, b[at]));
  if (!isRecord(a) || !isRecord(b)) return isEqual(a, b) ? a : UNKNOWN_PART;
  return Object.fromEntries(unique([a, b].flatMap(Object.keys)).map((name) => [name, common(a[name], b[name])]));
}

/** A field that is zero is left out, as Go would. "…" stands for those that are unknown or `hidden`. */
function textOf(json: unknown, hidden: readonly string[] = []): string {
  if (Array.isArray(json)) return `[${json.map((item) => textOf(item)).join(', ')}]`;
  if (!isRecord(json)) return json === UNKNOWN_PART ? UNKNOWN_PART : JSON.stringify(json);
  const fields = Object.entries(json).map(([name, value]) => ({ name, text: textOf(value) }));
  const set = fields.filter(({ text }) => text !== '[]' && text !== '{}');
  const shown = set.filter(({ name, text }) => !hidden.includes(name) && text !== UNKNOWN_PART && text !== '{…}');
  return `{${[...shown.map(({ name, text }) => `${name}: ${text}`), ...(shown.length < set.length ? ['…'] : [])].join(', ')}}`;
}
