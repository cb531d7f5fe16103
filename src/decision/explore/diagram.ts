// A function from variables with a few values each to sets of outcomes, as a reduced ordered decision diagram.
import { remembered, unique } from '../../core/values.js';

/** Equal functions are the same node. */
export interface Node {
  readonly id: number;
  /** Infinity for a leaf. */
  readonly level: number;
  /** By the value of the variable at that level. */
  readonly children: readonly Node[];
  /** Of a leaf, sorted. None where nothing is known. */
  readonly outcomes: readonly string[];
  /** The levels that it depends on, in order. */
  readonly support: readonly number[];
}

/** Whether each value is let through, for some of the levels. */
export type Cube = ReadonlyMap<number, readonly boolean[]>;

export class Diagram {
  private readonly nodes = new Map<string, Node>();
  private readonly computed = new Map<string, Node>();

  get steps(): number {
    return this.computed.size;
  }

  cube(cube: Cube, outcomes: readonly string[]): Node {
    const nothing = this.leaf([]);
    return [...cube]
      .sort(([a], [b]) => b - a)
      .reduce(
        (below, [level, allowed]) =>
          this.branch(
            level,
            allowed.map((is) => (is ? below : nothing)),
          ),
        this.leaf(outcomes),
      );
  }

  union(a: Node, b: Node): Node {
    const level = Math.min(a.level, b.level);
    if (a === b || isNothing(b)) return a;
    if (isNothing(a)) return b;
    if (level === Infinity) return this.leaf([...a.outcomes, ...b.outcomes]);
    return remembered(this.computed, `${a.id}|${b.id}`, () => {
      const at = (node: Node, value: number): Node => (node.level === level ? (node.children[value] ?? node) : node);
      const { children } = a.level === level ? a : b;
      return this.branch(
        level,
        children.map((_, value) => this.union(at(a, value), at(b, value))),
      );
    });
  }

  /** What is left once the variable at `level` has a value. */
  restrict(node: Node, level: number, value: number): Node {
    if (node.level === level) return node.children[value] ?? node;
    if (!node.support.includes(level)) return node;
    return remembered(this.computed, `${node.id} ${level} ${value}`, () =>
      this.branch(
        node.level,
        node.children.map((child) => this.restrict(child, level, value)),
      ),
    );
  }

  leaf(given: readonly string[]): Node {
    const outcomes = unique(given).sort();
    const make = (): Node => ({ id: this.nodes.size, level: Infinity, children: [], outcomes, support: [] });
    return remembered(this.nodes, JSON.stringify(outcomes), make);
  }

  private branch(level: number, children: readonly Node[]): Node {
    const [first] = children;
    if (first && children.every((child) => child === first)) return first;
    return remembered(this.nodes, `${level}:${children.map(({ id }) => id).join()}`, () => {
      const support = unique([level, ...children.flatMap((child) => child.support)]).sort((a, b) => a - b);
      return { id: this.nodes.size, level, children, outcomes: [], support };
    });
  }
}

function isNothing({ level, outcomes }: Node): boolean {
  return level === Infinity && outcomes.length === 0;
}
