// Elements of collections whose content is not known: where they come from, and when two may be one.
import { SMALL_STEP } from '../budget.js';
import type { Engine } from './engine.js';
import { argsOf, leavesOf, lineage, type Position, type Value, type ValueOf } from './values.js';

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
export function* likesOf({ graph, collections }: Engine, value: Value): Generator<Value> {
  // Loops that append to each other's lists reach one value in very many ways.
  const seen = new Set<string>();
  /** `depth` is how many times an element is to be taken of it. */
  function* within(each: Value, depth: number): Generator<Value> {
    if (each.kind === 'constant' || seen.has(`${each.id} ${depth}`)) return;
    seen.add(`${each.id} ${depth}`);
    graph.budget.spend(SMALL_STEP);
    const [whole] = argsOf(each, 'slice', 'reversed', 'address');
    const [collection] = argsOf(each, 'item', 'get');
    if (each.kind === 'choice') for (const leaf of leavesOf(each)) yield* within(leaf, depth);
    else if (each.kind === 'carried') yield* within(each.initial(), depth);
    else if (whole) yield* within(whole, depth);
    else if (collection && collection.kind !== 'input') yield* within(collection, depth + 1);
    else if (depth === 0 || each.kind !== 'list') yield firstElement(each, depth);
    else
      for (const { item } of collections.entries(each))
        yield* item.spread ? within(item.spread, depth) : within(item.value(), depth - 1);
  }
  const firstElement = (whole: Value, depth: number): Value =>
    depth === 0 ? whole : firstElement(graph.operation('item', whole, graph.constant(0)), depth - 1);
  yield* within(value, 0);
}
