// Gives an input its value: from the object, from what a person has given, from its default, or not at all.
import { isRecord, own } from '../core/values.js';
import { AbsentList, field } from './containers.js';
import { Failure, isLiteral, Open, Part, plain, Pointer, Struct, Unknown, unknownAmong, type Datum } from './data.js';
import { parseBool, parseDuration } from './library/numbers.js';
import type { Run } from './run.js';
import { inputId, type Input, type ValueType } from './terms.js';

/** What is known of the inputs that are not on the object. */
export interface Settings {
  /** As JSON by their ids. `null` is absent. */
  given?: Readonly<Record<string, unknown>>;
  /** The ids of those that are known not to have their defaults, and no more. */
  open?: readonly string[];
}

/** All that is known when a decision is made. */
export interface Situation extends Settings {
  object: Readonly<Record<string, unknown>>;
}

/** A request, or a member of a group: it leads to the object, and nothing else is known of it. */
const ENVELOPE = new Open('request');

const ZEROS: Readonly<Record<ValueType, Datum>> = {
  string: '',
  bool: false,
  int: 0,
  float: 0,
  duration: 0,
  list: null,
  map: null,
  struct: null,
  any: null,
};

/** Where the root of an input stands in an object of a kind, if it does. */
export function placeIn(kind: unknown, { kind: role, root, ordinal }: Input): string[] | undefined {
  if (role !== 'object' || ordinal > 0) return undefined;
  if (root === kind || root === 'Object') return [];
  return typeof kind === 'string' && root === `${kind}Spec` ? ['spec'] : undefined;
}

export class Inputs {
  constructor(
    private readonly run: Run,
    private readonly situation: Situation,
  ) {}

  /** `holder` is what the input is picked from. A default that `isFed` may be replaced by something else. */
  read(input: Input, holder: Datum | undefined, isFed: boolean): Datum {
    const { kind, path, type } = input;
    if (this.isOwnKind(input, holder)) return this.elsewhere(input, isFed);
    const picked = path.findLastIndex((step) => step.endsWith(']')) + 1;
    if (holder !== undefined && holder !== ENVELOPE && !(holder instanceof Open && this.isGiven(input)))
      return this.descend(input, holder, picked);
    const start = placeIn(this.situation.object.kind, input);
    if (path.length === 0 && (start || kind === 'envelope')) {
      const only = start ? this.objectAt(start) : ENVELOPE;
      // An object is judged as the only one of its list or group.
      if (type !== 'map') return type === 'list' ? [only] : only;
    }
    return start && picked === 0 && path.length > 0
      ? this.descend(input, this.objectAt(start), 0)
      : this.elsewhere(input, isFed);
  }

  /** A lookup succeeds. One that gets a single thing reports that it found none as an error. */
  statusOf(lookup: Input, answer: Datum): Datum {
    const isMissing =
      answer instanceof Open
        ? lookup.root.endsWith('.Get') && this.run.equals(answer, null)
        : answer === null && lookup.root.endsWith('.Get');
    return isMissing ? new Failure('NotFound') : null;
  }

  /** The `kind` of a Go struct is not the name of its type: a reference names another kind, and a client may clear it. */
  private isOwnKind({ kind, root, path }: Input, holder: Datum | undefined): boolean {
    const { object } = this.situation;
    const isOnSubject = holder === undefined || (holder instanceof Part && holder.json === object);
    return kind === 'object' && root !== 'Object' && root === object.kind && path[0] === 'kind' && isOnSubject;
  }

  private objectAt(path: readonly string[]): Part {
    return path.reduce((part, step) => this.run.peek(part, step), new Part(this.situation.object, { path: [] }));
  }

  private isGiven(input: Input): boolean {
    return input.path.length > 0 && own(this.situation.given, inputId(input)) !== undefined;
  }

