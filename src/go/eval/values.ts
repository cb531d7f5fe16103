// What evaluation yields: a graph in which `choice` nodes carry control dependence and all else carries data.
import type { Cause } from '../../decision/causes.js';
import type { Operator, ValueType } from '../../decision/terms.js';
import type { CallStep, Expr, ExprOf, Literal, Point, Region, Routine, Variable } from '../ir/ir.js';
import type { Site } from '../syntax/file.js';
import type { Member } from '../types/program.js';
import type { Type } from '../types/types.js';

export interface Item {
  key(): Value;
  value(): Value;
  /** It takes its key out of a map. */
  deletes?: boolean;
  /** It takes the place of an element of a slice. */
  replaces?: boolean;
  /** It stands for all the items of this collection, whose length is not known. Its key is the index of the first. */
  spread?: Value;
  /** What `range` binds for each of those items, where the collection is an iterator. */
  view?: (item: Item) => Item;
}

export interface Entry {
  item: Item;
  /** When the collection holds the item. */
  guard: Value;
}

/** The rounds after the first of a loop whose length is not known. One generic round stands for them all. */
export interface Repetition {
  id: number;
  /** The loop in whose rounds it runs. */
  parent?: Repetition;
  /** Whether the generic round is the last. */
  exit(): Value;
}

export type Op = Operator | 'call' | 'method' | 'field' | 'unknown';

type SourceKind = 'flag' | 'env' | 'gate' | 'lookup' | 'unresolved';

export type Shape =
  /** It has a type only where that type has methods to be found by. */
  | { kind: 'constant'; value: Literal; type?: Type }
  | { kind: 'choice'; when: Value; then: Value; otherwise: Value }
  /** A term of the decision language. `name` is that of a function, a method, a field or a cause. */
  | { kind: 'operation'; op: Op; name: string; args: Value[]; site?: Site }
  /** The number of the generic round. After the loop, that of the round that ended it. */
  | { kind: 'round'; loop: Repetition }
  /** What a place holds at the start of that round. `next` may refer back to this value. */
  | { kind: 'carried'; loop: Repetition; initial(): Value; next(): Value }
  /** No value at all: a path that cannot be taken. */
  | { kind: 'never' }
  /** An error that is not nil. `reason` is what the Kubernetes API would call it. */
  | { kind: 'failure'; reason?: string; causes(): Value[]; wording(): Value }
  /** A name in another module whose value has not been needed so far. */
  | { kind: 'external'; member: Member }
  | {
      kind: 'struct';
      type: Type;
      names(): string[];
      field(name: string): Value;
      /** `wiring` is built outside the decision. A `proxy` stands for such a thing and traces fields on demand. */
      origin: 'decision' | 'wiring' | 'proxy';
    }
  | { kind: 'pointer'; cell: Cell; path: readonly string[]; isNil?: () => Value }
  | { kind: 'map'; cell: Cell }
  /** The content of a slice or map: whatever `base` holds, and then the entries. */
  | { kind: 'list'; keyed: boolean; base?: Value; entries: Entry[]; isNil?: () => Value }
  | { kind: 'function'; routine: Routine; lexical?: Frame; type?: Type; takesReceiver?: boolean }
  | { kind: 'method'; name: string; receiver: Value; type: Type }
  /** Data that the program is given. `via` is what it was picked or decoded from. */
  | {
      kind: 'input';
      /** `carrier` only leads to objects. `state` is a variable of the program that could not be traced further. */
      role: 'object' | 'config' | 'carrier' | 'state';
      root: string;
      /** Tells apart two of one type. */
      ordinal: number;
      path: readonly string[];
      type: Type;
      /** The lengths of `path` at which what holds it is a pointer. */
      pointersAt?: readonly number[];
      via?: Value;
      default?: string;
    }
  | {
      kind: 'source';
      source: SourceKind;
      name: string;
      site: Site;
      valueType?: ValueType;
      default?: string;
      why?: string;
      /** A lookup that is asked of a client itself, not through a function of the source. */
      isDirect?: boolean;
      args: () => Value[];
    };

export type Value = Shape & { id: number };
export type ValueOf<K extends Value['kind']> = Value & { kind: K };

const OPAQUE = ['operation', 'input', 'source', 'external', 'round', 'carried'] as const;

/** Whether nothing is known of a value's insides. */
export function isOpaque(value: Value): value is ValueOf<(typeof OPAQUE)[number]> {
  return OPAQUE.some((kind) => kind === value.kind);
}

export function isOp(value: Value | undefined, ...ops: Op[]): boolean {
  return value?.kind === 'operation' && ops.includes(value.op);
}

export function isUnknown(value: Value | undefined, cause: Cause): boolean {
  return value?.kind === 'operation' && value.op === 'unknown' && value.name === cause;
}

/** The arguments of a value, if it is one of some operations. */
export function argsOf(value: Value | undefined, ...ops: Op[]): Value[] {
  return value?.kind === 'operation' && ops.includes(value.op) ? value.args : [];
}

export function textOf(value: Value | undefined): string | undefined {
  return value?.kind === 'constant' && typeof value.value === 'string' ? value.value : undefined;
}

/** Everything that a value can turn out to be. */
export function leavesOf(value: Value): Value[] {
  const seen = new Set([value]);
  const leaves: Value[] = [];
  for (const each of seen) {
    if (each.kind === 'choice') seen.add(each.then).add(each.otherwise);
    else leaves.push(each);
  }
  return leaves;
}

export function isKeyed(content: Value): boolean {
  return leavesOf(content).some((leaf) => leaf.kind === 'list' && leaf.keyed);
}

export function isFlag(value: Value): boolean {
  return value.kind === 'source' && value.source === 'flag';
}

/** A moment of one run. */
export interface Position {
  frame: Frame;
  point: Point;
}

/** One round of a loop. */
export interface Iteration {
  index: number;
  entry: Entry;
  /** It is run in place of all the rounds that follow `first`, which is run if `entered` holds. */
  generic?: { loop: Repetition; round: Value; first: Frame; entered: Value };
}

/** One run of a function's body or of a loop's body. */
export class Frame {
  readonly values = new Map<Expr, Value>();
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
  readonly iteration: Iteration | undefined;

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
  element?: ExprOf<'index' | 'has'>;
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
