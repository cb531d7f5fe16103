// Lists, maps, strings and structs, whether the program built them, the object holds them or they are open.
import { isRecord } from '../core/values.js';
import { isLiteral, Open, OpenKeyMap, Part, Struct, Unknown, unknownAmong, type Datum } from './data.js';
import type { Run } from './run.js';
import type { Literal } from './terms.js';

const PANIC = new Unknown('panic');
const LONGEST_REPEAT = 10_000;

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

/** An absent part has no JSON to tell a list from a map by. */
export class AbsentList extends Part {}

function isList(part: Part): boolean {
  return Array.isArray(part.json) || part instanceof AbsentList;
}

export function lengthOf(run: Run, datum: Datum): number | Unknown {
  if (datum === null) return 0;
  if (typeof datum === 'string') return bytesOf(datum).length;
  if (Array.isArray(datum)) return datum.length;
  if (datum instanceof Map) return datum.size;
  if (datum instanceof OpenKeyMap) return 1;
  if (!(datum instanceof Part)) return unknownAmong(datum);
  run.note(datum, isList(datum) ? 'length' : 'keys');
  return Object.keys(datum.json ?? {}).length;
}

/** Whether `range` over something has a round with this number. */
export function hasRound(run: Run, datum: Datum, round: number): boolean | Unknown {
  if (typeof datum === 'number') return round < datum;
  if (typeof datum === 'string') return round < Array.from(datum).length;
  if (datum instanceof Open) return !run.equals(round === 0 ? datum : new Open(`${datum.name}[${round}:]`), '');
  const length = lengthOf(run, datum);
  return typeof length === 'number' ? round < length : length;
}

export function keyInRound(run: Run, datum: Datum, round: number): Datum {
  if (typeof datum === 'string') return bytesOf(Array.from(datum).slice(0, round).join('')).length;
  if (datum instanceof Map) return run.keyAt([...datum.keys()], round) ?? PANIC;
  if (datum instanceof Part && isRecord(datum.json)) return run.keyAt(Object.keys(datum.json), round) ?? PANIC;
  if (datum instanceof Open) return new Open(`key of ${datum.name}[${round}]`);
  if (datum instanceof OpenKeyMap) return datum.key;
  return datum instanceof Unknown ? datum : round;
}

export function itemInRound(run: Run, datum: Datum, round: number): Datum {
  if (typeof datum === 'string') return Array.from(datum)[round]?.codePointAt(0) ?? PANIC;
  return get(run, datum, datum instanceof Open ? round : keyInRound(run, datum, round));
}

export function get(run: Run, datum: Datum, key: Datum): Datum {
  if (datum === null) return typeof key === 'number' ? PANIC : null;
  if (datum instanceof Open && key instanceof Open) return new Open(`${datum.name}[${key.name}]`);
  if (!isLiteral(key)) return unknownAmong(datum, key);
  if (datum instanceof Map) return datum.get(keyIn(datum, key)) ?? null;
  if (datum instanceof Open) return new Open(`${datum.name}[${JSON.stringify(key)}]`);
  if (datum instanceof Part && !isList(datum)) return run.take(run.peek(datum, String(key ?? '')));
  const [index, length] = [Number(key), lengthOf(run, datum)];
  if (typeof length !== 'number') return length;
  if (index < 0 || index >= length) return PANIC;
  if (datum instanceof Part) return run.take(run.peek(datum, index));
  return (typeof datum === 'string' ? bytesOf(datum)[index] : Array.isArray(datum) ? datum[index] : undefined) ?? null;
}

export function has(run: Run, datum: Datum, key: Datum): Datum {
  if (datum === null) return false;
  if (!isLiteral(key)) return unknownAmong(datum, key);
  if (datum instanceof Map) return datum.has(keyIn(datum, key));
  if (datum instanceof Open) return !run.equals(new Open(`${datum.name}[${JSON.stringify(key)}]`), null);
  if (!(datum instanceof Part)) return unknownAmong(datum);
  const entry = run.peek(datum, String(key ?? ''));
  run.note(entry, 'value');
  return entry.json !== undefined;
}

/** A zero may be spelled as nil. */
export function keyIn(map: ReadonlyMap<Literal, Datum>, key: Literal): Literal {
  return key || map.has(key) ? key : ([...map.keys()].find((each) => !each) ?? (map.has(null) ? null : key));
}

/** A field by its Go name, which the object spells otherwise. */
export function field(run: Run, datum: Datum, name: string): Datum {
  if (datum instanceof Open) return new Open(`${datum.name}.${name}`);
  if (datum instanceof Struct)
    return datum.fields.get(name)?.() ?? (datum.isWhole || datum.fields.has(name) ? null : new Unknown('limit'));
  if (!(datum instanceof Part) || !isRecord(datum.json)) return unknownAmong(datum);
  const key = Object.keys(datum.json).find((each) => each.toLowerCase() === name.toLowerCase());
  return key === undefined ? new Unknown('type', name) : run.take(run.peek(datum, key));
}

export function slice(run: Run, datum: Datum, start: Datum, end: Datum): Datum {
  const whole = datum instanceof AbsentList ? null : run.unpack(datum);
  const length = lengthOf(run, datum);
  const [from, to] = [start ?? 0, end ?? length];
  if (typeof from !== 'number' || typeof to !== 'number' || typeof length !== 'number')
    return unknownAmong(datum, from, to);
  if (from < 0 || from > to || to > length) return PANIC;
  if (datum instanceof AbsentList) return datum;
  if (typeof whole !== 'string') return Array.isArray(whole) ? whole.slice(from, to) : whole;
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytesOf(whole).slice(from, to));
  // Half a character has no spelling as text.
  return bytesOf(text).length === to - from ? text : new Unknown('type');
}

export function itemsOf(run: Run, datum: Datum): Datum[] | Unknown {
  if (datum instanceof AbsentList) run.note(datum, 'length');
  const items = datum === null || datum instanceof AbsentList ? [] : run.unpack(datum);
  return Array.isArray(items) ? items : unknownAmong(items);
}

export function entriesOf(run: Run, datum: Datum): Map<Literal, Datum> | Unknown {
  const entries = datum === null ? new Map<Literal, Datum>() : run.unpack(datum);
  return entries instanceof Map ? entries : unknownAmong(entries);
}

export function repeat(item: Datum, times: Datum): Datum {
  if (typeof times !== 'number') return unknownAmong(times);
  return times < 0 ? PANIC : times > LONGEST_REPEAT ? new Unknown('limit') : new Array<Datum>(times).fill(item);
}
