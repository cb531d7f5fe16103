// What `range` finds in a collection, once later entries have replaced or deleted earlier ones.
import { once } from '../../core/memo.js';
import type { Graph } from './graph.js';
import { argsOf, type Entry, type Item, type Value } from './values.js';

/** Any number of rounds in a row. */
export interface Span {
  /** Whether there is a first round. */
  entered: Value;
  /** Whether there is a later round with this number. */
  has(round: Value): Value;
  /** Its guard says whether the round is run or passed over. */
  at(round: Value): Entry;
}

/** One round, or with a span any number of them. */
export type Visit = Entry & { span?: Span };

export function visitsOf(graph: Graph, entries: readonly Entry[], keyed: boolean): Visit[] {
  const rivalsOf = rivals(entries, keyed);
  return entries.flatMap(({ item, guard }, index): Visit[] => {
    if (item.deletes || item.replaces) return [];
    const settle = (each: Item): Entry =>
      keyed ? unhidden(graph, each, rivalsOf(index)) : replaced(graph, each, rivalsOf(index));
    const { spread, view = (each: Item): Item => each } = item;
    if (!spread) {
      const settled = settle(item);
      const held = graph.and(guard, settled.guard);
      return held === graph.false ? [] : [{ item: settled.item, guard: held }];
    }
    const at = (round: Value): Entry =>
      settle(
        view({
          key: () => graph.sum(item.key(), graph.operation('key', spread, round)),
          value: () => elementAt(spread, () => graph.operation('item', spread, round)),
        }),
      );
    const entered = graph.and(guard, graph.not(graph.isBlank(spread)));
    return [{ item, guard, span: { entered, has: (round) => graph.operation('more', spread, round), at } }];
  });
}

/** Every element of a slice that has only been made is its zero. */
export function elementAt(slice: Value, otherwise: () => Value): Value {
  return argsOf(slice, 'repeat')[0] ?? otherwise();
}

/** The rounds of a loop that counts up to a number. */
export function counting(graph: Graph, count: Value, valueAt: (index: Value) => Value = () => graph.nil): Span {
  // A counter that is known in the first round would hide what the others can do.
  const counter = (round: Value): Value => graph.operation('identity', round);
  return {
    entered: graph.operation('less', graph.constant(0), count),
    has: (round) => graph.operation('less', round, count),
    at: (round) => ({ item: { key: () => counter(round), value: () => valueAt(counter(round)) }, guard: graph.true }),
  };
}

/** Many entries as one span, in which the number of the round picks one. */
export function indexed(graph: Graph, entries: readonly Entry[]): Span {
  const isBelow = (round: Value, bound: number): Value =>
    graph.operation('less', graph.operation('identity', round), graph.constant(bound));
  const at = (round: Value): Entry => {
    const pick = (part: (entry: Entry) => Value, from = 0, to = entries.length): Value => {
      const [middle, only] = [(from + to) >> 1, entries[from]];
      if (to - from === 1 && only) return part(only);
      return graph.choose(isBelow(round, middle), pick(part, from, middle), pick(part, middle, to));
    };
    const key = once(() => pick(({ item }) => item.key()));
    const value = once(() => pick(({ item }) => item.value()));
    return { item: { key, value }, guard: pick(({ guard }) => guard) };
  };
  return { entered: graph.true, has: (round) => isBelow(round, entries.length), at };
}

/** For each entry, the later ones that may have its key. */
function rivals(entries: readonly Entry[], keyed: boolean): (index: number) => Entry[] {
  const literalOf = ({ item }: Entry): unknown => {
    const key = keyed && !item.spread ? item.key() : undefined;
    return key?.kind === 'constant' && key.value ? key.value : undefined;
  };
  const literals = entries.map(literalOf);
  const candidates = entries.flatMap((entry, at) => (keyed || entry.item.replaces ? [{ entry, at }] : []));
  const mayMatch = (a: unknown, b: unknown): boolean => a === undefined || b === undefined || a === b;
  return (index) =>
    candidates.filter(({ at }) => at > index && mayMatch(literals[index], literals[at])).map(({ entry }) => entry);
}

function unhidden(graph: Graph, item: Item, later: readonly Entry[]): Entry {
  const hides = ({ item: other, guard }: Entry): Value =>
    graph.and(
      guard,
      other.spread ? graph.operation('has', other.spread, item.key()) : graph.equal(other.key(), item.key()),
    );
  return { item, guard: later.reduce((held, entry) => graph.and(held, graph.not(hides(entry))), graph.true) };
}

function replaced(graph: Graph, item: Item, later: readonly Entry[]): Entry {
  if (later.length === 0) return { item, guard: graph.true };
  const value = later.reduce<() => Value>(
    (older, { item: other, guard }) =>
      () =>
        graph.branch(graph.and(guard, graph.equal(other.key(), item.key())), () => other.value(), older),
    () => item.value(),
  );
  return { item: { key: () => item.key(), value: once(value) }, guard: graph.true };
}
