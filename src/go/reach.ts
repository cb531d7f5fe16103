import type { Evaluator } from './evaluator.js';
import { lineage, type Cell, type Frame, type Place } from './frames.js';
import { blocksOf, nameOf, rootOf, type CallStep, type Step, type Term } from './ir.js';
import { sameNamed } from './types.js';
import { leavesOf } from './values.js';

/** Calls that fill a struct without naming its fields. */
const FILLS_WHOLE = /Unmarshal|Decode|^[lL]oad|^[rR]ead|^[pP]ars|Process|Merge|^Convert$|^Default$|Into$|Var[P]?$/;
/** Beyond this, a store is found by searching the source for it instead. */
const DEEPEST_HANDOVER = 3;

/**
 * Tells from syntax and types whether a step of the wiring can write a place. The wiring is the whole program, so a
 * call there is entered only if it is plainly handed the place.
 */
export class Reach {
  private readonly isAssignedAnywhere: boolean;
  private readonly cell: Cell;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly place: Place,
  ) {
    const { usages, objects, types } = evaluator;
    const { cell, path } = place;
    this.cell = cell;
    this.isAssignedAnywhere =
      path.length === 0 ||
      path.some((name, index) => {
        const owner = objects.typeAt(cell, path.slice(0, index));
        return types.shape(owner).kind !== 'struct' || usages.storesToField(owner, name).length > 0;
      });
  }

  isWithin(step: Step, frame: Frame): boolean {
    if (this.evaluator.memory.isBornIn(this.cell, step, frame)) return true;
    if (step.kind === 'set') return this.isAssigned(step.target, frame);
    if (step.kind === 'call') return this.isHanded(step, frame);
    if (step.kind === 'loop' && step.over && holdsPointers(step.over)) return true;
    return blocksOf(step).some(({ steps }) => steps.some((each) => this.isWithin(each, frame)));
  }

  private isAssigned(target: Term, frame: Frame): boolean {
    if (target.kind === 'select' && this.place.path.length > 0 && !this.place.path.includes(target.name)) return false;
    if (target.kind === 'deref' && target.base.kind === 'select' && frame.call && this.pointsHere(target.base, frame))
      return true;
    return target.kind === 'index' || target.kind === 'deref'
      ? this.isHeld(target.base, frame)
      : this.isInside(target, frame);
  }

  private isHanded({ callee, args }: CallStep, frame: Frame): boolean {
    if (!this.isAssignedAnywhere && !FILLS_WHOLE.test(nameOf(callee))) return false;
    const isTooDeep = this.distance(frame) >= DEEPEST_HANDOVER;
    if (args.some((arg) => (!isTooDeep || this.evaluator.typing.isLeafPointer(arg)) && this.isHeld(arg, frame)))
      return true;
    return (
      !isTooDeep &&
      (callee.kind === 'select'
        ? this.isInside(callee.base, frame) || this.isHeld(callee.base, frame)
        : this.isHeld(callee, frame))
    );
  }

  /** How many calls lie between a frame and those that made the cell. */
  private distance(frame: Frame): number {
    const makers = new Set(lineage(this.cell.born).map((each) => each.frame));
    let shared = frame;
    while (!makers.has(shared) && shared.from) shared = shared.from.frame;
    return frame.depth - shared.depth;
  }

  /** Whether a term denotes the cell or a part of it. */
  private isInside(term: Term, frame: Frame): boolean {
    const { typing, origins } = this.evaluator;
    if (term.kind === 'local') return term.variable === this.cell.variable;
    if (term.kind === 'deref') return this.isHeld(term.base, frame);
    if (term.kind === 'global') {
      const declaration = typing.declarationOf(term);
      return declaration?.kind === 'var' && origins.global(declaration) === this.cell;
    }
    if (term.kind !== 'select' || (this.place.path.length > 0 && !this.place.path.includes(term.name))) return false;
    return this.isInside(term.base, frame) || this.isHeld(term.base, frame);
  }

  /** Whether a term's value may refer to the cell. */
  private isHeld(term: Term, frame: Frame): boolean {
    const { typing, types } = this.evaluator;
    if (term.kind === 'address') return this.isInside(term.base, frame);
    if (term.kind === 'closure') return term.routine.body.steps.some((step) => this.isWithin(step, frame));
    if (term.kind === 'result' && term.call.args.some((arg) => arg.kind === 'address' && this.isHeld(arg, frame)))
      return true;
    if (this.keepsAddress(term, frame)) return true;
    const [type, own] = [typing.of(term), this.cell.type()];
    const isReference = type.kind === 'pointer' || this.cell.opaque !== undefined;
    if ((isReference && sameNamed(type, own)) || [type, own].every((each) => types.shape(each).kind === 'map'))
      return true;
    const root = rootOf(term);
    if (root.kind !== 'local') return false;
    const { initial } = root.variable;
    const owner = frame.owner(root.variable);
    // A row of a table may hold a pointer, as where flags are bound in a loop.
    if (initial.kind === 'item') return owner.iteration !== undefined && this.pointsHere(term, frame);
    if (root !== term) return false;
    if (initial.kind !== 'parameter')
      return (initial.kind === 'closure' || initial.kind === 'address') && this.isHeld(initial, frame);
    const { call, from } = owner;
    if (!call || !from || types.underlying(type).kind === 'struct') return false;
    const operand =
      initial.index >= 0 ? call.args[initial.index] : call.callee.kind === 'select' ? call.callee.base : undefined;
    return (
      operand !== undefined &&
      (this.isHeld(operand, from.frame) || (initial.index < 0 && this.isInside(operand, from.frame)))
    );
  }

  /** Whether a term is or contains something like `asString("key", &config.Mode)`, which may write when it is used. */
  private keepsAddress(term: Term, frame: Frame): boolean {
    const keeps = (inner: Term, at = frame): boolean => this.keepsAddress(inner, at);
    if (term.kind === 'composite') return term.elements.some(({ value }) => keeps(value));
    if (term.kind === 'index') return keeps(term.base);
    if (term.kind === 'item') return keeps(term.over);
    if (term.kind === 'address')
      return this.evaluator.typing.isLeafPointer(term) ? this.isHeld(term, frame) : keeps(term.base);
    if (term.kind === 'result') {
      const { callee, args } = term.call;
      const isLent = (given: Term): boolean => this.isHeld(given, frame) || this.isInside(given, frame);
      const operands = callee.kind === 'select' ? [callee.base, ...args] : args;
      return args.some((arg) => keeps(arg)) || (this.isRunnable(term) && operands.some(isLent));
    }
    if (term.kind !== 'local') return false;
    const { initial } = term.variable;
    const owner = frame.owner(term.variable);
    // What is put into a variable later on is not looked for, so functions beside the cell may all keep it.
    if (term.variable.assigned && owner === this.cell.born?.frame && this.isRunnable(term)) return true;
    if (initial.kind !== 'parameter') return keeps(initial, owner);
    const { call, from, routine } = owner;
    if (!call || !from || initial.index < 0) return false;
    const isRest = routine.variadic && initial.index === routine.parameters.length - 1;
    return call.args.slice(initial.index, isRest ? undefined : initial.index + 1).some((arg) => keeps(arg, from.frame));
  }

  /** Whether a term is a function, or a slice of them. */
  private isRunnable(term: Term): boolean {
    const { types, typing } = this.evaluator;
    const type = types.underlying(typing.of(term));
    return (type.kind === 'slice' ? types.underlying(type.element) : type).kind === 'func';
  }

  /** Evaluates the term, so it is asked only where syntax cannot tell. */
  private pointsHere(term: Term, frame: Frame): boolean {
    return (
      this.evaluator.typing.isLeafPointer(term) &&
      leavesOf(this.evaluator.value(term, frame)).some((leaf) => leaf.kind === 'pointer' && leaf.cell === this.cell)
    );
  }
}

function holdsPointers(table: Term): boolean {
  if (table.kind === 'local') return holdsPointers(table.variable.initial);
  if (table.kind === 'composite') return table.elements.some(({ value }) => holdsPointers(value));
  return table.kind === 'address' && table.base.kind !== 'composite';
}
