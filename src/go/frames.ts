import type { CallStep, Point, Region, Routine, Term, TermOf, Variable } from './ir.js';
import type { Type } from './types.js';
import type { Entry, Value } from './values.js';

/** A moment of one run. */
export interface Position {
  frame: Frame;
  point: Point;
}

/** One run of a function's body or of a loop's body. */
export class Frame {
  readonly values = new Map<Term, Value>();
  readonly cells = new Map<Variable, Cell>();
  readonly root: Frame;
  readonly depth: number;
  /** The function, called by the root, that it runs under. */
  readonly branch: Routine | undefined;
  /** Whether it is part of the wiring: code that runs before the decision and supplies its values. */
  readonly isWiring: boolean;
  /** The frame whose variables it sees. */
  readonly lexical: Frame | undefined;
  /** Where it was started from. */
  readonly from: Position | undefined;
  readonly argument: ((index: number) => Value) | undefined;
  readonly call: CallStep | undefined;
  /** The round that `standsForRest` is run in place of all the later ones. */
  readonly iteration: { index: number; entry: Entry; standsForRest: boolean } | undefined;

  constructor(
    readonly region: Region,
    parts: Partial<Pick<Frame, 'isWiring' | 'lexical' | 'from' | 'argument' | 'call' | 'iteration'>>,
  ) {
    ({
      lexical: this.lexical,
      from: this.from,
      argument: this.argument,
      call: this.call,
      iteration: this.iteration,
    } = parts);
    this.root = parts.from?.frame.root ?? this;
    this.depth = (parts.from?.frame.depth ?? 0) + (parts.call ? 1 : 0);
    this.branch = parts.from?.frame.branch ?? (parts.call && region.routine);
    this.isWiring = parts.isWiring ?? parts.from?.frame.isWiring ?? false;
  }

  get routine(): Routine {
    return this.region.routine;
  }

  /** The frame that holds a variable. */
  owner(variable: Variable): Frame {
    return this.region === variable.declaredAt.block.region || !this.lexical ? this : this.lexical.owner(variable);
  }
}

/** Storage: a variable, an allocation, or something given whose parts can be assigned. */
export interface Cell {
  type(): Type;
  initial(): Value;
  /** Absent for what exists before any frame runs. */
  born?: Position;
  variable?: Variable;
  /** The opaque value whose parts it holds. */
  opaque?: Value;
  /** The element of a slice that it is a copy of, which changes with it. */
  element?: TermOf<'index' | 'has'>;
}

export interface Place {
  cell: Cell;
  path: readonly string[];
  /** What reading it gives if nothing has written it, in place of its initial value. */
  untouched?: Value;
}

/** A position, and those that its frame was started from. */
export function lineage(position: Position | undefined): Position[] {
  const positions: Position[] = [];
  for (let each = position; each; each = each.frame.from) positions.push(each);
  return positions;
}

/** A table with a row for each pair of objects. */
export class PairMap<A extends object, B, V> {
  private readonly rows = new Map<A, Map<B, V>>();

  row(first: A): Map<B, V> {
    let row = this.rows.get(first);
    if (!row) this.rows.set(first, (row = new Map<B, V>()));
    return row;
  }

  /** While `compute` runs, whatever asks for the same pair gets `meanwhile`. */
  get(first: A, second: B, compute: () => V, meanwhile: V): V {
    return remember(this.row(first), second, compute, meanwhile);
  }
}

export function remember<K, V>(known: Map<K, V>, key: K, compute: () => V, meanwhile: V): V {
  const found = known.get(key);
  if (found !== undefined) return found;
  known.set(key, meanwhile);
  try {
    const value = compute();
    known.set(key, value);
    return value;
  } catch (error) {
    known.delete(key);
    throw error;
  }
}
