import { once, PairMap } from '../../core/memo.js';
import type { Graph } from './graph.js';
import { less, type Measures } from './comparisons.js';
import { isKeyed, isOpaque, leavesOf, type Entry, type Item, type Value, type ValueOf } from './values.js';

/** A collection that has been added to under more conditions than this is searched as one. */
const MOST_VERSIONS = 4;

export type Read = (content: Value, key: Value) => Value;

interface Question {
  asks: 'get' | 'has';
  /** The answer where this is the newest item with the key, or where none has it. */
  found(item: Item | undefined): Value;
  /** The answer in content that is not known. */
  read: Read;
}

/** Looks up a key in a map, or an index in a slice. */
export class Search {
  private readonly known = new PairMap<Value, Value, Value>();

  constructor(
    private readonly graph: Graph,
    private readonly collections: Measures['collections'] & { entries(content: Value): Entry[] },
    private readonly question: Question,
  ) {}

  within(content: Value, wanted: Value): Value {
    const { graph, collections } = this;
    const versions = leavesOf(content);
    const isGrown =
      versions.length > MOST_VERSIONS &&
      versions.every((each) => each === graph.nil || (each.kind === 'list' && !each.base));
    const searched = isGrown
      ? graph.make({ kind: 'list', keyed: isKeyed(content), entries: collections.entries(content) })
      : content;
    return graph.map(searched, (leaf) => this.known.get(leaf, wanted, () => this.inVersion(leaf, wanted), graph.never));
  }

  private inVersion(content: Value, wanted: Value): Value {
    const { graph, question } = this;
    if (content.kind === 'carried' && isInvariant(wanted)) return this.handedOn(content, wanted);
    if (isOpaque(content)) return graph.map(wanted, (key) => question.read(content, key));
    if (content.kind === 'list') return this.inList(content, wanted);
    const isText = content.kind === 'constant' && content.value;
    return isText ? graph.operation('get', content, wanted) : question.found(undefined);
  }

  private inList({ entries, keyed, base }: ValueOf<'list'>, wanted: Value): Value {
    const { graph, question } = this;
    const hits = entries.map(({ item, guard }) => ({
      hit: graph.and(guard, this.holds(item, wanted, keyed)),
      value: (): Value =>
        item.spread
          ? this.within(item.spread, keyed ? wanted : graph.difference(wanted, item.key()))
          : question.found(item),
    }));
    const sure = hits.findLastIndex(({ hit }) => hit === graph.true);
    const oldest = hits[sure]?.value() ?? (base ? this.within(base, wanted) : question.found(undefined));
    return hits
      .slice(sure + 1)
      .filter(({ hit }) => hit !== graph.false)
      .reduce((older, { hit, value }) => graph.choose(hit, value(), older), oldest);
  }

  /** Whether an item answers for a key, where no later one does. */
  private holds(item: Item, wanted: Value, keyed: boolean): Value {
    const { graph, collections } = this;
    const { spread } = item;
    if (!spread) return graph.equal(wanted, item.key());
    if (keyed) return graph.map(wanted, (key) => graph.operation('has', spread, key));
    return item.key() === graph.constant(0) ? graph.true : graph.not(less({ graph, collections }, wanted, item.key()));
  }

  /** One key of a map that a loop fills is carried by itself, so that the other keys do not count. */
  private handedOn(map: ValueOf<'carried'>, wanted: Value): Value {
    const { graph } = this;
    return graph.share(`${this.question.asks} ${map.id} ${wanted.id}`, () =>
      graph.make({
        kind: 'carried',
        loop: map.loop,
        initial: once(() => this.within(map.initial(), wanted)),
        next: once(() => this.within(map.next(), wanted)),
      }),
    );
  }
}

/** Whether a key is the same in every round of every loop. */
function isInvariant(key: Value): boolean {
  if (key.kind === 'operation') return key.op === 'concat' && key.args.every(isInvariant);
  if (key.kind === 'source') return key.source === 'flag' || key.source === 'env';
  return key.kind === 'external' || (key.kind === 'constant' && typeof key.value === 'string');
}
