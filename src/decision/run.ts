import { isRecord } from '../core/values.js';
import { isLiteral, Open, Part, type Datum, type Place, type Step, type Unknown } from './data.js';
import { visitedAt } from './map-order.js';
import type { Literal } from './terms.js';

/** A look at the object or at a given input. */
export interface Read extends Place {
  /** `value` is a scalar or whether something is there at all, `length` is that of a list, and `keys` all of a map's. */
  of: 'value' | 'length' | 'keys';
  /** Undefined where it is absent. */
  found: unknown;
}

/** What a run takes an open input to be. The empty string also stands for an empty list or map. */
export interface Assumption {
  input: string;
  equals: Literal;
  holds: boolean;
}

/** A point at which a run could have gone either way. */
export type Fork = { assumption: Assumption } | { unknown: Unknown };

const MOST_FORKS = 64;

export class TooManyForks extends Error {}

/** The state of one pass through a decision: what it has looked at, and which way it went where nothing told it. */
export class Run {
  readonly reads: Read[] = [];
  readonly forks: Fork[] = [];
  /** Whatever makes the outcome doubtful, however the run goes. */
  readonly doubts: Unknown[] = [];
  /** The size of the largest map that it has gone through. */
  widestMap = 0;

  /** It follows `ways` at its first forks, and then takes each test to hold. `order` picks an order for maps. */
  constructor(
    readonly ways: readonly boolean[],
    private readonly order: number,
  ) {}

  get assumptions(): Assumption[] {
    return this.forks.flatMap((fork) => ('assumption' in fork ? [fork.assumption] : []));
  }

  guess(unknown: Unknown): boolean {
    return this.fork(() => ({ unknown }));
  }

  equals({ name }: Open, literal: Literal): boolean {
    const known = this.assumptions.filter(({ input }) => input === name);
    const same = known.find(({ equals }) => equals === literal);
    if (same) return same.holds;
    const bound = known.find(({ holds }) => holds)?.equals;
    if (bound === null) return !literal;
    if (bound !== undefined && (bound !== '' || literal !== null)) return false;
    if (literal === null && known.some(({ equals }) => equals === '') && bound === undefined) return false;
    return this.fork((holds) => ({ assumption: { input: name, equals: literal, holds } }));
  }

  /** An open input is its literal once a test has said so. */
  settled(datum: Datum): Datum {
    if (!(datum instanceof Open)) return datum;
    const bound = this.assumptions.find(({ input, holds }) => holds && input === datum.name);
    return bound ? bound.equals : datum;
  }

  /** What stands one step inside a part, with no record of it. */
  peek({ json, place }: Part, step: Step): Part {
    const inner =
      Array.isArray(json) || (isRecord(json) && Object.hasOwn(json, step))
        ? (json as Record<Step, unknown>)[step]
        : undefined;
    return new Part(inner ?? undefined, { id: place.id, path: [...place.path, step] });
  }

  note({ json, place }: Part, of: Read['of']): void {
    this.reads.push({ id: place.id, path: place.path, of, found: json });
  }

  /** A scalar is read. Anything larger stays a part, until something inside it is. */
  take(part: Part): Datum {
    if (part.json !== undefined && !isLiteral(part.json)) return part;
    this.note(part, 'value');
    return part.json ?? null;
  }

  /** A list or a map with all its items, and anything else as it is. */
  unpack(datum: Datum): Datum {
    if (!(datum instanceof Part)) return datum;
    const { json } = datum;
    this.note(datum, Array.isArray(json) ? 'length' : 'keys');
    if (Array.isArray(json)) return json.map((_, index) => this.take(this.peek(datum, index)));
    return new Map(Object.keys(json ?? {}).map((key) => [key, this.take(this.peek(datum, key))]));
  }

  keyAt<T>(keys: readonly T[], round: number): T | undefined {
    const { length } = keys;
    this.widestMap = Math.max(this.widestMap, length);
    return round < length ? keys[visitedAt(round, length, this.order)] : undefined;
  }

  private fork(describe: (way: boolean) => Fork): boolean {
    if (this.forks.length >= MOST_FORKS) throw new TooManyForks();
    const way = this.ways[this.forks.length] ?? true;
    this.forks.push(describe(way));
    return way;
  }
}
