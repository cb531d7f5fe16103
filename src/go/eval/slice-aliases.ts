import { remember } from '../../core/memo.js';
import type { CallStep, Expr, ExprOf, Variable } from '../ir/ir.js';
import type { Write } from './domain.js';
import type { Machine } from './machine.js';
import { leavesOf, type Position, type Value } from './values.js';

/** A slice is held by value, so a change to its elements is written to each holder that plainly shares them. */
export class SliceAliases {
  private readonly changedByCallee = new Map<Variable, boolean>();

  constructor(private readonly machine: Machine) {}

  changing(slice: Expr, position: Position, value: Write['value']): Write[] {
    const own = { pointer: this.machine.places.address(slice, position), value };
    if (slice.kind !== 'local' || slice.variable.assigned || position.frame.isWiring) return [own];
    const { initial, declaredAt } = slice.variable;
    const frame = position.frame.owner(slice.variable);
    const { call, from } = frame;
    const isGiven = initial.kind === 'parameter' && !frame.routine.variadic;
    const [source, at] = isGiven ? [call?.args[initial.index], from] : [initial, { frame, point: declaredAt }];
    const isHeld = source?.kind === 'select' || (source?.kind === 'local' && (isGiven || !source.variable.assigned));
    const type = this.machine.types.underlying(this.machine.typing.of(slice));
    const isShared = at && isHeld && !(type.kind === 'slice' && type.isArray);
    return isShared ? [own, ...this.changing(source, at, value)] : [own];
  }

  replacing({ base, key }: ExprOf<'index' | 'has'>, position: Position, value: () => Value): Write[] {
    const item = { key: () => this.machine.value(key, position.frame), value, replaces: true };
    return this.changing(base, position, (before) => this.machine.collections.with(before(), item, false));
  }

  /** What a write through a pointer into an element does to the slice. */
  writtenBack({ pointer }: Write, after: Position): Write[] {
    const { graph, memory } = this.machine;
    return leavesOf(pointer).flatMap((leaf) => {
      if (leaf.kind !== 'pointer' || !leaf.cell.element || !leaf.cell.born) return [];
      const { cell } = leaf;
      const isChosen = graph.map(pointer, (each) => graph.constant(each === leaf));
      return this.replacing(leaf.cell.element, leaf.cell.born, () => memory.read({ cell, path: [] }, after))
        .map((write) => ({ ...write, pointer: graph.choose(isChosen, write.pointer, graph.nil) }))
        .flatMap((write) => [write, ...this.writtenBack(write, after)]);
    });
  }

  /** Whether a function that is handed a slice from this variable changes its elements. */
  isChangedByCallee(variable: Variable): boolean {
    const { types, typing } = this.machine;
    const changes = ({ call, index }: { call: CallStep; index: number }): boolean => {
      const arg = call.args[index];
      if (!arg || types.underlying(typing.of(arg)).kind !== 'slice') return false;
      const parameter = this.parameterOf(call, index);
      return parameter !== undefined && (parameter.rearranged ?? this.isChangedByCallee(parameter));
    };
    const { handedTo } = variable;
    return handedTo !== undefined && remember(this.changedByCallee, variable, () => handedTo.some(changes), false);
  }

  private parameterOf(call: CallStep, index: number): Variable | undefined {
    const { typing } = this.machine;
    const callee = typing.uninstantiated(call.callee);
    const held = callee.kind === 'local' ? callee.variable.initial : callee;
    if (held.kind === 'closure') return held.routine.parameters[index];
    const selection = held.kind === 'select' ? typing.selection(held) : undefined;
    const method = selection?.kind === 'method' ? selection.declaration : undefined;
    const declaration = held.kind === 'global' ? typing.declarationOf(held) : method;
    return declaration?.kind === 'func' ? typing.lowered(declaration).routine.parameters[index] : undefined;
  }
}
