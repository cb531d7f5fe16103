import { once } from '../../core/memo.js';
import { SMALL_STEP } from '../budget.js';
import type { Graph } from './graph.js';
import { less } from './comparisons.js';
import { Search, type Read } from './search.js';
import { argsOf, isKeyed, type Entry, type Item, type Value } from './values.js';
import { elementAt, visitsOf, type Visit } from './visits.js';

/** A count of no more than this is spelled out item by item. */
const MOST_COUNTED = 10;

/** The content of slices and maps. */
export class Collections {
  private readonly known = new Map<Value, Entry[]>();

  constructor(private readonly graph: Graph) {}

  list(values: readonly (() => Value)[]): Value {
    const items = values.map((value, index) => ({ key: () => this.graph.constant(index), value: once(value) }));
    return this.of(items, false);
  }

  of(items: readonly Item[], keyed: boolean, base?: Value): Value {
    const entries = items.map((item) => ({ item, guard: this.graph.true }));
    return this.graph.make({ kind: 'list', keyed, base, entries });
  }

  /** What `make([]T, count)` gives. */
  repeated(zero: () => Value, count: Value): Value {
    const known = count.kind === 'constant' ? Number(count.value) : Infinity;
    if (known <= MOST_COUNTED) return this.list(Array.from({ length: known }, () => zero));
    return this.of([], false, this.graph.operation('repeat', zero(), count));
  }

  /** What a loop over the content visits. */
  visited(content: Value): Visit[] {
    return visitsOf(this.graph, this.entries(content), isKeyed(content));
  }

  append(slice: Value, more: Value): Value {
    const { graph } = this;
    const isNil = once(() => graph.and(graph.equal(slice, graph.nil), this.isEmpty(more)));
    return graph.make({ kind: 'list', keyed: false, entries: this.joined(slice, this.settled(more)), isNil });
  }

  /** The items as an iterator gives them. `view` says what `range` binds; by default, each item to its first variable. */
  iterator(slice: Value, view = (item: Item): Item => ({ ...item, key: () => item.value() })): Value {
    const entries = this.settled(slice).map(({ item, guard }) => ({
      item: item.spread ? { ...item, view } : view(item),
      guard,
    }));
    return this.graph.make({ kind: 'list', keyed: false, entries });
  }

  /** The items from last to first, each with the index that it had. */
  backward(slice: Value): Value {
    const { graph } = this;
    const last = once(() => graph.difference(this.length(slice), graph.constant(1)));
    return this.iterator(this.reversed(slice), (item) => ({
      ...item,
      key: () => graph.difference(last(), item.key()),
    }));
  }

  reversed(slice: Value): Value {
    const { graph } = this;
    const entries = this.settled(slice).map(({ item, guard }) => ({
      item: item.spread ? { ...item, spread: graph.operation('reversed', item.spread) } : item,
      guard,
    }));
    return this.like(slice, entries.toReversed());
  }

  with(content: Value, item: Item, keyed: boolean): Value {
    const { graph } = this;
    const entry = { item, guard: graph.true };
    if (content.kind === 'list') return graph.make({ ...content, entries: [...content.entries, entry] });
    return this.of([item], keyed, content);
  }

  /** A map with the entries of another written over its own. */
  overlaid(under: Value, over: Value): Value {
    return this.graph.make({ kind: 'list', keyed: true, base: under, entries: this.settled(over) });
  }

  /** `read` looks a key up in content that is unknown. */
  get(content: Value, key: Value, zero: () => Value, read: Read): Value {
    return new Search(this.graph, this, {
      asks: 'get',
      found: (item) => (!item || item.deletes ? zero() : item.value()),
      read: (whole, index) => elementAt(whole, () => read(whole, index)),
    }).within(content, key);
  }

  has(content: Value, key: Value, read: Read): Value {
    const found = (item: Item | undefined): Value => this.graph.constant(item !== undefined && !item.deletes);
    return new Search(this.graph, this, { asks: 'has', found, read }).within(content, key);
  }

  isEmpty(value: Value): Value {
    const { graph } = this;
    return graph.map(value, (leaf) => {
      const entries = leaf.kind === 'list' ? this.entries(leaf).filter(({ item }) => !item.replaces) : undefined;
      const deletes = entries?.some(({ item }) => item.deletes);
      if (!entries || (deletes && entries.some(({ item }) => item.spread))) return graph.isBlank(leaf);
      const held = (deletes ? this.visited(leaf) : entries).map(({ item, guard }) =>
        item.spread ? graph.and(guard, graph.not(graph.isBlank(item.spread))) : guard,
      );
      return graph.not(held.reduce((some, guard) => graph.or(some, guard), graph.false));
    });
  }

  length(content: Value): Value {
    const { graph } = this;
    if (content.kind === 'constant') return graph.constant(Buffer.byteLength(String(content.value ?? '')));
    const entries =
      content.kind === 'list' && !content.keyed ? this.entries(content).filter(({ item }) => !item.replaces) : [];
    const isCertain = entries.length > 0 && entries.every(({ guard }) => guard === graph.true);
    if (isCertain && entries.every(({ item }) => !item.spread)) return graph.constant(entries.length);
    const made = isCertain && entries.length === 1 ? argsOf(entries[0]?.item.spread, 'repeat')[1] : undefined;
    return made ?? graph.operation('length', content);
  }

