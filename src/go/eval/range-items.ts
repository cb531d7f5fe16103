// What `range` binds. It reads each element of a slice as its round starts, and so sees what earlier rounds put there.
import { rootOf, type Expr, type ExprOf, type Step } from '../ir/ir.js';
import type { Machine } from './machine.js';
import { leavesOf, type Frame, type Value } from './values.js';

export function rangeItem(machine: Machine, { part, over }: ExprOf<'item'>, round: Frame): Value {
  const { graph, places, memory, loops, carried, collections } = machine;
  const { iteration, from, region } = round;
  if (!iteration || !from || !region.loop) return graph.never;
  const { item } = iteration.entry;
  if (part === 'key' || iteration.index === 0 || round.isWiring || !isRearranged(machine, over)) return item[part]();

  const { loop } = region;
  const [first = round] = loops.iterations(loop, from.frame);
  const address = places.address(over, from);
  const indexes = leavesOf(address)
    .flatMap((leaf) => places.placeOf(leaf) ?? [])
    .flatMap((place) => carried.writers(loop, first, place))
    .map(({ step }) => indexWrittenBy(step));
  if (indexes.every((index) => index === 'whole') || indexes.every((index) => isCounterOf(over, index)))
    return item.value();

  const start = { frame: round, point: { block: loop.body, index: 0, order: loop.before.order } };
  const now = memory.behind(address, start);
  // Once the variable is assigned, it may or may not share its array with the slice that the loop started on.
  if (indexes.some((index) => typeof index === 'string')) return graph.unknown('overlap', item.value(), now);
  const read = (whole: Value, index: Value): Value => graph.operation('get', whole, index);
  return collections.get(now, item.key(), () => graph.never, read);
}

function isRearranged({ types, typing, slices }: Machine, over: Expr): boolean {
  const root = rootOf(over);
  if (root.kind !== 'local' || (over !== root && over.kind !== 'select')) return false;
  const type = types.underlying(typing.of(over));
  // An array is copied before the first round.
  return (
    type.kind === 'slice' && !type.isArray && (root.variable.rearranged ?? slices.isChangedByCallee(root.variable))
  );
}

/** The index at which a step that changes a slice does so. A call may do anything to it. */
function indexWrittenBy(step: Step): Expr | 'whole' | 'any' {
  const within = (target: Expr): Expr | 'whole' =>
    target.kind === 'index' ? target.key : target.kind === 'select' ? within(target.base) : 'whole';
  return step.kind === 'set' ? within(step.target) : 'any';
}

function isCounterOf(over: Expr, index: Expr | string): boolean {
  if (typeof index === 'string' || index.kind !== 'local') return false;
  const { initial, assigned } = index.variable;
  return !assigned && initial.kind === 'item' && initial.part === 'key' && initial.over === over;
}
