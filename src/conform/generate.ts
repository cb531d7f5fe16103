// Chooses the objects to run. The full product of all values is far too slow, so it goes by the decisions' own rows.
import type { Mirror } from '../config/load.js';
import { own, remembered, unique, uniqueBy } from '../core/values.js';
import { FRESH, type Choice, type Domains, type Variable } from '../decision/explore/domains.js';
import { Enumeration, type Case } from '../decision/explore/enumerate.js';
import { isAllowedAt, type KubernetesObject } from '../decision/explore/objects.js';
import type { Literal } from '../decision/terms.js';
import type { Controller } from './controller.js';
import { fitsOutcomes, outcomesNamed, type Outcomes } from './mirror.js';

/** A variable with more classes than this is one whose values the analysis could not group. */
const MOST_MAIN_VALUES = 7;

/** One way through one decision, with the others set so that its outcome matters. */
interface Anchor {
  choices: readonly Choice[];
  decision: string;
  /** The choices that this decision read. */
  trail: Choice[];
  /** The outcomes of the other decisions, and of all. */
  background: string;
  outcomes: string;
}

/** Changes to an anchor. Of those with the same changes and `context`, one is enough. */
interface Variation {
  changes: Choice[];
  context: string;
}

export class Generator {
  readonly cases: Case[];
  readonly isCapped: boolean;
  private readonly domains: Domains;
  /** By decision, all that it can read. */
  private readonly variables = new Map<string, Set<Variable>>();
  /** What only the policy or the mirror tests. */
  readonly foreign: Variable[];

  constructor(
    private readonly mirror: Mirror,
    private readonly controller: Controller,
    base: KubernetesObject,
    private readonly tested: readonly Variable[],
  ) {
    const { decisions, given, open } = controller;
    const variants = decisions.map((each) => each.variants);
    const enumeration = new Enumeration(variants, { object: base, given, open }, { mostCases: mirror.maxObjects / 2 });
    this.cases = [...enumeration];
    this.isCapped = enumeration.isCapped;
    this.domains = enumeration.domains;
    const read = new Set(this.cases.flatMap(({ choices }) => choices.map(({ variable }) => variable.id)));
    this.foreign = tested.filter(({ id }) => !read.has(id) && own(given, id) === undefined);
  }

  /** The most telling first, so that a cap cuts off the least. There may be repeats. */
  *objects(): Iterable<KubernetesObject> {
    for (const { situation } of this.cases) yield situation.object;
    const anchors = this.anchors();
    const seen = new Set<string>();
    for (const layer of ['boundaries', 'singles', 'pairs'] as const) {
      for (const anchor of anchors) {
        for (const { changes, context } of this[layer](anchor)) {
          const key = `${context} ${keyOf(changes)}`;
          if (seen.has(key)) continue;
          seen.add(key);
          yield this.domains.situationOf(changed(anchor.choices, changes)).object;
        }
      }
    }
  }

  /** Every spelling, near miss and literal of the policy, wherever the controller looks at it. */
  private *boundaries({ decision, trail, background }: Anchor): Iterable<Variation> {
    for (const [index, { variable }] of trail.entries()) {
      if (variable.classes.length === 1) continue;
      const context = `${decision} ${background} ${keyOf(trail.slice(0, index))}`;
      const longer = (variable.compared ?? []).flatMap((each) =>
        each && typeof each === 'string' ? `${each}-${FRESH}` : [],
      );
      const answers = variable.isReturned ? this.mirror.expect.flatMap((row) => outcomesNamed(row, decision)) : [];
      const values = [
        ...variable.classes.flat(),
        ...this.allowed(variable, [...longer, ...answers]),
        ...this.strangers(variable),
      ];
      for (const value of values) yield { changes: [{ variable, value }], context };
    }
  }

  /** Each input that the controller ignores on this way, since a policy may not. */
  private *singles(anchor: Anchor): Iterable<Variation> {
    const context = contextOf(anchor);
    for (const choice of this.ignored(anchor)) yield { changes: [choice], context };
    for (const variable of this.foreign) {
      for (const [index, value] of othersOf(variable).entries())
        yield { changes: [{ variable, value }], context: index === 0 ? context : anchor.outcomes };
    }
  }

  /** Two at once, for a fault that needs both. */
  private *pairs(anchor: Anchor): Iterable<Variation> {
    const ignored = this.ignored(anchor).filter(({ value }) => value !== '');
    const strangers = anchor.trail.flatMap(({ variable }) =>
      this.strangers(variable).map((value) => ({ variable, value })),
    );
    const foreign = this.foreign.flatMap((variable) =>
      othersOf(variable)
        .filter((value, index) => index === 0 || (value && value !== FRESH))
        .map((value) => ({ variable, value })),
    );
    yield* pairsOf(ignored, [], contextOf(anchor));
    yield* pairsOf([...strangers, ...foreign], ignored, anchor.outcomes);
  }

