// Elements of collections whose content is not known: where they come from, and when two may be one.
import type { Engine } from './engine.js';
import { argsOf, isOp, leavesOf, lineage, type Position, type Value, type ValueOf } from './values.js';

/** The way from something opaque to a part of it. */
export interface Route {
  /** The same for every element of one collection. */
  shape: string;
  /** The index or the key at each step into a collection. */
  picks: Value[];
}

export function routeOf(value: Value): Route {
  const [whole, pick] = argsOf(value, 'item', 'get', 'field');
  if (whole && value.kind === 'operation') {
    const { shape, picks } = routeOf(whole);
    return pick ? { shape: `${shape}[]`, picks: [...picks, pick] } : { shape: `${shape}.${value.name}`, picks };
  }
  if (value.kind !== 'input' || !value.via) return { shape: String(value.id), picks: [] };
  const { shape, picks } = routeOf(value.via);
  return { shape: `${shape} ${value.path.join('.').replace(/\[[^\]]*\]/g, '[]')}`, picks };
}

/**
 * Whether two routes of one shape may lead to one element. A generic round is never the first. To a read in such a round,
 * a write to the first element stands for those that the rounds between have made.
 */
export function mayMeet(read: Route, written: Route, position: Position): boolean {
  const isFirst = (pick: Value): boolean => pick.kind === 'constant' && pick.value === 0;
  const differ = (a: Value, b: Value): boolean =>
    a !== b && ((a.kind === 'constant' && b.kind === 'constant') || (isFirst(a) && b.kind === 'round'));
  const isRepeated = lineage(position).some(({ frame }) => frame.iteration?.generic);
  return read.picks.every((pick, index) => {
    const twin = written.picks[index] ?? pick;
    if (pick.kind === 'constant' && isFirst(twin) && isRepeated) return true;
    return !differ(pick, twin) && !differ(twin, pick);
  });
}

/** The variable of a loop that a value is, or is a part of. */
export function carrierOf(value: Value | undefined): ValueOf<'carried'> | undefined {
  if (value?.kind === 'carried') return value;
  const [whole] = argsOf(value, 'item', 'get', 'field', 'slice', 'reversed');
  return whole && carrierOf(whole);
}

/** Values of the kind that a variable of a loop, or an element of a derived list, holds. They name it, and no more. */
export function likesOf(engine: Engine, value: Value): Value[] {
  const { graph, collections } = engine;
  const seen = (each: Value): Value[] =>
    leavesOf(each).flatMap((leaf) => (leaf.kind === 'constant' ? [] : likesOf(engine, leaf)));
  const elementsOf = (whole: Value): Value[] =>
    seen(whole).flatMap((list) =>
      list.kind === 'list'
        ? collections.entries(list).flatMap(({ item }) => (item.spread ? elementsOf(item.spread) : seen(item.value())))
        : [graph.operation('item', list, graph.constant(0))],
    );
  if (value.kind === 'carried') return [...new Set(seen(value.initial()))];
  const [whole] = argsOf(value, 'item', 'get', 'slice', 'reversed', 'address');
  if (whole && !isOp(value, 'item', 'get')) return seen(whole);
  return whole && whole.kind !== 'input' ? [...new Set(elementsOf(whole))] : [value];
}
