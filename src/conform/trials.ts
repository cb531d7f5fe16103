// The controller's answer for an object, held against what the policy did with it.
import type { Mirror } from '../config/load.js';
import { withinTime } from '../core/query.js';
import { unique } from '../core/values.js';
import type { Answer } from '../decision/answer.js';
import { unknownText } from '../decision/explore/reasons.js';
import type { Behaviour, Specimen, Specimens } from './behaviour.js';
import { answersFor, ungivenIn, waysOf, type Controller, type Way } from './controller.js';
import { firstFit, meets } from './mirror.js';

export interface Question {
  specimen: Specimen;
  controller: Controller;
  answers: Answer[];
  ways: Way[];
}

export interface Trial extends Question {
  behaviour: Behaviour;
  /** `free` is an object of which the mirror asks nothing. */
  verdict: 'agrees' | 'disagrees' | 'waived' | 'free' | 'unknown';
  /** The way that the verdict is about. */
  way: Way;
  /** Its index in `waive`. */
  waiver?: number;
  /** Why the verdict is unknown. */
  doubts?: string[];
}

export function questionsFor(mirror: Mirror, controller: Controller, specimens: readonly Specimen[]): Question[] {
  const answered = specimens.map((specimen) => ({
    specimen,
    controller,
    answers: answersFor(controller, specimen.object),
  }));
  return withinTime(mirror.name, () =>
    answered.map((each) => ({ ...each, ways: waysOf(mirror, controller, each.specimen.object, each.answers) })),
  );
}

/** Of those that were run. */
export function trialsOf(mirror: Mirror, questions: readonly Question[], { behaviours }: Specimens): Trial[] {
  return withinTime(mirror.name, () =>
    questions.flatMap((question) => {
      const behaviour = behaviours.get(question.specimen);
      return behaviour ? { ...question, behaviour, ...verdictOn(mirror, question, behaviour) } : [];
    }),
  );
}

function verdictOn(
  mirror: Mirror,
  { specimen, controller, answers, ways }: Question,
  behaviour: Behaviour,
): Pick<Trial, 'verdict' | 'way' | 'waiver' | 'doubts'> {
  const [first = { outcomes: {}, assumptions: [], row: undefined }] = ways;
  const isKnown = ({ row = -1 }: Way): boolean => row >= 0;
  const broken = ways.filter((way) => isKnown(way) && !meets(mirror, way.row ?? -1, behaviour));
  // Where an open input picks the row, the policy is wrong only if it is wrong for all, or does not look at that input.
  const certain =
    broken.length === ways.length ? broken : broken.filter((way) => ungivenIn(controller, way).length === 0);
  const waivers = certain.map((way) => firstFit(mirror, 'waive', way.outcomes, specimen.object) ?? -1);
  const unwaived = certain[waivers.indexOf(-1)];
  if (unwaived) return { verdict: 'disagrees', way: unwaived };
  if (certain[0]) return { verdict: 'waived', way: certain[0], waiver: waivers[0] };
  if (broken.length > 0 || ways.length === 0 || !ways.every(isKnown)) {
    const ungiven = broken
      .flatMap((way) => ungivenIn(controller, way))
      .map((id) => `an input that is not given: ${id}`);
    const doubts = unique([...ungiven, ...answers.flatMap(({ unknowns }) => unknowns.map(unknownText))]);
    return { verdict: 'unknown', way: first, doubts };
  }
  const binding = ways.find(({ row = -1 }) => mirror.expect[row]?.result !== 'any');
  return binding ? { verdict: 'agrees', way: binding } : { verdict: 'free', way: first };
}
