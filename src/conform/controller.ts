// The controller's side of a mirror: its decisions under one set of settings, and the row of `expect` that they pick.
import type { Mirror } from '../config/load.js';
import { uniqueBy } from '../core/values.js';
import { answerOf, UNKNOWN_OUTCOME, type Answer } from '../decision/answer.js';
import { areCompatible } from '../decision/explore/conditions.js';
import type { KubernetesObject } from '../decision/explore/objects.js';
import type { Settings } from '../decision/inputs.js';
import type { Assumption } from '../decision/run.js';
import type { Logic } from '../decision/terms.js';
import type { Status } from '../ledger/schema.js';
import { firstFit, type Outcomes } from './mirror.js';

const MOST_WAYS = 200;

export interface Controller extends Settings {
  ref: string;
  environments: string[];
  decisions: { name: string; variants: Logic[] }[];
  /** What the ledger says of each input of those decisions, by id. */
  statuses: ReadonlyMap<string, Status>;
}

/** One way in which all the decisions can go for an object. There are several where an input is open. */
export interface Way {
  outcomes: Outcomes;
  assumptions: Assumption[];
  /** Its row of `expect`: -1 for none, and undefined where that is not known. */
  row: number | undefined;
}

export function answersFor({ decisions, given, open }: Controller, object: KubernetesObject): Answer[] {
  return decisions.map(({ variants }) => answerOf(variants, { object, given, open }));
}

export function waysOf(mirror: Mirror, { decisions }: Controller, object: unknown, answers: readonly Answer[]): Way[] {
  let ways: Omit<Way, 'row'>[] = [{ outcomes: {}, assumptions: [] }];
  for (const [index, { name }] of decisions.entries()) {
    const own = endsOf(answers[index]);
    const ends = ways.length * own.length > MOST_WAYS ? endsOf(undefined) : own;
    ways = ways
      .flatMap((way) =>
        ends.map(({ outcome, assumptions }) => ({
          outcomes: { ...way.outcomes, [name]: outcome },
          assumptions: [...way.assumptions, ...assumptions],
        })),
      )
      .filter(({ assumptions }) => areCompatible(assumptions));
  }
  const fewestFirst = ways.sort((a, b) => a.assumptions.length - b.assumptions.length);
  return uniqueBy(fewestFirst, ({ outcomes }) => JSON.stringify(outcomes)).map((way) => ({
    ...way,
    row: firstFit(mirror, 'expect', way.outcomes, object),
  }));
}

function endsOf(answer: Answer | undefined): { outcome: string; assumptions: Assumption[] }[] {
  const { outcomes = [UNKNOWN_OUTCOME], paths = [] } = answer ?? {};
  if (outcomes.includes(UNKNOWN_OUTCOME)) return [{ outcome: UNKNOWN_OUTCOME, assumptions: [] }];
  return outcomes.length > 1 ? paths : outcomes.map((outcome) => ({ outcome, assumptions: [] }));
}

/** Whether two names of inputs overlap, as a list does with a field of its first item. */
export function areRelated(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b]
    .map((name) => name.replace(/^key of /, ''))
    .sort((x, y) => x.length - y.length);
  return long.startsWith(short) && /^(?:$|[.[# ])/.test(long.slice(short.length));
}

/** The open inputs of a way that the policy is said to account for. Only `given` can tell what it would find there. */
export function ungivenIn({ statuses }: Controller, { assumptions }: Way): string[] {
  const decided = [...statuses].filter(([, status]) => status !== 'undecided').map(([id]) => id);
  return decided.filter((id) => assumptions.some(({ input }) => areRelated(id, input)));
}
