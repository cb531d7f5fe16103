import { PairMap, remember } from '../core/memo.js';
import { uniqueBy } from '../core/values.js';
import { ModuleConstants } from '../derive/module-constants.js';
import { leavesOf, textOf, type CallChains, type Engine, type Routine, type Value, type ValueOf } from '../go/index.js';

/** One text that a value can be, with `*` for what is not known. A setting counts as its default. */
export interface Spelling {
  text: string;

  /** The function whose callers supply a part. */
  openIn?: Routine;
  /** The name in another module that supplies a part, and could not be read. */
  unread?: string;
}

type Part = 'key' | 'value' | 'member';

const MOST_SPELLINGS = 1000;
const ANY: Spelling = { text: '*' };
/** Causes of an unknown whose arguments are the values that it may be. */
const ONE_OF = new Set(['among', 'passed', 'plumbing', 'bound']);

export class Speller {
  private readonly known = new Map<Value, Spelling[]>();
  private readonly held = new PairMap<Value, Part, Spelling[]>();
  private readonly constants: ModuleConstants;

  constructor(
    private readonly engine: Engine,
    private readonly chains: CallChains,
  ) {
    this.constants = new ModuleConstants(engine);
  }

  of(value: Value): Spelling[] {
    const all = leavesOf(this.constants.resolved(value)).flatMap((leaf) =>
      remember(this.known, leaf, () => this.spell(leaf), []),
    );
    return distinct(all);
  }

  /** The keys of a map or a set, or the items of a list. */
  membersOf(collection: Value): Spelling[] {
    return this.parts(collection, 'member');
  }

  private spell(value: Value): Spelling[] {
    const openIn = this.chains.ownerOf(value);
    if (openIn) return [{ ...ANY, openIn }];
    if (value.kind === 'never') return [];
    if (value.kind === 'constant') return [{ text: String(value.value ?? '') }];
    if (value.kind === 'operation') return this.operation(value);
    if (value.kind === 'carried') return [...this.of(value.initial()), ...this.of(value.next())];
    if (value.kind === 'external') return [{ ...ANY, unread: `${value.member.path}.${value.member.name}` }];
    if (value.kind === 'source' && value.default) return [{ text: value.default }];
    if (value.kind !== 'input' || value.role === 'object') return [ANY];
    const fed = [...(value.default ? [{ text: value.default }] : []), ...(value.via ? this.of(value.via) : [])];
    return fed.length > 0 ? fed : [ANY];
  }

  private operation({ op, name, args }: ValueOf<'operation'>): Spelling[] {
    const [first, second] = args;
    if (!first) return [ANY];
    if (op === 'concat' || name === '+') return args.map((arg) => this.of(arg)).reduce(joined);
    if (op === 'format' && /^%[svdt]$/.test(textOf(second) ?? '')) return this.of(first);
    if (op === 'item' || op === 'get' || op === 'key') return this.parts(first, op === 'key' ? op : 'value');
    if (op === 'unknown') return ONE_OF.has(name) ? args.flatMap((arg) => this.of(arg)) : [ANY];
    if (op === 'field') return this.of(first).map(({ unread }) => ({ ...ANY, unread }));
    // What is computed from a parameter may be known once that is.
    const open = op === 'call' ? args.flatMap((arg) => this.of(arg)).find(({ openIn }) => openIn) : undefined;
    return [{ ...ANY, openIn: open?.openIn }];
  }

  private parts(collection: Value, part: Part): Spelling[] {
    const leaves = leavesOf(this.engine.memory.content(collection, undefined));
    return distinct(leaves.flatMap((leaf) => this.held.get(leaf, part, () => this.partsOfLeaf(leaf, part), [])));
  }

  private partsOfLeaf(leaf: Value, part: Part): Spelling[] {
    if (leaf.kind !== 'list') return [{ ...ANY, openIn: this.chains.ownerOf(leaf) }];
    const own = part === 'member' ? (leaf.keyed ? 'key' : 'value') : part;
    return [
      ...(leaf.base ? this.parts(leaf.base, part) : []),
      ...leaf.entries.flatMap(({ item }) => (item.spread ? this.parts(item.spread, part) : this.of(item[own]()))),
    ];
  }
}

function distinct(all: Spelling[]): Spelling[] {
  return all.length < 2 ? all : uniqueBy(all, ({ text, openIn, unread }) => [text, !openIn, unread].join());
}

function joined(starts: Spelling[], ends: Spelling[]): Spelling[] {
  return starts.flatMap((start) =>
    (starts.length * ends.length > MOST_SPELLINGS ? [ANY] : ends).map((end) => ({
      text: (start.text + end.text).replace(/\*+/g, '*'),

      openIn: start.openIn ?? end.openIn,
      unread: start.unread ?? end.unread,
    })),
  );
}
