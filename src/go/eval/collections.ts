import { once, remember } from '../../core/memo.js';
import type { Operator } from '../../decision/terms.js';
import { SMALL_STEP } from '../budget.js';
import type { Graph } from './graph.js';
import { isOpaque, leavesOf, type Entry, type Item, type Value } from './values.js';

/** A collection whose content is unknown is taken to hold two items, so that order and carried state both show. */
const SAMPLED_ITEMS = 2;
/** A loop that counts to no more than this is run in full. */
const MOST_COUNTED = 10;
/** A collection that has been added to under more conditions than this is searched as one. */
const MOST_VERSIONS = 4;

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

  /** What a loop over the content visits. */
  visited(content: Value): Entry[] {
    const { graph } = this;
    const entries = this.entries(content);
    const deletions = entries.filter(({ item }) => item.deletes === true || item.replaces);
    return entries.flatMap((entry, index) => {
      if (entry.item.deletes) return [];
      const guard = deletions
        .filter((deletion) => entries.indexOf(deletion) > index)
        .map((deletion) => graph.and(deletion.guard, graph.equal(deletion.item.key(), entry.item.key())))
        .reduce((held, deleted) => graph.and(held, graph.not(deleted)), entry.guard);
      return guard === graph.false ? [] : [{ item: entry.item, guard }];
    });
  }

  append(slice: Value, more: Value): Value {
    const { graph } = this;
    const entries = [...this.entries(slice)];
    for (const { item, guard } of this.entries(more)) {
      const place = graph.constant(entries.length);
      const key = entries.every((each) => each.guard === graph.true) ? place : graph.operation('identity', place);
      entries.push({ item: { key: () => key, value: () => item.value() }, guard });
    }
    return graph.make({ kind: 'list', keyed: false, entries });
  }

  /** The items from last to first, each with the index that it had. */
  backward(slice: Value): Value {
    return this.graph.make({ kind: 'list', keyed: false, entries: this.entries(slice).toReversed() });
  }

  /** The items as an iterator of single values gives them: `range` binds each to its first variable. */
  iterator(slice: Value): Value {
    const entries = this.visited(slice).map(({ item, guard }) => {
      const value = (): Value => item.value();
      return { item: { key: value, value }, guard };
    });
    return this.graph.make({ kind: 'list', keyed: true, entries });
  }

  reversed(slice: Value): Value {
    return this.append(this.graph.nil, this.backward(slice));
  }

  with(content: Value, item: Item, keyed: boolean): Value {
    const { graph } = this;
    const entry = { item, guard: graph.true };
    if (content.kind === 'list') return graph.make({ ...content, entries: [...content.entries, entry] });
    return this.of([item], keyed, content);
  }

  /** A map with the entries of another written over its own. */
  overlaid(under: Value, over: Value): Value {
    return this.graph.make({ kind: 'list', keyed: true, base: under, entries: this.visited(over) });
  }

  /** `read` looks a key up in content that is unknown. */
  get(content: Value, key: Value, zero: () => Value, read: (content: Value, key: Value) => Value): Value {
    return this.search(content, key, (item) => (!item || item.deletes ? zero() : item.value()), read);
  }

  has(content: Value, key: Value, read: (content: Value, key: Value) => Value): Value {
    return this.search(content, key, (item) => this.graph.constant(item !== undefined && !item.deletes), read);
  }

  isEmpty(value: Value): Value {
    const { graph } = this;
    const guards = (leaf: Value): Value[] => this.visited(leaf).map(({ guard }) => guard);
    return graph.map(value, (leaf) =>
      leaf.kind === 'list'
        ? graph.not(guards(leaf).reduce((some, guard) => graph.or(some, guard), graph.false))
        : graph.equal(leaf, graph.constant('')),
    );
  }

  length(content: Value): Value {
    const { graph } = this;
    if (content.kind === 'constant') return graph.constant(Buffer.byteLength(String(content.value ?? '')));
    const isFixed =
      content.kind === 'list' &&
      !content.keyed &&
      !content.base &&
      content.entries.every(({ guard }) => guard === graph.true);
    return isFixed && content.entries.length > 0
      ? graph.constant(content.entries.length)
      : graph.operation('length', content);
  }

  slice(value: Value, start: Value, end: Value): Value {
    const { graph } = this;
    const [from, to] = [start, end].map((bound) =>
      bound.kind === 'constant' ? Number(bound.value ?? NaN) : undefined,
    );
    const cut = <T extends string | Entry[]>(whole: T): T =>
      whole.slice(from || 0, Number.isNaN(to) ? undefined : to) as T;
    const isKnown = from !== undefined && to !== undefined;
    return graph.map(value, (leaf) => {
      if (leaf.kind === 'constant' && isKnown)
        return leaf.value === null ? leaf : graph.constant(cut(String(leaf.value)));
      if (leaf.kind !== 'list') return graph.operation('slice', leaf, start, end);
      const all = this.entries(leaf);
      const within = graph.unknown('limit', start, end);
      const isExact = isKnown && (to === 0 || all.every(({ guard }) => guard === graph.true));
      const entries = isExact ? cut(all) : all.map(({ item, guard }) => ({ item, guard: graph.and(guard, within) }));
      return this.append(graph.nil, graph.make({ kind: 'list', keyed: false, entries }));
    });
  }

  private search(
    content: Value,
    wanted: Value,
    found: (item: Item | undefined) => Value,
    read: (content: Value, key: Value) => Value,
    known = new Map<Value, Value>(),
  ): Value {
    const { graph } = this;
    const versions = leavesOf(content);
    const isGrown =
      versions.length > MOST_VERSIONS &&
      versions.every((each) => each === graph.nil || (each.kind === 'list' && !each.base));
    const searched = isGrown ? graph.make({ kind: 'list', keyed: true, entries: this.entries(content) }) : content;
    const inVersion = (leaf: Value): Value => {
      if (isOpaque(leaf)) return graph.map(wanted, (key) => read(leaf, key));
      if (leaf.kind !== 'list')
        return leaf.kind === 'constant' && leaf.value ? graph.operation('get', leaf, wanted) : found(undefined);
      const hits = leaf.entries.map(({ item, guard }) => ({
        item,
        hit: graph.and(guard, graph.equal(wanted, item.key())),
      }));
      const sure = hits.findLastIndex(({ hit }) => hit === graph.true);
      const missing = (): Value => (leaf.base ? this.search(leaf.base, wanted, found, read, known) : found(undefined));
      return hits
        .slice(sure + 1)
        .filter(({ hit }) => hit !== graph.false)
        .reduce(
          (older, { item, hit }) => graph.choose(hit, found(item), older),
          sure < 0 ? missing() : found(hits[sure]?.item),
        );
    };
    return graph.map(searched, (leaf) => remember(known, leaf, () => inVersion(leaf), graph.never));
  }

  private entries(content: Value): Entry[] {
    let entries = this.known.get(content);
    if (!entries) this.known.set(content, (entries = this.gather(content)));
    this.graph.budget.spend(entries.length * SMALL_STEP);
    return entries;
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
      return this.entries(this.list(Array.from({ length: content.value }, () => () => graph.nil)));
    return Array.from({ length: SAMPLED_ITEMS }, (_, index) => {
      const part = (name: Operator): Value => graph.operation(name, content, graph.constant(index));
      const some = graph.not(graph.equal(content, graph.constant('')));
      const item = { key: () => part('key'), value: () => part('item') };
      return { item, guard: index === 0 ? some : graph.and(some, part('more')) };
    });
  }
}
