// The values that are worth trying at each place.
import { groupBy, isRecord, own, remembered, unique, valueAt } from '../../core/values.js';
import { isLiteral, type Place } from '../data.js';
import type { Situation } from '../inputs.js';
import { isLabelKey } from '../library/selectors.js';
import type { Read } from '../run.js';
import type { Literal, Logic, ValueType } from '../terms.js';
import { EVERY, KEYS } from './flows.js';
import { completed, enumAt, grownValueAt, isAllowedAt, itemOf, smallestObject } from './objects.js';
import { ANY_KIND, idOf, keyMapAt, keyOf, withValue } from './places.js';
import { Uses, type Use } from './uses.js';

/** A text that no controller compares anything with, and likewise a key. */
export const FRESH = 'other';
const FRESH_KEY = 'example.com/other';
const TIME = '2024-01-01T00:00:00Z';
const LENGTHS = [0, 1, 2];
const LONGEST_LIST = 8;
const LONGEST_TEXT = 300;

/** A place that is varied. `null` stands for absent, or for a setting's default. */
export interface Variable {
  place: Place;
  id: string;
  /** The values of a `list` are its lengths, and that of a `struct` is `true` where it is there. */
  sort: 'scalar' | 'list' | 'struct';
  /** The values, in groups that the decision cannot tell apart. The very first is the one that it starts with. */
  classes: Literal[][];
  /** `all` lists every value, `rest` lets the fresh one stand for all others, and `samples` does neither. */
  covers: 'all' | 'rest' | 'samples';
  fresh?: string;
  /** Whether the answer may be its very value, and what that value is compared with. */
  isReturned?: boolean;
  compared?: Literal[];
}

export interface Choice {
  variable: Variable;
  value: Literal;
}

/** Whether it is the name or the namespace that every example starts with, which is not worth a mention. */
export function isUsual({ variable: { place, classes }, value }: Choice): boolean {
  return place.path[0] === 'metadata' && place.path.length === 2 && value === classes[0]?.[0];
}

export interface DomainOptions {
  /** Whether the flags, gates and variables that are read are varied too. */
  variesSettings?: boolean;
  /** Whether each value gets a class of its own, for a reader other than the controller. */
  triesEveryValue?: boolean;
  /** Further texts to try, by the id of the place. */
  texts?: (id: string) => readonly string[];
}

export class Domains {
  private readonly uses: Uses;
  private readonly kind: string;
  private readonly byRead = new Map<string, Variable[]>();
  private readonly byPlace = new Map<string, Variable>();
  private returned = 0;

  /** `start` is what is varied. A place on its object that is `given` by its id is held at that value. */
  constructor(
    logics: readonly Logic[],
    private readonly start: Situation,
    private readonly options: DomainOptions = {},
  ) {
    this.uses = new Uses(logics, start);
    this.kind = String(start.object.kind);
  }

  /** What can change the result of a read. */
  variablesOf({ id, path, of }: Read): Variable[] {
    const place = { id, path };
    if (id !== undefined && !(this.options.variesSettings && path.length === 0 && /^(flag|gate|env):/.test(id)))
      return [];
    if (id === undefined && (path.length === 0 || (path[0] === 'kind' && this.kind !== ANY_KIND))) return [];
    return remembered(this.byRead, `${of} ${keyOf(place)}`, () => {
      const type = id === undefined ? this.typeAt(place, of) : 'string';
      // The API server keeps no empty map, so all that there is to a map is its keys.
      if (type !== 'map') return [this.variable(place, type)];
      return this.keysAt(place).flatMap((key) =>
        this.variablesOf({ path: [...path, key], of: 'value', found: undefined }),
      );
    });
  }

  /** The start, with the choices made. What holds a place must come before it. */
  situationOf(choices: readonly Choice[]): Situation {
    let object: unknown = this.start.object;
    const given = new Map(Object.entries(this.start.given ?? {}));
    for (const { variable, value } of choices) {
      const { id, path } = variable.place;
      if (id === undefined) object = withValue(object, path, this.jsonOf(variable, value, valueAt(object, ...path)));
      else if (value !== null) given.set(id, value);
    }
    return { ...this.start, object: completed(isRecord(object) ? object : {}), given: Object.fromEntries(given) };
  }

