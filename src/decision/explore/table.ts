// A decision as a tree of tests with as few rows as can be found, and an example on each.
import { groupBy, remembered, unique } from '../../core/values.js';
import { UNKNOWN_OUTCOME, type Path } from '../answer.js';

import type { Situation } from '../inputs.js';
import type { Literal, Logic } from '../terms.js';
import { satisfies, type Condition } from './conditions.js';
import { Diagram, type Node } from './diagram.js';
import { isUsual, type Choice, type Domains, type Variable } from './domains.js';
import { Enumeration, type Case } from './enumerate.js';
import type { KubernetesObject } from './objects.js';
import { idOf, isInside } from './places.js';
import { unknownText } from './reasons.js';

export const MOST_ROWS = 200;
/** Past this many steps, tests stay in the order in which the controller makes them. */
const MOST_REORDERING = 200_000;
/** Past this many, the cases that are left count as not explored. */
const MOST_MERGING = 1_000_000;

export interface Row {
  /** Outermost first. No two rows fit one situation. */
  when: Condition[];
  /** With "unknown" among them, there may be others. None where the cap kept the row from being explored. */
  outcomes: string[];
  example: KubernetesObject;
  /** What the example has for the row's sake, by id. */
  sets: Record<string, Literal | Record<string, never>>;
}

export interface Table {
  kind: string;
  rows: Row[];
  /** The ids of all that was read on the object, or is open. */
  inputs: string[];
  /** The settings and given inputs that were read, with the values that they were held at. */
  held: Record<string, unknown>;
  /** The inputs of which only these values were tried. Another may give another outcome. */
  sampled: Record<string, Literal[]>;
  /** Why a row may be unknown. */
  unknown: string[];
  cases: number;
  /** Whether the enumeration stopped at its cap. */
  isCapped: boolean;
  /** The rows beyond MOST_ROWS. */
  omitted: number;
}

/** A variable of the diagram: a place on the object, or an open input, whose last class is all other values. */
type Level = { name: string; classes: readonly (readonly Literal[])[]; variable?: Variable };

/** The test to make at a node, and what is left for each group of its values. */
interface Split {
  level: number;
  branches: { values: number[]; rest: Node }[];
  rows: number;
}

export function tableOf(variants: readonly Logic[], start: Situation, mostCases?: number): Table {
  const enumeration = new Enumeration([variants], start, { mostCases });
  const cases = [...enumeration];
  const [kind, { given = {} }] = [String(start.object.kind), start];
  const layout = new Layout(levelsOf(cases), enumeration.domains);
  const { root, merged } = layout.merge(cases);
  const rows: Row[] = [];
  for (const row of layout.rows(root, [])) if (rows.push(row) === MOST_ROWS) break;
  const answers = cases.flatMap((each) => each.answers);
  const reads = answers
    .flatMap(({ paths }) => paths.flatMap((path) => path.reads))
    .filter(({ id }) => id !== undefined);
  const sampled = layout.levels.filter(({ variable }) => variable?.covers === 'samples');
  return {
    kind,
    rows,
    inputs: layout.levels.map(({ name, variable }) => variable?.id ?? name),
    held: Object.fromEntries([
      ...reads
        .filter(({ id = '' }) => !Object.hasOwn(given, id))
        .map((read) => [idOf(kind, read), read.found ?? null] as const),
      ...Object.entries(given),
    ]),
    sampled: Object.fromEntries(sampled.map(({ name, classes }) => [name, classes.flat()])),
    unknown: unique(answers.flatMap(({ unknowns }) => unknowns.map(unknownText))),
    cases: merged,
    isCapped: enumeration.isCapped || merged < cases.length,
    omitted: layout.rowsOf(root) - rows.length,
  };
}

function pathsOf({ answers }: Case): Path[] {
  return answers.flatMap(({ paths }) => paths);
}

function levelsOf(cases: readonly Case[]): Level[] {
  const variables = unique(cases.flatMap(({ choices }) => choices.map(({ variable }) => variable)));
  const assumptions = cases.flatMap(pathsOf).flatMap((path) => path.assumptions);
  return [
    ...variables.map((variable) => ({
      name: variable.sort === 'list' ? `len(${variable.id})` : variable.id,
      classes: variable.classes,
      variable,
    })),
    ...[...groupBy(assumptions, ({ input }) => input)].map(([name, tests]) => ({
      name,
      classes: [...unique(tests.map(({ equals }) => equals)).map((value) => [value]), []],
    })),
  ];
}

function isPartOf(inner: string, outer: string): boolean {
  return inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);
}

/** Whether a test of `inner` means anything only after one of `outer`. `list[1:]` tells whether `list[1]` is there. */
function holds(outer: Level, inner: Level): boolean {
  if (outer.variable && inner.variable) return isInside(inner.variable.place, outer.variable.place);
  if (outer.variable ?? inner.variable) return false;
  const [name, item] = [inner.name.replace(/^key of /, ''), outer.name.replace(/:\]$/, ']')];
  return isPartOf(name, item) || (name === item && item !== outer.name);
}

class Layout {
  private readonly diagram = new Diagram();
  private readonly splits = new Map<Node, Split>();
  private readonly indexes: Map<Variable | string, number>;
  private reorderUntil = 0;

  constructor(
    readonly levels: readonly Level[],
    private readonly domains: Domains,
  ) {
    this.indexes = new Map(levels.map(({ name, variable }, index) => [variable ?? name, index]));
  }

  merge(cases: readonly Case[]): { root: Node; merged: number } {
    const { diagram } = this;
    let [root, merged] = [diagram.leaf([]), 0];
    for (const each of cases) {
      if (diagram.steps > MOST_MERGING) break;
      const cubes = pathsOf(each).map((path) => this.cubeOf(each.choices, path));
      root = diagram.union(
        root,
        cubes.reduce((a, b) => diagram.union(a, b), diagram.leaf([])),
      );
      merged += 1;
    }
    this.reorderUntil = diagram.steps + MOST_REORDERING;
    return { root, merged };
  }