  private elsewhere(input: Input, isFed: boolean): Datum {
    const { given = {}, open = [] } = this.situation;
    const id = inputId(input);
    for (let length = input.path.length; length >= 0; length -= 1) {
      const outer = inputId({ ...input, path: input.path.slice(0, length) });
      const json = own(given, outer);
      if (json !== undefined) return this.descend(input, new Part(json ?? undefined, { id: outer, path: [] }), length);
    }
    // What holds something that is given is there.
    if (Object.entries(given).some(([each, json]) => json !== null && each.startsWith(`${id}.`)))
      return new Struct(new Map(), false);
    const hasDefault = input.kind === 'env' || (input.default !== undefined && input.kind !== 'state');
    if (!hasDefault || isFed || open.includes(id))
      return new Open(input.ordinal > 0 ? `${id}#${input.ordinal + 1}` : id);
    return this.typed(input, new Part(input.default, { id, path: [] }));
  }

  private descend(input: Input, start: Datum, from: number): Datum {
    let held = input.path.length > from ? plain(start) : start;
    for (let length = from; length < input.path.length; length += 1) {
      const step = input.path[length] ?? '';
      if (held instanceof Part && held.json === undefined && input.optionalAt.includes(length)) {
        this.run.note(held, 'value');
        return new Unknown('panic', inputId(input));
      }
      held = held instanceof Part ? this.run.peek(held, step) : this.inside(held, step);
    }
    return held instanceof Part ? this.typed(input, held) : held;
  }

  /** A step by its JSON name into something that is no JSON. */
  private inside(held: Datum, step: string): Datum {
    if (this.run.settled(held) === null) return null;
    if (!(held instanceof Struct)) return held instanceof Open ? field(this.run, held, step) : unknownAmong(held);
    const name = [...held.fields.keys()].find((each) => each.toLowerCase() === step.toLowerCase());
    return name === undefined ? new Unknown('type', step) : field(this.run, held, name);
  }

  private typed(input: Input, part: Part): Datum {
    const { kind, type, path, optionalAt } = input;
    const isOptional = optionalAt.includes(path.length) || kind === 'env';
    if (part.json === undefined && type === 'list') return new AbsentList(undefined, part.place);
    if (part.json === undefined && (type === 'map' || type === 'struct')) return part;
    const found = this.run.take(part);
    if (found === null) return isOptional ? null : ZEROS[type];
    const value = kind === 'object' ? found : fromText(found, type);
    if (!fits(value, type)) return new Unknown('type', inputId(input));
    return isOptional && isLiteral(value) ? new Pointer(value) : value;
  }
}

/** A setting may be spelled as on the command line. */
function fromText(datum: Datum, type: ValueType): Datum | undefined {
  if (type === 'string' && isLiteral(datum)) return String(datum);
  if (typeof datum !== 'string') return datum;
  switch (type) {
    case 'bool':
      return parseBool(datum);
    case 'int':
    case 'float':
      return datum.trim() === '' || Number.isNaN(Number(datum)) ? undefined : Number(datum);
    case 'duration':
      return parseDuration(datum);
    case 'list':
      return datum === '' ? [] : datum.split(',');
    case 'map':
      return new Map(
        datum
          .split(',')
          .filter(Boolean)
          .map((pair) => [pair.replace(/=.*/s, ''), pair.replace(/^[^=]*=?/, '')]),
      );
    case 'string':
    case 'struct':
    case 'any':
      return datum;
  }
}

function fits(datum: Datum | undefined, type: ValueType): datum is Datum {
  const json = datum instanceof Part ? datum.json : datum;
  switch (type) {
    case 'string':
      return typeof json === 'string';
    case 'bool':
      return typeof json === 'boolean';
    case 'int':
    case 'float':
    case 'duration':
      return typeof json === 'number';
    case 'list':
      return Array.isArray(json);
    case 'map':
      return isRecord(json);
    // A time or a quantity is a struct that is written as a scalar.
    case 'struct':
    case 'any':
      return json !== undefined;
  }
}