  private jsonOf({ sort, place }: Variable, value: Literal, present: unknown): unknown {
    if (value === null || (sort === 'list' && value === 0)) return undefined;
    if (sort !== 'list') return sort === 'struct' ? (present ?? {}) : value;
    return Array.from({ length: Number(value) }, (_, index) => {
      const item = { path: [...place.path, index] };
      const type = this.typeAt(item, 'value');
      if (type === 'struct' || type === 'map' || type === 'list')
        return itemOf(present, index) ?? (type === 'list' ? [] : {});
      return this.variable(item, type).classes[0]?.[0];
    });
  }

  private typeAt(place: Place, of: Read['of']): ValueType {
    const keyMap = keyMapAt(place.path);
    if (keyMap) return place.path.length === 2 ? 'map' : 'string';
    if (of !== 'value') return of === 'length' ? 'list' : 'map';
    const uses = this.uses.at(place);
    const declared = uses.find((use) => use.type)?.type;
    if (declared && declared !== 'struct') return declared;
    const present = grownValueAt(this.start.object, place.path);
    if (Array.isArray(present)) return 'list';
    if (isRecord(present) || this.uses.below(place).length > 0) return 'struct';
    // A time is a struct that is written as text.
    if (declared) return uses.some(({ suggested }) => suggested.size > 0) ? 'string' : 'struct';
    const example = present ?? uses.flatMap(({ compared }) => [...compared]).find((literal) => literal !== null);
    return typeof example === 'boolean' ? 'bool' : typeof example === 'number' ? 'int' : 'string';
  }

  private keysAt(place: Place): string[] {
    const named = this.uses.below(place).map((use) => use.place.path[place.path.length]);
    const tested = textsOf(this.uses.at({ path: [...place.path, KEYS] }), FRESH);
    const present = grownValueAt(this.start.object, place.path);
    const keys = unique([...Object.keys(isRecord(present) ? present : {}), ...named, ...tested, FRESH_KEY]);
    return keys
      .filter((key) => typeof key === 'string')
      .filter((key) => key !== EVERY && key !== KEYS && (keyMapAt(place.path) ? isLabelKey(key) : key !== ''));
  }

  private variable(place: Place, type: ValueType): Variable {
    return remembered(this.byPlace, keyOf(place), () => {
      const id = idOf(this.kind, place);
      const present = place.id === undefined ? grownValueAt(this.start.object, place.path) : own(this.start.given, id);
      const isRequired =
        place.id !== undefined ||
        typeof place.path.at(-1) === 'number' ||
        grownValueAt(smallestObject(this.kind), place.path) !== undefined;
      const variable = { place, id, ...this.valuesOf(place, id, type, present, isRequired) };
      const heldAs = [id, id.replace(/\[\d+\]/g, '[]')].find((each) => Object.hasOwn(this.start.given ?? {}, each));
      const held = place.id === undefined ? own(this.start.given, heldAs ?? id) : undefined;
      return isLiteral(held) ? { ...variable, classes: [[held]], covers: 'all' } : variable;
    });
  }

  private valuesOf(place: Place, id: string, type: ValueType, present: unknown, isRequired: boolean): Values {
    if (type === 'struct') {
      const values = isRequired ? [true] : present === undefined ? [null, true] : [true, null];
      const isWhole = this.uses.at(place).some(({ isOpaque, isPassed }) => isOpaque ?? isPassed);
      return { sort: 'struct', classes: values.map((value) => [value]), covers: isWhole ? 'samples' : 'all' };
    }
    if (type !== 'list') return this.scalars(place, id, type, present, isRequired);
    const limits = numbersOf(this.uses.at(place)).filter(
      (each) => Number.isInteger(each) && each > 0 && each <= LONGEST_LIST,
    );
    const others = [...LENGTHS, ...limits].filter((length) => length > 0 || !isRequired).sort((a, b) => a - b);
    const lengths = unique([Array.isArray(present) ? present.length : 0, ...others]);
    return { sort: 'list', classes: lengths.map((length) => [length]), covers: 'samples' };
  }

