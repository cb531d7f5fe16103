// Goes through the situations that a decision tells apart, branching on a place only once a run has read it.
import { unique } from '../../core/values.js';
import { answerOf, type Answer } from '../answer.js';
import type { Situation } from '../inputs.js';
import type { Logic } from '../terms.js';
import { Domains, type Choice, type DomainOptions, type Variable } from './domains.js';
import { isInside } from './places.js';

export const MOST_CASES = 5000;
/** Runs times the terms of the decision, so that a large one gets fewer cases and no more time. */
const WORK_PER_CASE = 10_000;

/** One situation, which stands for all that make the same choices. No two cases share one. */
export interface Case {
  situation: Situation;
  /** For each place that was read, in the order of reading. */
  choices: readonly Choice[];
  /** By decision. */
  answers: Answer[];
}

export interface EnumerateOptions extends DomainOptions {
  mostCases?: number;
}

/** The cases of some decisions taken together, each a list of variants. Those nearest to `start` come first. */
export class Enumeration implements Iterable<Case> {
  readonly domains: Domains;
  /** Whether a pass has stopped at the cap, with cases left. */
  isCapped = false;

  constructor(
    private readonly decisions: readonly (readonly Logic[])[],
    start: Situation,
    private readonly options: EnumerateOptions = {},
  ) {
    this.domains = new Domains(decisions.flat(), start, options);
  }

  *[Symbol.iterator](): Iterator<Case> {
    const { mostCases = MOST_CASES } = this.options;
    const queue: Iterable<readonly Choice[]>[] = [[[]]];
    let [cases, work] = [0, 0];
    for (const siblings of queue) {
      for (const made of siblings) {
        this.isCapped = cases >= mostCases || work >= mostCases * WORK_PER_CASE;
        if (this.isCapped) return;
        const found = this.run(made);
        cases += 1;
        work += found.answers.reduce(
          (sum, { paths }, at) => sum + paths.length * (this.decisions[at]?.[0]?.terms.length ?? 0),
          0,
        );
        queue.push(departures(found.choices, made.length));
        yield found;
      }
    }
  }

  /** Whatever the run reads beyond the choices that are `made` has its first value. */
  private run(made: readonly Choice[]): Case {
    const choices = [...made];
    for (;;) {
      const situation = this.domains.situationOf(choices);
      const answers = this.decisions.map((variants) => answerOf(variants, situation));
      const reads = answers.flatMap(({ paths }) => paths.flatMap((path) => path.reads));
      // A look at all of a map comes last, so that the keys which are asked for by name branch first.
      const ordered = [...reads.filter(({ of }) => of !== 'keys'), ...reads.filter(({ of }) => of === 'keys')];
      const read = unique(ordered.flatMap((each) => this.domains.variablesOf(each)));
      // The run did not see the value of a place that is held, so what it read after that does not count.
      const held = read.find((variable) => isOpen(variable, choices) && isHeld(variable));
      for (const variable of held ? [held] : read)
        if (isOpen(variable, choices)) choices.push({ variable, value: variable.classes[0]?.[0] ?? null });
      if (!held) return { situation, choices, answers };
    }
  }
}

function isHeld({ classes }: Variable): boolean {
  return classes.length === 1;
}

/** Each way to keep the choices up to some point from `start` on, and to choose otherwise there. */
function* departures(choices: readonly Choice[], start: number): Generator<Choice[]> {
  for (const [index, { variable }] of choices.entries()) {
    if (index < start) continue;
    for (const [value = null] of variable.classes.slice(1)) yield [...choices.slice(0, index), { variable, value }];
  }
}

/** Whether the choices so far leave it free. Nothing lies inside what is absent, and what holds something is there. */
function isOpen(variable: Variable, choices: readonly Choice[]): boolean {
  return choices.every(({ variable: other, value }) =>
    value === null
      ? other !== variable && !isInside(variable.place, other.place)
      : other !== variable && !isInside(other.place, variable.place),
  );
}