  rowsOf(node: Node): number {
    return node.support.length === 0 ? 1 : this.splitOf(node).rows;
  }

  *rows(node: Node, above: readonly { level: Level; values: number[] }[]): Generator<Row> {
    if (node.support.length > 0) {
      const { level, branches } = this.splitOf(node);
      for (const { values, rest } of branches) yield* this.rows(rest, [...above, { level: this.at(level), values }]);
      return;
    }
    const chosen = above.flatMap(({ level: { name, variable }, values }) =>
      variable ? [{ name, variable, value: exampleOf(variable, values) }] : [],
    );
    const fixed = this.levels.flatMap(({ variable, classes }) =>
      variable && classes.length === 1 && variable.sort === 'scalar'
        ? [{ variable, value: classes[0]?.[0] ?? null }]
        : [],
    );
    const choices = [...chosen, ...fixed].sort((a, b) => a.variable.place.path.length - b.variable.place.path.length);
    const holdsAnother = ({ sort, place }: Variable): boolean =>
      sort === 'struct' && chosen.some(({ variable, value }) => value !== null && isInside(variable.place, place));
    // Several outcomes for one situation mean that something unknown picks among them.
    const outcomes = node.outcomes.length > 1 ? unique([...node.outcomes, UNKNOWN_OUTCOME]) : [...node.outcomes];
    yield {
      when: above.map(({ level, values }) => conditionOf(level, values)),
      outcomes,
      example: this.domains.situationOf(choices).object,
      sets: Object.fromEntries(
        chosen
          .filter(({ variable, value }) => value !== null && !isUsual({ variable, value }) && !holdsAnother(variable))
          .map(({ name, variable, value }) => [name, variable.sort === 'struct' ? {} : value]),
      ),
    };
  }

  private at(level: number): Level {
    return this.levels[level] ?? { name: '', classes: [] };
  }

  private cubeOf(choices: readonly Choice[], { outcome, assumptions, isDoubtful }: Path): Node {
    const cube = new Map<number, boolean[]>();
    for (const { variable, value } of choices)
      cube.set(
        this.indexes.get(variable) ?? 0,
        variable.classes.map(([first]) => first === value),
      );
    for (const [name, tests] of groupBy(assumptions, ({ input }) => input)) {
      const level = this.indexes.get(name) ?? 0;
      cube.set(
        level,
        this.at(level).classes.map(([value]) => tests.every((test) => satisfies(value, test))),
      );
    }
    return this.diagram.cube(cube, [this.labelOf(outcome, choices), ...(isDoubtful ? [UNKNOWN_OUTCOME] : [])]);
  }

  /** An answer that repeats an input is named after it, so that its samples share a row. */
  private labelOf(outcome: string, choices: readonly Choice[]): string {
    const source = choices.find(
      ({ variable, value }) =>
        variable.isReturned && value === outcome && value !== '' && !variable.compared?.includes(value),
    );
    return source ? `<${source.variable.id}>` : outcome;
  }

  private splitOf(node: Node): Split {
    return remembered(this.splits, node, () => {
      const free = node.support.filter((level) => !node.support.some((outer) => holds(this.at(outer), this.at(level))));
      let best = this.splitAt(node, free[0] ?? node.level);
      for (const level of free.slice(1)) {
        if (this.diagram.steps + this.splits.size > this.reorderUntil) break;
        const other = this.splitAt(node, level);
        if (other.rows < best.rows) best = other;
      }
      return best;
    });
  }

  private splitAt(node: Node, level: number): Split {
    const outer = this.at(level);
    const inner = node.support.filter((each) => outer.variable && holds(outer, this.at(each)));
    const restOf = (value: number): Node => {
      const rest = this.diagram.restrict(node, level, value);
      if (outer.classes[value]?.[0] !== null) return rest;
      const absent = (each: number): number =>
        Math.max(
          0,
          this.at(each).classes.findIndex((values) => values.includes(null)),
        );
      return inner.reduce((left, each) => this.diagram.restrict(left, each, absent(each)), rest);
    };
    const branches = [...groupBy(outer.classes.keys(), restOf)].map(([rest, values]) => ({ values, rest }));
    // Short branches come first, and of those the ones that name their values.
    const rank = ({ values, rest }: Split['branches'][number]): number =>
      (rest.support.length > 0 ? 2 : 0) + Number('noneOf' in conditionOf(outer, values));
    branches.sort((a, b) => rank(a) - rank(b));
    return { level, branches, rows: branches.reduce((sum, { rest }) => sum + this.rowsOf(rest), 0) };
  }
}

/** The value that it starts with, else the fresh one, else any. */
function exampleOf({ classes, fresh = '' }: Variable, chosen: readonly number[]): Literal {
  const values = chosen.flatMap((index) => classes[index] ?? []);
  return !chosen.includes(0) && fresh !== '' && values.includes(fresh) ? fresh : (values[0] ?? null);
}

function conditionOf({ name: input, classes, variable }: Level, chosen: readonly number[]): Condition {
  const [inside, outside] = [true, false].map((side) => classes.filter((_, at) => chosen.includes(at) === side).flat());
  const [oneOf = [], noneOf = []] = [inside, outside];
  if (!variable) return chosen.includes(classes.length - 1) ? { input, noneOf } : { input, oneOf };
  const isRest =
    variable.sort === 'struct'
      ? oneOf.includes(true)
      : variable.covers === 'rest' && oneOf.includes(variable.fresh ?? '');
  return isRest ? { input, noneOf } : { input, oneOf };
}
