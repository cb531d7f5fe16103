import { parse, type Parse, type Parsed } from './parser.js';
import { Syntax } from './syntax.js';

/** A node as JSON. Its offsets count from the start of its declaration, and its parent is an earlier node. */
type PackedNode = [type: string, role: string, start: number, end: number, parent: number];

/** Syntax trees, each with the text that it was parsed from. */
export type PackedTrees = [text: string, nodes: PackedNode[]][];

/** Most declarations are the same in the next release, and reading a tree back is far cheaper than parsing. */
export class ParseMemory {
  private readonly earlier: Map<string, PackedNode[]>;
  private readonly used = new Map<string, Syntax>();

  constructor(earlier: PackedTrees = []) {
    this.earlier = new Map(earlier);
  }

  readonly parse: Parse = (source, start, end) => {
    const text = source.slice(start, end);
    const known = this.earlier.get(text);
    const root = known && unpack(known, source, start);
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
    return [...this.used].map(([text, root]) => [text, this.earlier.get(text) ?? pack(root)]);
  }
}

function pack(root: Syntax): PackedNode[] {
  const queue: [node: Syntax, parent: number][] = [[root, -1]];
  for (const [index, [node]] of queue.entries()) for (const child of node.children) queue.push([child, index]);
  return queue.map(([{ type, role = '', start, end }, parent]) => [
    type,
    role,
    start - root.start,
    end - root.start,
    parent,
  ]);
}

function unpack(packed: readonly PackedNode[], source: string, offset: number): Syntax | undefined {
  const nodes: Syntax[] = [];
  for (const [type, role, start, end, parent] of packed) {
    const node = new Syntax(type, role || undefined, source, start + offset, end + offset);
    nodes[parent]?.children.push(node);
    nodes.push(node);
  }
  return nodes[0];
}
