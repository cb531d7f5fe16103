// Drafts a mirror from what a policy does today. Whether it should do so is for a person to say.
import type { Mirror } from '../config/load.js';
import { groupBy, unique, uniqueBy } from '../core/values.js';
import { UNKNOWN_OUTCOME } from '../decision/answer.js';
import { FRESH, type Variable } from '../decision/explore/domains.js';
import type { KubernetesObject } from '../decision/explore/objects.js';
import { givableIds } from '../decision/explore/places.js';
import type { Host } from '../host/host.js';
import { isSetting, parseId } from '../ledger/symbols.js';
import type { Setup } from '../policy/apply.js';
import { applyPolicy } from '../policy/batches.js';
import { baseFor, isValid } from './base.js';
import { gistOf, Specimens, type Behaviour } from './behaviour.js';
import { pathText, withChanges, type Change } from './changes.js';
import { answersFor, areRelated, type Controller } from './controller.js';
import { Generator } from './generate.js';
import type { Expectation, Outcomes } from './mirror.js';
import { testedByPolicy } from './tested.js';
import { holding, unreadIn } from './unread.js';
import { variablesFor } from './variables.js';

const EXAMPLES_OF_AN_ANSWER = 5;
const MOST_ANSWERS = 24;
const MOST_SWITCHES = 12;

export type Draft = Partial<Pick<Mirror, 'given' | 'base'>> & { expect: Partial<Expectation>[] };

interface Example {
  outcomes: Outcomes;
  object: KubernetesObject;
}

/** What the policy mostly does, for each answer of the controller. */
type Habits = { outcomes: Outcomes; behaviour: Behaviour }[];

/** `blank` names the policy and the decisions. Undefined if the policy treats all their answers alike. */
export async function propose(host: Host, blank: Mirror, setup: Setup, free: Controller): Promise<Draft | undefined> {
  const base = baseFor(blank, free, setup);
  const held = holding(free, unreadIn(free), base);
  const given = absentLookups(held, new Generator(blank, held, base, []));
  const controller = { ...held, given: { ...held.given, ...given } };
  const generator = new Generator(blank, controller, base, variablesFor(testedByPolicy(setup), base));
  const examples = examplesOf(generator, controller);
  const specimens = new Specimens((objects) => applyPolicy(host, setup, objects), setup, base);
  const habitsUnder = async (changes: readonly Change[][]): Promise<Habits[]> => {
    const tried = changes.map((some) =>
      examples
        .map(({ outcomes, object }) => ({ outcomes, specimen: specimens.of(withChanges(object, some)) }))
        .filter(({ specimen }) => isValid(specimen.object)),
    );
    await specimens.run(tried.flat().map(({ specimen }) => specimen));
    return tried.map((some) =>
      habitsOf(
        some.flatMap(({ outcomes, specimen }) => {
          const behaviour = specimens.behaviours.get(specimen);
          return behaviour ? { outcomes, behaviour } : [];
        }),
      ),
    );
  };

  // What only the policy tests may switch it on, as a class does, or off, as an exemption does.
  const switches = generator.foreign.flatMap(switchesOf).slice(0, MOST_SWITCHES);
  const starts = [[], ...switches.map((change) => [change])];
  const tried = await habitsUnder(starts);
  const best = tried.findIndex((habits) => varietyOf(habits) > 1);
  const [start, habits] = [starts[best], tried[best]];
  if (!start || !habits) return undefined;
  const flipped = await habitsUnder(switches.map((change) => (start.includes(change) ? [] : [...start, change])));
  const rowOf = (behaviour: Behaviour): Partial<Expectation> => expectationOf(behaviour, habits);
  const exemptions = switches.flatMap((change, index) => {
    const [first] = flipped[index] ?? [];
    return first && varietyOf(flipped[index] ?? []) === 1
      ? { object: testOf(change, start.includes(change)), ...rowOf(first.behaviour) }
      : [];
  });
  return {
    ...(Object.keys(given).length > 0 && { given }),
    ...(start.length > 0 && { base: withChanges({}, start) }),
    expect: [
      ...exemptions,
      ...fewestRows(habits).map(({ outcomes, behaviour }) => ({ when: outcomes, ...rowOf(behaviour) })),
    ],
  };
}

