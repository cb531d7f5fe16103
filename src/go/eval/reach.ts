import { looksLike } from '../guesses.js';
import { blocksOf, nameOf, rootOf, type CallStep, type Expr, type Step } from '../ir/ir.js';
import { sameNamed } from '../types/types.js';
import type { Machine } from './machine.js';
import { leavesOf, lineage, type Cell, type Frame, type Place } from './values.js';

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
    private readonly machine: Machine,
    private readonly place: Place,
  ) {
    const { usages, objects, types } = machine;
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
    if (this.machine.memory.isBornIn(this.cell, step, frame)) return true;
    if (step.kind === 'set') return this.isAssigned(step.target, frame);
    if (step.kind === 'call') return this.isHanded(step, frame);
    if (step.kind === 'loop' && step.over && holdsPointers(step.over)) return true;
    return blocksOf(step).some(({ steps }) => steps.some((each) => this.isWithin(each, frame)));
  }

  private isAssigned(target: Expr, frame: Frame): boolean {
    if (target.kind === 'select' && this.place.path.length > 0 && !this.place.path.includes(target.name)) return false;
    if (target.kind === 'deref' && target.base.kind === 'select' && frame.call && this.pointsHere(target.base, frame))
      return true;
    return target.kind === 'index' || target.kind === 'deref'
      ? this.isHeld(target.base, frame)
      : this.isInside(target, frame);
  }

  private isHanded({ callee, args }: CallStep, frame: Frame): boolean {
    if (this.machine.isCoarse) return args.some((arg) => arg.kind === 'address' && this.isHeld(arg, frame));
    if (!this.isAssignedAnywhere && !looksLike('filler', nameOf(callee))) return false;
    // What is given has no variable of its own, and is told by its type.
    const isDecoded = (arg: Expr): boolean => arg.kind === 'address' && this.isHeld(arg.base, frame);
    if (this.cell.opaque && looksLike('decoder', nameOf(callee)) && args.some(isDecoded)) return true;
    const isTooDeep = this.distance(frame) >= DEEPEST_HANDOVER;
    if (args.some((arg) => (!isTooDeep || this.machine.typing.isLeafPointer(arg)) && this.isHeld(arg, frame)))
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

  /** Whether an expression denotes the cell or a part of it. */
  private isInside(expr: Expr, frame: Frame): boolean {
    const { typing, origins } = this.machine;
    if (expr.kind === 'local') return expr.variable === this.cell.variable;
    if (expr.kind === 'deref') return this.isHeld(expr.base, frame);
    if (expr.kind === 'global') {
      const declaration = typing.declarationOf(expr);
      return declaration?.kind === 'var' && origins.global(declaration) === this.cell;
    }
    if (expr.kind !== 'select' || (this.place.path.length > 0 && !this.place.path.includes(expr.name))) return false;
    return this.isInside(expr.base, frame) || this.isHeld(expr.base, frame);
  }

  /** Whether an expression's value may refer to the cell. */
  private isHeld(expr: Expr, frame: Frame): boolean {
    const { typing, types } = this.machine;
    if (expr.kind === 'address') return this.isInside(expr.base, frame);
    if (expr.kind === 'closure') return expr.routine.body.steps.some((step) => this.isWithin(step, frame));
    if (expr.kind === 'result' && expr.call.args.some((arg) => arg.kind === 'address' && this.isHeld(arg, frame)))
      return true;
    if (this.keepsAddress(expr, frame)) return true;
    const [type, own] = [typing.of(expr), this.cell.type()];
    const isReference = type.kind === 'pointer' || this.cell.opaque !== undefined;
    if ((isReference && sameNamed(type, own)) || [type, own].every((each) => types.shape(each).kind === 'map'))
      return true;
    const root = rootOf(expr);
    if (root.kind !== 'local') return false;
    const { initial } = root.variable;
    const owner = frame.owner(root.variable);
    // A row of a table may hold a pointer, as where flags are bound in a loop.
    if (initial.kind === 'item') return owner.iteration !== undefined && this.pointsHere(expr, frame);
    if (root !== expr) return false;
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

  /** Whether an expression is or contains something like `asString("key", &config.Mode)`, which may write when it is used. */
  private keepsAddress(expr: Expr, frame: Frame): boolean {
    const keeps = (inner: Expr, at = frame): boolean => this.keepsAddress(inner, at);
    if (expr.kind === 'composite') return expr.elements.some(({ value }) => keeps(value));
    if (expr.kind === 'index') return keeps(expr.base);
    if (expr.kind === 'item') return keeps(expr.over);
    if (expr.kind === 'address')
      return this.machine.typing.isLeafPointer(expr) ? this.isHeld(expr, frame) : keeps(expr.base);
    if (expr.kind === 'result') {
      const { callee, args } = expr.call;
      const isLent = (given: Expr): boolean => this.isHeld(given, frame) || this.isInside(given, frame);
      const operands = callee.kind === 'select' ? [callee.base, ...args] : args;
      return args.some((arg) => keeps(arg)) || (this.isRunnable(expr) && operands.some(isLent));
    }
    if (expr.kind !== 'local') return false;
    const { initial } = expr.variable;
    const owner = frame.owner(expr.variable);
    // What is put into a variable later on is not looked for, so functions beside the cell may all keep it.
    if (expr.variable.assigned && owner === this.cell.born?.frame && this.isRunnable(expr)) return true;
    if (initial.kind !== 'parameter') return keeps(initial, owner);
    const { call, from, routine } = owner;
    if (!call || !from || initial.index < 0) return false;
    const isRest = routine.variadic && initial.index === routine.parameters.length - 1;
    return call.args.slice(initial.index, isRest ? undefined : initial.index + 1).some((arg) => keeps(arg, from.frame));
  }

  /** Whether an expression is a function, or a slice of them. */
  private isRunnable(expr: Expr): boolean {
    const { types, typing } = this.machine;
    const type = types.underlying(typing.of(expr));
    return (type.kind === 'slice' ? types.underlying(type.element) : type).kind === 'func';
  }

  /** Evaluates the expression, so it is asked only where syntax cannot tell. */
  private pointsHere(expr: Expr, frame: Frame): boolean {
    return (
      this.machine.typing.isLeafPointer(expr) &&
      leavesOf(this.machine.value(expr, frame)).some((leaf) => leaf.kind === 'pointer' && leaf.cell === this.cell)
    );
  }
}

function holdsPointers(table: Expr): boolean {
  if (table.kind === 'local') return holdsPointers(table.variable.initial);
  if (table.kind === 'composite') return table.elements.some(({ value }) => holdsPointers(value));
  return table.kind === 'address' && table.base.kind !== 'composite';
}