  /** A bound that is left out is nil. */
  slice(value: Value, start: Value, end: Value): Value {
    const { graph } = this;
    const isBefore = (index: Value, bound: Value): Value => less({ graph, collections: this }, index, bound);
    return graph.map(value, (leaf) => {
      if (leaf === graph.nil) return leaf;
      if (leaf.kind === 'constant' && start.kind === 'constant' && end.kind === 'constant') {
        const bytes = Buffer.from(String(leaf.value));
        return graph.constant(bytes.toString('utf8', Number(start.value), Number(end.value ?? bytes.length)));
      }
      if (leaf.kind !== 'list') return graph.operation('slice', leaf, start, end);
      if (end === graph.constant(0)) return this.like(leaf, []);
      const all = this.settled(leaf);
      if (all.some(({ item }) => item.spread)) return graph.operation('slice', leaf, start, end);
      const within = all.map(({ item, guard }) => {
        const isReached = start === graph.nil ? graph.true : graph.not(isBefore(item.key(), start));
        const isInside = end === graph.nil ? isReached : graph.and(isReached, isBefore(item.key(), end));
        return { item, guard: graph.and(guard, isInside) };
      });
      return this.like(
        leaf,
        within.filter(({ guard }) => guard !== graph.false),
      );
    });
  }

  /** What `target` holds after `copy(target, source)`. */
  copied(target: Value, source: Value): Value {
    const { graph } = this;
    const [room, count] = [this.length(target), this.length(source)];
    if (room === count) return this.append(this.list([]), source);
    return graph.branch(
      less({ graph, collections: this }, room, count),
      () => this.slice(source, graph.nil, room),
      () => this.append(source, this.slice(target, count, graph.nil)),
    );
  }

  /** All that has been put into the content or taken out of it, in order. */
  entries(content: Value): Entry[] {
    let entries = this.known.get(content);
    if (!entries) this.known.set(content, (entries = this.gather(content)));
    this.graph.budget.spend(entries.length * SMALL_STEP);
    return entries;
  }

  /** Entries that only add, and so can be moved to another collection. */
  private settled(content: Value): Entry[] {
    const entries = this.entries(content);
    if (entries.every(({ item }) => !item.deletes && !item.replaces)) return entries;
    return entries.some(({ item }) => item.spread) ? [this.spread(content)] : this.visited(content);
  }

  /** A slice of other entries, which is nil where `slice` is. */
  private like(slice: Value, entries: readonly Entry[]): Value {
    const { graph } = this;
    const isNil = once(() => graph.equal(slice, graph.nil));
    return graph.make({ kind: 'list', keyed: false, entries: this.joined(graph.nil, entries), isNil });
  }

  private joined(slice: Value, more: readonly Entry[]): Entry[] {
    const entries = [...this.entries(slice)];
    for (const { item, guard } of more) {
      const { length } = entries;
      const key = once(() => this.count(entries.slice(0, length)));
      entries.push({ item: { key, value: () => item.value(), spread: item.spread }, guard });
    }
    return entries;
  }

  private count(entries: readonly Entry[]): Value {
    const { graph } = this;
    const sizes = entries
      .filter(({ item }) => !item.replaces)
      .map(({ item: { spread }, guard }) =>
        graph.choose(guard, spread ? this.length(spread) : graph.constant(1), graph.constant(0)),
      );
    const total = sizes.reduce((sum, size) => graph.sum(sum, size), graph.constant(0));
    return total.kind === 'constant' ? total : graph.operation('identity', total);
  }

  private gather(content: Value): Entry[] {
    const { graph } = this;
    if (content.kind === 'list') return [...(content.base ? this.entries(content.base) : []), ...content.entries];
    if (content.kind === 'choice') {
      const guardsOf = (arm: Value): Map<Item, Value> =>
        new Map(this.entries(arm).map(({ item, guard }) => [item, guard]));
      const [then, otherwise] = [guardsOf(content.then), guardsOf(content.otherwise)];
      const both = [...then.keys()].filter((item) => otherwise.has(item));
      return [...new Set([...both, ...then.keys(), ...otherwise.keys()])].map((item) => ({
        item,
        guard: graph.choose(content.when, then.get(item) ?? graph.false, otherwise.get(item) ?? graph.false),
      }));
    }
    if (content === graph.never || (content.kind === 'constant' && !content.value)) return [];
    if (content.kind === 'constant' && typeof content.value === 'number' && content.value <= MOST_COUNTED)
      return this.entries(this.repeated(() => graph.nil, content));
    return [this.spread(content)];
  }

  private spread(spread: Value): Entry {
    const { graph } = this;
    return {
      item: { spread, key: () => graph.constant(0), value: () => graph.unknown('limit', spread) },
      guard: graph.true,
    };
  }
}