/** Each input that would leave the answer open is taken to be absent. */
function absentLookups({ decisions, statuses, given = {} }: Controller, { cases }: Generator): Record<string, null> {
  const paths = cases.flatMap(({ answers }) => answers.flatMap((answer) => answer.paths));
  const open = unique(paths.flatMap(({ assumptions }) => assumptions.map(({ input }) => input)));
  const ids = decisions
    .flatMap(({ variants }) => givableIds(variants))
    .filter((id) => statuses.size === 0 || statuses.has(id))
    .filter(
      (id) =>
        !isSetting(parseId(id).kind) &&
        !Object.hasOwn(given, id) &&
        open.some((input) => input.startsWith(id) && areRelated(id, input)),
    );
  return Object.fromEntries(ids.map((id) => [id, null]));
}

function examplesOf({ cases }: Generator, controller: Controller): Example[] {
  const known = cases.flatMap(({ situation: { object } }) => {
    const answers = answersFor(controller, object).map(
      ({ outcomes }) => (outcomes.length === 1 && outcomes[0]) || UNKNOWN_OUTCOME,
    );
    const outcomes = Object.fromEntries(controller.decisions.map(({ name }, index) => [name, answers[index] ?? '']));
    return answers.includes(UNKNOWN_OUTCOME) || !isValid(object) ? [] : { outcomes, object };
  });
  const byAnswer = [...groupBy(known, ({ outcomes }) => JSON.stringify(outcomes)).values()];
  return byAnswer.slice(0, MOST_ANSWERS).flatMap((group) => group.slice(0, EXAMPLES_OF_AN_ANSWER));
}

function habitsOf(seen: Habits): Habits {
  return [...groupBy(seen, ({ outcomes }) => JSON.stringify(outcomes)).values()].flatMap((group) => {
    const alike = [...groupBy(group, ({ behaviour }) => gistOf(behaviour)).values()];
    return alike.sort((a, b) => b.length - a.length)[0]?.[0] ?? [];
  });
}

function varietyOf(habits: Habits): number {
  return unique(habits.map(({ behaviour }) => gistOf(behaviour))).length;
}

/** The policy's own literals, or else any value. */
function switchesOf({ place, classes }: Variable): Change[] {
  const values = classes.slice(1).flat();
  const literals = values.filter((value) => value && value !== FRESH);
  return (literals.length > 0 ? literals : values.slice(0, 1)).map((value) => ({
    path: place.path.map(String),
    value: value ?? undefined,
  }));
}

function testOf({ path, value }: Change, isNegated: boolean): string {
  if (value === FRESH || value === undefined)
    return isNegated === (value === FRESH) ? `!(${pathText(path)})` : pathText(path);
  const literal = typeof value === 'string' && !/['\\]/.test(value) ? `'${value}'` : `\`${JSON.stringify(value)}\``;
  return `${pathText(path)} ${isNegated ? '!=' : '=='} ${literal}`;
}

function expectationOf({ result, sets }: Behaviour, habits: Habits): Partial<Expectation> {
  if (result === 'sets') return { sets };
  if (result !== 'unchanged') return { result: result === 'deny' ? result : 'any' };
  return { result: habits.some(({ behaviour }) => behaviour.result === 'sets') ? result : 'allow' };
}

/** A row leaves out each decision that makes no difference to it. */
function fewestRows(habits: Habits): Habits {
  const widened = habits.map(({ outcomes, behaviour }) => {
    let when = Object.entries(outcomes);
    for (const condition of when) {
      const wider = when.filter((other) => other !== condition);
      const fitting = habits.filter((habit) =>
        wider.every(([decision, outcome]) => habit.outcomes[decision] === outcome),
      );
      if (varietyOf(fitting) === 1) when = wider;
    }
    return { outcomes: Object.fromEntries(when), behaviour };
  });
  return uniqueBy(widened, ({ outcomes }) => JSON.stringify(outcomes));
}
