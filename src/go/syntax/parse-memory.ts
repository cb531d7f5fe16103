import { remembered } from '../../core/values.js';
import { parse, type Parse, type Parsed } from './parser.js';
import { Syntax } from './syntax.js';

/** Four numbers for each node: its sort, its start and end in the declaration, and its parent, an earlier node. */
type PackedTree = number[];
type Sort = [type: string, role: string];

/** Syntax trees, each with the text that it was parsed from. */
export interface PackedTrees {
  sorts: Sort[];
  trees: [text: string, tree: PackedTree][];
}

/** Most declarations are the same in the next release, and reading a tree back is far cheaper than parsing. */
export class ParseMemory {
  private readonly sorts: Sort[];
  private readonly earlier: Map<string, PackedTree>;
  private readonly used = new Map<string, Syntax>();

  constructor({ sorts, trees }: PackedTrees = { sorts: [], trees: [] }) {
    this.sorts = sorts;
    this.earlier = new Map(trees);
  }

  readonly parse: Parse = (source, start, end) => {
    const text = source.slice(start, end);
    const known = this.earlier.get(text);
    const root = known && unpack(known, this.sorts, source, start);
    const parsed: Parsed = root ? { root } : parse(source, start, end);
    if (parsed.errorAt === undefined) this.used.set(text, parsed.root);
    return parsed;
  };

  /** Writing the trees out takes time too, so it waits until most of what is asked for is new. */
  get isWorthStoring(): boolean {
    const texts = [...this.used.keys()];
    const sizeOf = (some: string[]): number => some.reduce((sum, { length }) => sum + length, 0);
    return sizeOf(texts.filter((text) => !this.earlier.has(text))) * 2 > sizeOf(texts);
  }

  /** The trees that have been asked for, so that what is kept does not grow from release to release. */
  packed(): PackedTrees {
    const sorts: Sort[] = [];
    const numbers = new Map<string, Map<string, number>>();
    const sortOf = ({ type, role = '' }: Syntax): number => {
      const ofType = remembered(numbers, type, () => new Map<string, number>());
      return remembered(ofType, role, () => sorts.push([type, role]) - 1);
    };
    return { sorts, trees: [...this.used].map(([text, root]) => [text, pack(root, sortOf)]) };
  }
}

function pack(root: Syntax, sortOf: (node: Syntax) => number): PackedTree {
  const nodes = [root];
  const packed = [sortOf(root), 0, root.end - root.start, -1];
  let parent = 0;
  for (const { children } of nodes) {
    for (const child of children) {
      nodes.push(child);
      packed.push(sortOf(child), child.start - root.start, child.end - root.start, parent);
    }
    parent += 1;
  }
  return packed;
}

function unpack(packed: PackedTree, sorts: readonly Sort[], source: string, offset: number): Syntax | undefined {
  const nodes: Syntax[] = [];
  let at = 0;
  const next = (): number => packed[at++] ?? 0;
  while (at < packed.length) {
    const sort = sorts[next()];
    if (!sort) return undefined;
    const node = new Syntax(sort[0], sort[1] || undefined, source, offset + next(), offset + next());
    nodes[next()]?.children.push(node);
    nodes.push(node);
  }
  return nodes[0];
}
