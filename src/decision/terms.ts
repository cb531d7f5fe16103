// The decision language. docs/analysis.md says what each term means, and interpreter.ts is that meaning as code.
import type { Cause } from './causes.js';

export type Literal = string | number | boolean | null;

/** A term, by its place in `Logic.terms`. */
export type TermId = number;

/** `any` is whatever the source does not tell. A duration is a number that is written as `1m30s`. */
export type ValueType = 'string' | 'bool' | 'int' | 'float' | 'duration' | 'list' | 'map' | 'struct' | 'any';

/** A line of the controller's source. */
export interface SourceLine {
  file: string;
  line: number;
}

export type Arithmetic =
  | 'add'
  | 'subtract'
  | 'multiply'
  | 'divide'
  | 'quotient'
  | 'remainder'
  | 'shiftLeft'
  | 'shiftRight'
  | 'bitAnd'
  | 'bitOr'
  | 'bitXor'
  | 'bitClear';

/** What is a function of its arguments and nothing else. */
export type Operator =
  | Arithmetic
  | 'equal'
  | 'less'
  | 'isNil'
  | 'isEmpty'
  | 'concat'
  | 'format'
  | 'length'
  | 'has'
  | 'get'
  | 'slice'
  | 'reversed'
  | 'repeat'
  /** What `range` gives in the round that the second argument counts, and whether there is such a round. */
  | 'key'
  | 'item'
  | 'more'
  | 'address'
  | 'deref'
  /** A further result of a call or a lookup. */
  | 'result'
  /** Its argument, kept from being folded. */
  | 'identity'
  /** The parts of a list or a map: all of another, one more item, one key set, one key deleted, and none. */
  | 'spread'
  | 'append'
  | 'put'
  | 'delete'
  | 'skip';

export type InputKind =
  /** A Kubernetes object, or data that is decoded from one. */
  | 'object'
  /** A request, an event or a group, which only leads to objects. */
  | 'envelope'
  | 'config'
  /** A variable of the running program that could not be traced to anything else. */
  | 'state'
  | 'flag'
  | 'env'
  | 'gate'
  | 'lookup';

/** Something that the controller is given. */
export interface Input {
  kind: InputKind;
  /** The name of a setting or a lookup, or the type that `path` starts from. */
  root: string;
  /** Tells apart two objects of one kind, or two lookups of one name. */
  ordinal: number;
  /** JSON names. One that ends in `]` stands for the element that the term's first argument picks. */
  path: string[];
  type: ValueType;
  /** The lengths of `path` at which it is a pointer, so that absent differs from zero. */
  optionalAt: number[];
  /** As it would be written on the command line. */
  default?: string;
  /** What else tells it from its like: the names that a lookup asks for, or the fields that are decoded. */
  detail?: string;
}

export type Term = { args: TermId[] } & (
  | { op: 'constant'; value: Literal }
  /** Its arguments are what it is picked from or fed by. */
  | { op: 'input'; input: Input }
  | { op: 'if' }
  | { op: Operator }
  /** A function by its full name, or a method of its first argument. */
  | { op: 'call' | 'method'; name: string; at?: SourceLine }
  /** A Go field of something that is no input. */
  | { op: 'field'; name: string }
  /** A field that is left out is zero, or is read by no term. */
  | { op: 'struct'; names: string[] }
  | { op: 'list' | 'map' }
  /** An error that is not nil. `reason` is what the Kubernetes API would call it. */
  | { op: 'error'; reason?: string }
  /** The number of a loop's round. Outside the loop, that of the round that ended it. */
  | { op: 'round'; loop: number }
  /** What a variable holds at the start of that round. */
  | { op: 'carried'; loop: number; slot: number }
  /** Its arguments are all that it is known to depend on. */
  | { op: 'unknown'; cause: Cause; name?: string; why?: string; at?: SourceLine }
);

export type TermOf<Op extends Term['op']> = Term & { op: Op };

/** The rounds of a loop after its first. It counts from 1 until `exit` holds. */
export interface Loop {
  /** The loop in whose rounds it runs. */
  parent?: number;
  exit: TermId;
  slots: { initial: TermId; next: TermId }[];
}

