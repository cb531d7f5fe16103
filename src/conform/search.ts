// Holds one policy against the controller, under each set of settings.
import type { Mirror } from '../config/load.js';
import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import type { KubernetesObject } from '../decision/explore/objects.js';
import type { Variable } from '../decision/explore/domains.js';
import { tableOf } from '../decision/explore/table.js';
import type { Host } from '../host/host.js';
import { whyUnloadable, type Setup } from '../policy/apply.js';
import { withKyvernoStarted } from '../policy/batches.js';
import { baseFor, isValid } from './base.js';
import { Specimens, type Specimen } from './behaviour.js';
import { bySize, causesOf, shrunk, type Cause } from './causes.js';
import type { Controller } from './controller.js';
import { Generator } from './generate.js';
import { outcomesText } from './mirror.js';
import { testedByMirror, testedByPolicy } from './tested.js';
import { questionsFor, trialsOf, type Question, type Trial } from './trials.js';
import { costlyObjects, holding, unreadIn } from './unread.js';
import { requireGivable, requireOutcomes } from './validate.js';
import { variablesFor } from './variables.js';

const MOST_CAUSES = 10;

export interface Search {
  mirror: Mirror;
  controllers: readonly Controller[];
  specimens: Specimens;
  trials: Trial[];
  causes: Cause[];
  /** By unread input, an object that the policy gets wrong for not reading it. */
  blindSpots: Map<string, Trial>;
  /** The rows of the decisions' tables, and those whose example got a verdict. */
  rows: { all: number; reached: number };
  isCapped: boolean;
}

interface Plan {
  questions: Question[];
  /** How many rows the tables have, and their examples. */
  rows: number;
  examples: Specimen[];
  unread: { id: string; questions: Question[] }[];
  isCapped: boolean;
}

/** Throws CannotRun where the mirror does not fit the decisions. */
export async function search(
  host: Host,
  mirror: Mirror,
  setup: Setup,
  controllers: readonly [Controller, ...Controller[]],
): Promise<Search> {
  requireGivable(mirror, controllers);
  const base = baseFor(mirror, controllers[0], setup);
  return withKyvernoStarted(host, setup, (apply) =>
    searchWith(host, mirror, new Specimens(apply, setup, base), controllers),
  );
}

async function searchWith(
  host: Host,
  mirror: Mirror,
  specimens: Specimens,
  controllers: readonly [Controller, ...Controller[]],
): Promise<Search> {
  const { setup } = specimens;
  const tested = variablesFor([...testedByMirror(mirror), ...testedByPolicy(setup)], specimens.base);
  const plans = controllers.map((controller) => planFor(mirror, controller, specimens, tested));
  const questions = plans.flatMap((plan) => plan.questions);
  const unread = plans.flatMap((plan) => plan.unread);
  requireOutcomes(mirror, controllers, (name) =>
    unique(questions.flatMap(({ ways }) => ways.flatMap(({ outcomes }) => outcomes[name] ?? []))),
  );
  requireCovered(mirror, questions);

  await specimens.run([...questions, ...unread.flatMap((each) => each.questions)].map(({ specimen }) => specimen));
  await requireLoaded(host, specimens);
  const trials = trialsOf(mirror, questions, specimens);
  const judged = new Set(trials.filter(({ verdict }) => verdict !== 'unknown').map(({ specimen }) => specimen));
  const examples = plans.flatMap((plan) => plan.examples);
  const wrong = new Set(trials.filter(({ verdict }) => verdict === 'disagrees').map(({ specimen }) => specimen));
  const blindSpots = unread.flatMap(({ id, questions }) => {
    const costs = trialsOf(mirror, questions, specimens).filter(
      ({ verdict, specimen }) => verdict === 'disagrees' && !wrong.has(specimen),
    );
    return costs
      .sort(bySize)
      .slice(0, 1)
      .map((trial) => [id, trial] as const);
  });
  return {
    mirror,
    controllers,
    specimens,
    trials,
    causes: await shrunk(mirror, causesOf(trials).slice(0, MOST_CAUSES), specimens),
    blindSpots: new Map(blindSpots),
    rows: {
      all: plans.reduce((sum, { rows }) => sum + rows, 0),
      reached: examples.filter((each) => judged.has(each)).length,
    },
    isCapped: plans.some(({ isCapped }) => isCapped) || trials.length < questions.length,
  };
}

function planFor(mirror: Mirror, free: Controller, specimens: Specimens, tested: readonly Variable[]): Plan {
  const { base } = specimens;
  const unread = unreadIn(free);
  const controller = holding(free, unread, base);
  const { decisions, given, open } = controller;
  const tables = decisions.map(({ variants }) => tableOf(variants, { object: base, given, open }, mirror.maxObjects));
  const examples = tables.flatMap(({ rows }) => rows.map(({ example }) => example));
  const generator = new Generator(mirror, controller, base, tested);
  const { chosen, isCapped } = firstOf([examples, generator.objects()], specimens, mirror.maxObjects);
  return {
    questions: questionsFor(mirror, controller, chosen),
    rows: tables.reduce((sum, { rows, omitted }) => sum + rows.length + omitted, 0),
    examples: examples.map((example) => specimens.of(example)),
    unread: unread.map((id) => {
      const others = holding(
        free,
        unread.filter((other) => other !== id),
        base,
      );
      const released = { ...others, statuses: new Map([...free.statuses, [id, 'undecided' as const]]) };
      const objects = costlyObjects(mirror, controller, released, base).filter(isValid);
      return {
        id,
        questions: questionsFor(
          mirror,
          released,
          objects.map((object) => specimens.of(object)),
        ),
      };
    }),
    isCapped: isCapped || generator.isCapped || tables.some((table) => table.isCapped),
  };
}

function firstOf(
  sources: readonly Iterable<KubernetesObject>[],
  specimens: Specimens,
  most: number,
): { chosen: Specimen[]; isCapped: boolean } {
  const chosen = new Set<Specimen>();
  for (const source of sources) {
    for (const object of source) {
      if (isValid(object)) chosen.add(specimens.of(object));
      if (chosen.size > most) return { chosen: [...chosen].slice(0, most), isCapped: true };
    }
  }
  return { chosen: [...chosen], isCapped: false };
}

function requireCovered(mirror: Mirror, questions: readonly Question[]): void {
  const uncovered = questions.flatMap(({ ways }) => ways.filter(({ row }) => row === -1));
  const [first, ...others] = unique(uncovered.map(({ outcomes }) => outcomesText(outcomes)));
  if (first === undefined) return;
  const more = others.length > 0 ? `, nor where ${others.slice(0, 3).join(', nor where ')}` : '';
  const message = `No row of the mirror ${mirror.name} fits where ${first}${more}. Add one, with \`result: any\` if the policy may do as it likes.`;
  throw new CannotRun('invalid-config', message, mirror.placeOf('expect'));
}

async function requireLoaded(host: Host, { setup, behaviours }: Specimens): Promise<void> {
  if ([...behaviours.values()].some(({ results }) => results.length > 0)) return;
  const [reason] = await whyUnloadable(host, setup);
  const { name, file } = setup.policy;
  if (reason)
    throw new CannotRun('invalid-policy', `Kyverno cannot load ${name}. Correct what it names.\n${reason}`, { file });
}