  private ignored({ decision, choices }: Anchor): Choice[] {
    return [...(this.variables.get(decision) ?? [])]
      .filter((variable) => !choices.some((choice) => choice.variable === variable))
      .flatMap((variable) =>
        mainValuesOf(variable)
          .slice(1)
          .map((value) => ({ variable, value })),
      );
  }

  /** The policy's literals for an input, where the controller does not know them. */
  private strangers(variable: Variable): Literal[] {
    const literals = this.tested.find(({ id }) => id === variable.id)?.classes.flat() ?? [];
    return this.allowed(variable, literals).filter((value) => !variable.classes.flat().includes(value));
  }

  private allowed({ classes, covers, place, sort }: Variable, values: readonly Literal[]): Literal[] {
    if (covers === 'all' || sort !== 'scalar') return [];
    const type = typeof classes.flat().find((value) => value !== null);
    return values.filter((value) => typeof value === type && isAllowedAt(place.path, value));
  }

  private anchors(): Anchor[] {
    const { decisions } = this.controller;
    const outcomesOf = ({ answers }: Case): Outcomes =>
      Object.fromEntries(decisions.map(({ name }, index) => [name, answers[index]?.outcomes[0] ?? '']));
    const plain = this.cases.filter(({ choices }) =>
      choices.every(({ variable, value }) => mainValuesOf(variable).includes(value)),
    );
    return decisions.flatMap(({ name }, index) => {
      const possible = unique(this.cases.flatMap(({ answers }) => answers[index]?.outcomes ?? []));
      const variables = remembered(this.variables, name, () => new Set<Variable>());
      const trailOf = ({ choices, answers }: Case): Choice[] => {
        const reads = answers[index]?.paths.flatMap((path) => path.reads) ?? [];
        const read = new Set(reads.flatMap((each) => this.domains.variablesOf(each)));
        return choices.filter(({ variable }) => read.has(variable));
      };
      for (const { variable } of this.cases.flatMap(trailOf)) variables.add(variable);
      const matters = (each: Case): boolean =>
        unique(possible.map((outcome) => this.asked({ ...outcomesOf(each), [name]: outcome }))).filter(Boolean).length >
        1;
      const anchors = (plain.some(matters) ? plain.filter(matters) : plain).map((each) => ({
        choices: each.choices,
        decision: name,
        trail: trailOf(each),
        background: JSON.stringify({ ...outcomesOf(each), [name]: undefined }),
        outcomes: JSON.stringify(outcomesOf(each)),
      }));
      return uniqueBy(anchors, contextOf);
    });
  }

  /** What the mirror may ask for these outcomes, whatever the object. Empty where it asks nothing. */
  private asked(outcomes: Outcomes): string {
    const rows = this.mirror.expect.filter((row) => fitsOutcomes(row, outcomes) !== false);
    const reached = rows.slice(0, rows.findIndex(({ object }) => object === undefined) + 1 || undefined);
    if (reached.at(-1)?.result === 'any') return '';
    return JSON.stringify(reached.map(({ object, result, sets }) => [object, result, sets]));
  }
}

function keyOf(choices: readonly Choice[]): string {
  return JSON.stringify(choices.map(({ variable, value }) => [variable.id, value]));
}

function contextOf({ decision, background, trail }: Anchor): string {
  return `${decision} ${background} ${keyOf(trail)}`;
}

function changed(choices: readonly Choice[], changes: readonly Choice[]): Choice[] {
  return [...new Map([...choices, ...changes].map((choice) => [choice.variable, choice])).values()];
}

function othersOf({ classes }: Variable): Literal[] {
  return classes.slice(1).flat();
}

/** One of each class, the first value first. */
function mainValuesOf({ classes, compared = [], fresh = FRESH }: Variable): Literal[] {
  const firsts = classes.map(([value = null]) => value);
  if (firsts.length <= MOST_MAIN_VALUES) return firsts;
  const main = firsts.filter((value, index) => index < 3 || [...compared, fresh, ''].includes(value));
  return main.slice(0, 2 * MOST_MAIN_VALUES);
}

/** Each of `choices` with each later one, and with each of `others`. */
function* pairsOf(choices: readonly Choice[], others: readonly Choice[], context: string): Iterable<Variation> {
  for (const [index, first] of choices.entries()) {
    for (const second of [...choices.slice(index + 1), ...others])
      if (first.variable !== second.variable) yield { changes: [first, second], context };
  }
}