/** All that one function of a controller decides. */
export interface Logic {
  /** The arguments of each stand before it. */
  terms: Term[];
  loops: Loop[];
  /** Its results, the error aside. The first is its answer. */
  results: TermId[];
  answerType?: ValueType;
  /** Whether it fails, if it can. */
  fails?: TermId;
  /** What it writes or does, each with its target. They count as logic, and are no part of the outcome. */
  effects: { target: string; value: TermId }[];
  /** Where several unknown callers each supply several values, which of those go together. */
  pairings?: string[];
}

export function termAt({ terms }: Pick<Logic, 'terms'>, id: TermId | undefined): Term {
  const term = terms[id ?? -1];
  if (!term) throw new Error(`There is no term ${id ?? ''}.`);
  return term;
}

export function loopAt({ loops }: Pick<Logic, 'loops'>, index: number): Loop {
  const loop = loops[index];
  if (!loop) throw new Error(`There is no loop ${index}.`);
  return loop;
}

/** The terms that the outcome is made of. */
export function outcomeOf({ results, fails }: Logic): TermId[] {
  return [...results.slice(0, 1), ...(fails === undefined ? [] : [fails])];
}

export function outputsOf({ results, effects, fails }: Logic): TermId[] {
  return [...results, ...effects.map(({ value }) => value), ...(fails === undefined ? [] : [fails])];
}

/** A loop and those in which it runs, from the inside out. */
export function nestOf(logic: Pick<Logic, 'loops'>, loop: number | undefined): number[] {
  return loop === undefined ? [] : [loop, ...nestOf(logic, loopAt(logic, loop).parent)];
}

/** The nest of the loop whose variable a term is, if it is one. */
export function loopsAround(logic: Pick<Logic, 'loops'>, term: Term): number[] {
  return nestOf(logic, 'loop' in term ? term.loop : undefined);
}

/** For a variable of a loop, the terms that say what it holds. */
export function definitionOf(logic: Pick<Logic, 'loops'>, term: Term): TermId[] {
  const exits = loopsAround(logic, term).map((loop) => loopAt(logic, loop).exit);
  const slot = term.op === 'carried' ? loopAt(logic, term.loop).slots[term.slot] : undefined;
  return slot ? [slot.initial, slot.next, ...exits] : exits;
}

/** Some terms and all that they depend on. */
export function closureOf(logic: Pick<Logic, 'terms' | 'loops'>, roots: readonly TermId[]): Set<TermId> {
  const reached = new Set(roots);
  for (const id of reached) {
    const term = termAt(logic, id);
    for (const part of [...term.args, ...definitionOf(logic, term)]) reached.add(part);
  }
  return reached;
}

/** `Service.spec.type`, or the name of a setting. */
export function inputName({ root, path }: Pick<Input, 'root' | 'path'>): string {
  return [root, ...path].join('.');
}

/** Whether an input is the annotations or the labels of an object, and of which. */
export function keyMapOf({ kind, root, path }: Input): { kind: 'annotation' | 'label'; object: string } | undefined {
  const last = path.at(-1)?.toLowerCase();
  const isMetadata = path.at(-2) === 'metadata' || kind === 'state' || kind === 'envelope';
  if (!isMetadata || (last !== 'annotations' && last !== 'labels')) return undefined;
  const object = kind === 'object' ? inputName({ root, path: path.slice(0, -2) }) : root;
  return { kind: last === 'labels' ? 'label' : 'annotation', object };
}

/** As opposed to a setting or a lookup, which have only a name. */
export function isField({ kind }: Input): boolean {
  return kind === 'object' || kind === 'envelope' || kind === 'config' || kind === 'state';
}

/** The id that the ledger and `--given` know an input by. */
export function inputId(input: Input): string {
  return `${isField(input) ? 'field' : input.kind}:${inputName(input)}`;
}

/** Whether a term is unknown for this cause. */
export function isUnknownFor(term: Term, cause: Cause): boolean {
  return term.op === 'unknown' && term.cause === cause;
}

/** For each term, whether it is the same in every round of every loop. */
export function findLoopFree({ terms }: Logic): boolean[] {
  const isFree: boolean[] = [];
  for (const { op, args } of terms) isFree.push(op !== 'round' && op !== 'carried' && args.every((arg) => isFree[arg]));
  return isFree;
}
