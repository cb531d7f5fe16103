// All that a model of a library may ask of the evaluation.
import type { Budget } from '../budget.js';
import type { GuessName } from '../guesses.js';
import type { CallStep, Exit, Expr, Region, Routine } from '../ir/ir.js';
import type { Typing } from '../ir/typing.js';
import type { Usages } from '../ir/usages.js';
import type { Declaration, Site } from '../syntax/file.js';
import type { Selection } from '../types/members.js';
import type { Type, Types } from '../types/types.js';
import type { Collections } from './collections.js';
import type { Alternative, Call, Domain, Write } from './domain.js';
import type { Graph } from './graph.js';
import type { Cell, Frame, Place, Position, Value } from './values.js';

/** Which declarations count: for the constants in their literals, and for their assignments. */
export interface Makers {
  constantsFrom?: (maker: Declaration) => boolean;
  storesFrom?: (maker: Declaration) => boolean;
}

export interface Engine {
  readonly budget: Budget;
  readonly graph: Graph;
  readonly collections: Collections;
  readonly domain: Domain;
  readonly types: Types;
  readonly typing: Typing;
  readonly usages: Usages;
  readonly isInWiring: boolean;
  /** See coarse.ts. */
  readonly isCoarse: boolean;

  value(expr: Expr, frame: Frame): Value;
  /** Whether all the branches of a path are taken. */
  condition(path: Exit['path'], frame: Frame): Value;
  site(code: { at: number }, frame: Frame): Site;
  /** Does work that is not to count as part of the decision's code. */
  aside<T>(work: () => T): T;
  /** Does work that counts as part of the decision's code only if it is kept. */
  tentatively<T>(work: () => T): { value: T; keep(): void };
  /** Whether a guess fits a name. If it does, the decision is reported to have gone by it. */
  guess(guess: GuessName, name: string, site?: Site): boolean;
  /** Stands for code whose meaning is not worked out, so that any edit of it, or of what it names, counts. */
  asWritten(declaration: Declaration): Value;
  /** The same, with all the code of the repository that it may come to run. */
  asWrittenThroughout(declaration: Declaration): Value;

  readonly memory: {
    /** Without a position, it is read once the wiring has run. */
    read(place: Place, position: Position | undefined): Value;
    /** What a pointer points to. */
    behind(pointer: Value, position: Position | undefined): Value;
    /** A value with its pointers and maps replaced by what they hold just now. */
    content(value: Value, position: Position | undefined): Value;
  };
  readonly places: {
    /** A pointer to what `expr` denotes. */
    address(expr: Expr, position: Position): Value;
    placeOf(pointer: Value): Place | undefined;
    /** The cells that a run writes, each with the paths in it. */
    writtenBy(frame: Frame): [Cell, (readonly string[])[]][];
  };
  readonly objects: {
    zero(type: Type, isWiring: boolean): Value;
    map(type: Type, content: Value, born: Position | undefined): Value;
    allocate(type: Type, initial: () => Value, born: Position | undefined): Value;
    /** Without a position, it is read once the wiring has run. */
    field(holder: Value, name: string, position: Position | undefined): Value;
    /** A field as a value holds it, with no regard to assignments. */
    part(holder: Value, name: string): Value;
    /** The dynamic type, where a value carries one. */
    typeOf(value: Value): Type | undefined;
    fieldType(owner: Type, name: string): Type;
    selection(value: Value, name: string): Selection | undefined;
  };
  readonly slices: {
    /** Writes to `slice`, to the variable or field that it was set from, and to the argument that it was given as. */
    changing(slice: Expr, position: Position, value: Write['value']): Write[];
  };
  readonly calls: {
    resolve(step: CallStep, frame: Frame): Alternative[];
    /** Runs a function that is handed to code which is not at hand, with `given` for its parameters. */
    callBack(call: Call, callee: Value, given: (index: number) => Value): Frame[];
    returned(frame: Frame, index: number): Value;
    end(frame: Frame): Position;
  };
  readonly origins: {
    /** A frame for a routine whose caller is not known: its parameters are whatever any caller gives. */
    open(routine: Routine, isWiring: boolean, lexical?: Frame, from?: Position): Frame;
    /** The frames of the wiring in which a region runs. */
    framesOf(region: Region): Frame[];
    global(declaration: Declaration): Cell;
    /** A pointer to any struct of a type: each field is whatever the source ever puts there. */
    instance(type: Type): Value | undefined;
  };
  readonly stores: {
    /** A field of any struct of a type. */
    ofAny(type: Type, name: string, makers?: Makers): Value;
  };
}
