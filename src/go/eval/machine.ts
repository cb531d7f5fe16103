// The parts of the evaluation call each other in every direction. Each knows the others by this contract alone.
import type { CallStep, Expr, ExprOf, LoopStep, Routine, SetStep, Step, Variable } from '../ir/ir.js';
import type { Declaration } from '../syntax/file.js';
import type { Selection } from '../types/members.js';
import type { Type } from '../types/types.js';
import type { Outcome, Write } from './domain.js';
import type { Engine } from './engine.js';
import type { Cell, Frame, Place, Position, Value } from './values.js';

/** The paths that are assigned in each cell. */
export type Footprint = ReadonlyMap<Cell, (readonly string[])[]>;

/** A step, and the paths that it assigns in some cell. */
export interface Writer {
  step: Step;
  paths: (readonly string[])[];
}

export interface Machine extends Engine {
  test(condition: Expr, frame: Frame): Value;
  readonly memory: Engine['memory'] & {
    variable(variable: Variable, position: Position): Value;
    cell(variable: Variable, from: Frame): Cell;
    cellOf(value: Value): Cell;
    isPlain(variable: Variable): boolean;
    isBornIn(cell: Cell, step: Step, frame: Frame): boolean;
    written(step: Step, frame: Frame, place: Place): (readonly string[])[];
    own(place: Place, position: Position): Value;
    noteWritten(cell: Cell): void;
    amended(place: Place, position: Position, before: () => Value, assigned: readonly string[]): Value;
    overwrites(step: Step, frame: Frame, place: Place): boolean;
    after(step: Step, frame: Frame, place: Place): Value;
  };
  readonly places: Engine['places'] & {
    holder(expr: Expr, position: Position): Value;
    assignment(step: SetStep, frame: Frame): Write[];
    footprint(step: Step, frame: Frame, place: Place): Footprint;
  };
  readonly objects: Engine['objects'] & {
    owner(expr: ExprOf<'select'>, position: Position): Value;
    embedded(base: Value, selection: Selection | undefined, position: Position | undefined): Value;
    typeAt(cell: Cell, path: readonly string[]): Type;
  };
  readonly slices: Engine['slices'] & {
    replacing(element: ExprOf<'index' | 'has'>, position: Position, value: () => Value): Write[];
    writtenBack(write: Write, after: Position): Write[];
    isChangedByCallee(variable: Variable): boolean;
  };
  readonly loops: {
    iterations(step: LoopStep, frame: Frame): Frame[];
    anyRound(step: LoopStep, frame: Frame): Frame;
    stops(step: LoopStep, round: Frame): Value;
    defined(frame: Frame, work: () => Value): Value;
  };
  readonly carried: {
    atStart(round: Frame, place: Place, earlier: (place: Place) => Value): Value;
    atEnd(round: Frame, place: Place, start: Value, sofar: Value): Value;
    writers(loop: LoopStep, round: Frame, place: Place): Writer[];
  };
  readonly pointers: {
    targets(round: Frame, holder?: Cell): Value[];
    noteCopy(copy: Value, type: Type, followed: ReadonlySet<Cell>): void;
    noteWrite(step: SetStep, frame: Frame, pointer: Value): void;
    doubted(value: Value, place: Place, position: Position): Value;
  };
  readonly calls: Engine['calls'] & {
    fold(step: CallStep, frame: Frame, valueOf: (run: Frame | Outcome) => Value): Value;
    argumentAt(step: CallStep, frame: Frame, routine: Routine, index: number): Value;
  };
  readonly origins: Engine['origins'] & {
    wiredField(holder: Value, name: string, read: () => Value, forDecision: boolean): Value;
  };
  readonly stores: Engine['stores'] & {
    amended(type: Type, name: string, value: Value): Value;
    ofGlobal(declaration: Declaration, declared: Value): Value;
    isTracing(type: Type, name: string): boolean;
  };
}