  private scalars(place: Place, id: string, given: ValueType, present: unknown, isRequired: boolean): Values {
    const uses = [...this.uses.at(place), ...this.uses.around(place)];
    const isSetting = place.id !== undefined;
    const type = isSetting ? (uses.find((use) => use.type)?.type ?? 'string') : given;
    const isText = !['bool', 'int', 'float', 'duration'].includes(type);
    const isReturned = isText && uses.some((use) => use.isReturned);
    // Its own text, so that an answer tells which input it came from.
    const fresh = isReturned ? `${FRESH}-${(this.returned += 1)}` : FRESH;
    const listed = type === 'bool' ? [true, false] : isSetting ? undefined : enumAt(this.kind, place.path);
    const isTime =
      !isSetting &&
      (uses.some((use) => use.type === 'struct') || /(?:Timestamp|Time)$/.test(id)) &&
      !keyMapAt(place.path);
    const tried: readonly Literal[] =
      listed ??
      (isTime ? [TIME] : undefined) ??
      (isText ? textsToTry(uses, fresh, this.options.texts?.(id) ?? []) : [...numbersOf(uses), 1, 0]);
    const first = isLiteral(present) ? [present] : isSetting ? [null] : [];
    const values = unique([
      ...first,
      ...(isRequired ? [] : [null]),
      ...tried.filter((each) => isAllowedAt(place.path, each)),
    ]);
    const isOpaque = uses.some((use) => use.isOpaque ?? use.isMeasured) || this.uses.around(place).length > 0;
    const isSampled = isOpaque || uses.some((use) => use.isSampled);
    const isEachApart = isOpaque || isSetting || !isText || this.options.triesEveryValue;
    const isZeroAbsent =
      !isSetting && !this.options.triesEveryValue && uses.length > 0 && uses.every((use) => use.isZeroAbsent);
    const signatureOf = (value: Literal): unknown => {
      if (value === null || (!value && isZeroAbsent)) return null;
      if (isEachApart || !value || uses.some(({ compared }) => compared.has(value))) return JSON.stringify(value);
      return JSON.stringify(uses.flatMap(({ calls }) => calls.map((call) => call(value) ?? value)));
    };
    const classes = [...groupBy(values, signatureOf).values()];
    const covers = listed ? 'all' : isSampled || !(isText || isTime) ? 'samples' : 'rest';
    const compared = uses.flatMap((use) => [...use.compared]);
    return { sort: 'scalar', classes, covers, fresh: isTime ? TIME : fresh, isReturned, compared };
  }
}

type Values = Omit<Variable, 'place' | 'id'>;

/** Each number that is compared with, and its neighbours. */
function numbersOf(uses: readonly Use[]): number[] {
  return uses
    .flatMap(({ compared, suggested }) => [...compared, ...suggested])
    .filter((literal) => typeof literal === 'number')
    .filter(Number.isFinite)
    .flatMap((number) => [number, number - 1, number + 1]);
}

function textsOf(uses: readonly Use[], fresh: string): string[] {
  const literals = uses.flatMap(({ compared, suggested }) => [...compared, ...suggested]);
  const texts = literals.filter((literal) => typeof literal === 'string');
  const parts = uses.flatMap((use) => [...use.parts]).filter(Boolean);
  const around = (part: string): string[] => [part, part + fresh, fresh + part];
  // What is left once a prefix is cut or a list is split may be what is compared.
  const compounds = parts
    .slice(0, 2)
    .flatMap((part) => texts.slice(0, 4).flatMap((text) => [part + text, fresh + part + text]));
  return unique([...texts, ...parts.flatMap(around), ...compounds]);
}

function textsToTry(uses: readonly Use[], fresh: string, further: readonly string[]): string[] {
  const texts = [...textsOf(uses, fresh), ...further].filter(Boolean);
  const numbers = numbersOf(uses);
  const isMeasured = uses.some((use) => use.isMeasured);
  const ofLength = numbers.filter((length) => isMeasured && length > 0 && length <= LONGEST_TEXT);
  const words = uses.flatMap(({ compared, suggested, calls }) => [...compared, ...(calls.length > 0 ? suggested : [])]);
  const nearMisses = [...words, ...uses.flatMap(({ parts }) => [...parts])]
    .filter((word) => typeof word === 'string')
    .filter((word) => /^[a-z]{2}/i.test(word))
    .flatMap((word) => [word === word.toUpperCase() ? word.toLowerCase() : word.toUpperCase(), ` ${word}`]);
  const spelled = isMeasured ? ofLength.map((length) => 'x'.repeat(length)) : numbers.map(String);
  return [...texts, ...spelled, fresh, '', ...nearMisses, '*'];
}
