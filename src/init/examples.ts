// For a function with no small table: its answers as each input of the policies is set in turn, with all else held.
import { isRecord, own, unique, uniqueBy } from '../core/values.js';
import { sketchOf, UNKNOWN_PART } from '../decision/answer.js';
import { smallestObject } from '../decision/explore/objects.js';
import { ANY_KIND, inputTermsOf, kindsOf, withValue } from '../decision/explore/places.js';
import { placeIn, type Settings } from '../decision/inputs.js';
import { closureOf, inputId, termAt, type Input, type Logic, type TermOf, type ValueType } from '../decision/terms.js';
import type { InputSymbol } from '../derive/types.js';

export interface Examples {
  /** What each row's object has besides, and what is taken for the inputs that are not on it. By id. */
  held: Record<string, unknown>;
  /** The first has none of the inputs. In an outcome, "?" stands for what is not known. */
  rows: { sets?: { id: string; value: unknown }; outcomes: string[] }[];
}

/** A place on the object, and what to try there. */
interface Slot {
  id: string;
  path: string[];
  values: unknown[];
}

type Setting = Omit<Slot, 'values'> & { value: unknown };

const TEXT = 'example';
const SAMPLE_TEXTS = [TEXT, 'true', 'false', '192.0.2.1', '1'];
const SAMPLES: Readonly<Partial<Record<ValueType, unknown[]>>> = {
  bool: [true],
  int: [1],
  float: [1],
  list: [[TEXT]],
};
const MOST_VALUES = 3;
const MOST_SLOTS = 4;
const MOST_CONTEXTS = 30;

/** Undefined where no object was found on which those inputs are seen to change the answer. */
export function examplesOf(
  logic: Logic,
  symbols: readonly InputSymbol[],
  isUsed: (id: string) => boolean,
  settings: Settings,
): Examples | undefined {
  const [kind = ANY_KIND] = kindsOf([logic]);
  const terms = uniqueBy(inputTermsOf(logic), ({ input }) => `${inputId(input)} ${input.ordinal}`);
  const slots = symbols.flatMap((symbol) => slotOf(symbol, kind, terms) ?? []);
  const used = slots.filter(({ id }) => isUsed(id)).slice(0, MOST_SLOTS);
  const taken = takenFor(logic, terms, isUsed, settings);
  const given = { ...taken, ...settings.given };
  const sketch = (sets: readonly Setting[]): ReturnType<typeof sketchOf> => {
    const object = sets.reduce<unknown>((json, { path, value }) => put(json, path, value), smallestObject(kind));
    return sketchOf(logic, { ...settings, given, object: isRecord(object) ? object : {} });
  };

  const others = slots.filter(({ id }) => !isUsed(id)).map(({ id, path, values: [value] }) => [{ id, path, value }]);
  for (const context of [[], ...others.slice(0, MOST_CONTEXTS)]) {
    const base = { sets: undefined, ...sketch(context) };
    const rows = used.flatMap(({ id, path, values }) => {
      const seen = new Set([UNKNOWN_PART, ...base.outcomes]);
      const tried = values.map((value) => ({ sets: { id, value }, ...sketch([...context, { id, path, value }]) }));
      const telling = tried.filter(({ sets: { value }, outcomes }) => {
        const { size } = seen;
        // Samples that only come back in the answer all say the same.
        const isSample = typeof value === 'string' && SAMPLE_TEXTS.includes(value);
        for (const each of outcomes) if (!seen.has(each)) seen.add(isSample ? asIfText(each, value) : each);
        return seen.size > size;
      });
      return telling.slice(0, MOST_VALUES);
    });
    if (rows.length === 0) continue;
    const all = [base, ...rows];
    const read = all.flatMap(({ ids }) => ids);
    return {
      held: Object.fromEntries([
        ...context.map(({ id, value }) => [id, value] as const),
        ...Object.entries(taken).filter(([id, value]) => value === TEXT && read.includes(id)),
      ]),
      rows: all.map(({ sets, outcomes }) => ({ sets, outcomes })),
    };
  }
  return undefined;
}

function asIfText(outcome: string, sample: string): string {
  return outcome === sample && !/^(?:true|false)$/.test(sample) ? TEXT : outcome.replaceAll(`"${sample}"`, `"${TEXT}"`);
}

function slotOf(
  { id, kind, name, object, values = [] }: InputSymbol,
  subject: string,
  terms: readonly TermOf<'input'>[],
): Slot | undefined {
  const texts = unique([...values.filter(Boolean), ...SAMPLE_TEXTS]);
  if (kind === 'annotation' || kind === 'label')
    return name.includes('*') || (id.includes('@') && object !== subject)
      ? undefined
      : { id, path: ['metadata', `${kind}s`, name], values: texts };
  const input = terms.find((term) => inputId(term.input) === id && term.input.ordinal === 0)?.input;
  const start = input && placeIn(subject, input);
  const samples = input?.type === 'string' ? texts : input && SAMPLES[input.type];
  return input && start && samples && { id, path: [...start, ...input.path], values: samples };
}

/** A step that ends in `[]` is a list of one item. */
function put(json: unknown, path: readonly string[], value: unknown): unknown {
  const at = path.findIndex((step) => step.endsWith(']'));
  if (at < 0) return withValue(json, path, value);
  const list = [...path.slice(0, at), path[at]?.replace(/\[.*/, '') ?? ''];
  return withValue(json, list, [put(undefined, path.slice(at + 1), value)]);
}

/** Values for what the function is handed besides its object: that of a setting which feeds it, else a sample or none. */
function takenFor(
  logic: Logic,
  terms: readonly TermOf<'input'>[],
  isUsed: (id: string) => boolean,
  { given }: Settings,
): Record<string, unknown> {
  const valueOf = (input: Input): unknown => own(given, inputId(input)) ?? input.default;
  const entries = terms.flatMap(({ input, args }): [string, unknown][] => {
    if (input.path.some((step) => step.endsWith(']'))) return [];
    // The keys of a second object.
    if (input.kind === 'object') return input.ordinal > 0 && input.type === 'map' ? [[inputId(input), null]] : [];
    if (input.kind !== 'config' && input.kind !== 'state') return [];
    const fed = [...closureOf(logic, args)].flatMap((id) => {
      const term = termAt(logic, id);
      if (term.op === 'input') return valueOf(term.input) ?? [];
      // A zero is only a field that one maker leaves out.
      return term.op === 'constant' && term.value ? term.value : [];
    });
    const key = fed.find((each) => typeof each === 'string' && isUsed(`annotation:${each}`));
    const value = key ?? fed[0] ?? input.default ?? null;
    return [[inputId(input), input.type === 'string' && (value ?? '') === '' ? TEXT : value]];
  });
  return Object.fromEntries(entries);
}
