import {
  layersOf,
  less,
  selectMember,
  type Call,
  type Engine,
  type Expr,
  type Value,
  type Write,
} from '../go/index.js';
import { callName } from './call.js';
import { SORTS, SORTS_BY_METHOD, SORTS_BY_VALUE } from './library.js';

/** The order is not worked out: the items stay or are reversed, depending on whatever decides the order. */
function inSomeOrder({ graph, collections }: Engine, items: Value, order: Value[]): Value {
  return graph.choose(graph.unknown('order', ...order), items, collections.reversed(items));
}

/** Numbers or strings, from the least to the greatest. */
export function sorted(engine: Engine, items: Value): Value {
  const { graph, collections } = engine;
  const isSorted = (list: Value): Value => graph.call('slices.IsSorted', list);
  const reversed = collections.reversed(items);
  // Items that the source spells out stay in sight, since they may be keys to look up.
  const isSpelledOut = collections.entries(items).every(({ item }) => !item.spread);
  const otherwise = isSpelledOut
    ? graph.choose(isSorted(reversed), reversed, inSomeOrder(engine, items, []))
    : graph.call('slices.Sorted', items);
  return graph.choose(isSorted(items), items, otherwise);
}

/** What a call writes, if it reorders a slice in place. `compared` gives the results of its comparison function. */
export function reordering(engine: Engine, call: Call, compared: () => Value[]): Write[] | undefined {
  const name = callName(call);
  const [first] = call.step.args;
  if (!first || !(SORTS.test(name) || name === 'slices.Reverse')) return undefined;
  const layers = layersOf(first);
  const target = layers.at(-1) ?? first;
  const isBefore = (answer: Value): Value =>
    name.endsWith('Func') ? less(engine, answer, engine.graph.constant(0)) : answer;
  const order = (): Value[] =>
    SORTS_BY_METHOD.test(name) ? layers.flatMap((layer) => orderOf(engine, call, layer)) : compared().map(isBefore);
  const value = (before: () => Value): Value => {
    if (name === 'slices.Reverse') return engine.collections.reversed(before());
    return SORTS_BY_VALUE.test(name) ? sorted(engine, before()) : inSomeOrder(engine, before(), order());
  };
  return target.kind === 'result' ? [] : engine.slices.changing(target, call.position, value);
}

/** What one layer of `sort.Reverse(byAge(list))` says of the order. */
function orderOf(engine: Engine, call: Call, layer: Expr): Value[] {
  const { graph, calls, types, typing } = engine;
  const callee = layer.kind === 'result' ? layer.call.callee : undefined;
  if (callee?.kind === 'global' && callee.member.name === 'Reverse') return [graph.constant('descending')];
  const type = typing.of(layer);
  if (selectMember(types, type, 'Less')?.kind !== 'method') return [];
  const method = graph.make({
    kind: 'method',
    name: 'Less',
    type,
    receiver: engine.value(layer, call.position.frame),
  });
  const place = (index: number): Value => graph.unknown('passed', graph.constant(index));
  return calls.callBack(call, method, place).map((frame) => calls.returned(frame, 0));
}
