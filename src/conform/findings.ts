// A search as a person reads it.
import type { Mirror } from '../config/load.js';
import type { Finding, Place } from '../core/finding.js';
import { unique, uniqueBy } from '../core/values.js';
import { count, listed, quoted } from '../core/words.js';
import { UNKNOWN_OUTCOME } from '../decision/answer.js';
import { conditionsOf, conditionText, valueText, type Condition } from '../decision/explore/conditions.js';
import type { KubernetesObject } from '../decision/explore/objects.js';
import { reasonsFor, type Reasons } from '../decision/explore/reasons.js';
import type { Setup } from '../policy/apply.js';
import { hasMatched, type Behaviour } from './behaviour.js';
import { bySize, type Cause } from './causes.js';
import { outcomesText, type Expectation, type Outcomes } from './mirror.js';
import type { Search } from './search.js';
import type { Trial } from './trials.js';

const LONGEST_MESSAGE = 400;
const MOST_INPUTS = 12;

export interface Disagreement {
  mirror: string;
  object: KubernetesObject;
  expected: Pick<Expectation, 'result' | 'sets'>;
  actual: Pick<Behaviour, 'result' | 'sets' | 'message'>;
  /** The controller's answer, and what it read on the way. */
  outcomes: Outcomes;
  inputs: Reasons['inputs'];
  /** What open inputs must be for it to answer so. */
  where: Condition[];
  environments: string[];
  /** How many objects were put down to the same cause. */
  objects: number;
}

export interface Coverage {
  mirror: string;
  policy: string;
  /** How many ran, how many of them the mirror asked something of, and how many got no verdict. */
  objects: number;
  compared: number;
  unknown: number;
  rows: number;
  rowsReached: number;
  isCapped: boolean;
}

export function coverageOf({ mirror, specimens, trials, rows, isCapped }: Search): Coverage {
  return {
    mirror: mirror.name,
    policy: mirror.policy,
    objects: specimens.behaviours.size,
    compared: objectsIn(trials.filter(isCompared)),
    unknown: objectsIn(trials.filter(({ verdict }) => verdict === 'unknown')),
    rows: rows.all,
    rowsReached: rows.reached,
    isCapped,
  };
}

function isCompared({ verdict }: Trial): boolean {
  return verdict !== 'free' && verdict !== 'unknown';
}

function rowsIn(trials: readonly Trial[]): Set<number | undefined> {
  return new Set(trials.flatMap(({ ways }) => ways.map(({ row }) => row)));
}

function objectsIn(trials: readonly Trial[]): number {
  return unique(trials.map(({ specimen }) => specimen)).length;
}

export function disagreementOf(mirror: Mirror, { smallest, trials }: Cause): Disagreement {
  const { specimen, answers, ways, way, behaviour } = smallest;
  const { result, sets } = mirror.expect[way.row ?? -1] ?? {};
  const inputs = answers.flatMap((answer) => reasonsFor(String(specimen.object.kind), answer).inputs);
  return {
    mirror: mirror.name,
    object: specimen.object,
    expected: { result, sets },
    actual: { result: behaviour.result, sets: behaviour.sets, message: behaviour.message?.slice(0, LONGEST_MESSAGE) },
    outcomes: way.outcomes,
    inputs: uniqueBy(inputs, ({ id }) => id),
    where: ways.length > 1 ? conditionsOf(way.assumptions) : [],
    environments: unique(trials.flatMap(({ controller }) => controller.environments)),
    objects: objectsIn(trials),
  };
}

export function findingsOf(search: Search): Finding[] {
  const { mirror, causes, trials, specimens } = search;
  const shown = (cause: Cause, headline: string): Pick<Finding, 'message' | 'object'> => ({
    message: `${headline}\n${account(search, cause)}`,
    object: cause.smallest.specimen.object,
  });
  const disagreements = causes.map((cause): Finding => {
    const like = objectsIn(cause.trials) > 1 ? `, and on ${objectsIn(cause.trials) - 1} more like it` : '';
    const headline = `${mirror.policy} and the controller disagree on this object${like}. Correct the policy, or the mirror ${mirror.name}.`;
    return { code: 'policy-disagrees', severity: 'error', ...shown(cause, headline), ...placeOf(specimens.setup) };
  });
  const waived = mirror.waive.map(({ reason }, index): Finding => {
    const covered = trials.filter(({ waiver }) => waiver === index).sort(bySize);
    const [smallest] = covered;
    const place = mirror.placeOf('waive', index);
    if (!smallest)
      return {
        code: 'verified-in-part',
        severity: 'warning',
        message: 'No disagreement needs this waiver. Remove it.',
        ...place,
      };
    const headline = `A disagreement on ${count(objectsIn(covered), 'object')} is waived: ${reason}`;
    return {
      code: 'policy-disagrees',
      severity: 'notice',
      ...shown({ smallest, trials: covered }, headline),
      waived: reason,
      ...place,
    };
  });
  const blindSpots = [...search.blindSpots].map(([symbol, smallest]): Finding => {
    const headline = `${symbol} is unread, so ${mirror.policy} can be wrong about this object.`;
    return {
      code: 'blind-spot',
      severity: 'notice',
      symbol,
      ...shown({ smallest, trials: [smallest] }, headline),
      ...mirror.placeOf(),
    };
  });
  return [...gapsIn(search), ...disagreements, ...waived, ...blindSpots];
}

function placeOf({ policy: { file, rendered, rules, document }, rule }: Setup): Place {
  const path = rule === undefined ? ['metadata', 'name'] : ['spec', 'rules', rules.indexOf(rule)];
  return { file, line: rendered ? undefined : document.lineOf(path) };
}

function account({ mirror, controllers }: Search, cause: Cause): string {
  const { outcomes, inputs, where, expected, actual, environments } = disagreementOf(mirror, cause);
  const { controller, way, behaviour } = cause.smallest;
  const read = [...inputs.map(({ id, value }) => `${id} is ${valueText(value)}`), ...where.map(conditionText)];
  const only = controllers.length > 1 ? ` in ${listed(environments)}` : '';
  const lacksContext = actual.result === 'error' && /Unknown key|context/.test(actual.message ?? '');
  return [
    `The controller at ${controller.ref}${only}: ${outcomesText(outcomes)}.`,
    ...read.slice(0, MOST_INPUTS).map((line) => `- ${line}`),
    ...(read.length > MOST_INPUTS ? [`- and ${read.length - MOST_INPUTS} more`] : []),
    `Row ${(way.row ?? 0) + 1} of the mirror: the policy ${deedText(expected)}.`,
    `In Kyverno: the policy ${behaviour.results.length > 0 ? deedText(actual) : 'does not match it'}.`,
    ...(lacksContext ? ["Kyverno looks nothing up here, so give the policy's context under `values`."] : []),
  ].join('\n');
}

function deedText({
  result,
  sets = {},
  message,
}: {
  result?: string;
  sets?: Record<string, unknown>;
  message?: string;
}): string {
  const words = message ? ` (${quoted(message)})` : '';
  if (result === 'error') return `fails with an error${words}`;
  if (result === 'deny') return `denies it${words}`;
  if (result === 'allow' || result === 'unchanged')
    return result === 'allow' ? 'allows it' : 'lets it through unchanged';
  return `sets ${listed(Object.entries(sets).map(([path, value]) => `${path} to ${JSON.stringify(value)}`))}`;
}

/** What keeps a search without disagreements from meaning much. */
function gapsIn(search: Search): Finding[] {
  const { mirror, trials } = search;
  const { objects, unknown, isCapped } = coverageOf(search);
  const doubts = listed(unique(trials.flatMap((trial) => trial.doubts ?? [])), 4);
  const partly = (message: string, ...path: (string | number)[]): Finding => ({
    code: 'verified-in-part',
    severity: 'warning',
    message,
    ...mirror.placeOf(...path),
  });
  const why = whyNothing(search, doubts);
  if (why !== undefined) return [{ code: 'nothing-verified', severity: 'error', message: why, ...mirror.placeOf() }];
  const used = rowsIn(trials.filter(({ verdict }) => verdict !== 'unknown'));
  return [
    ...(unknown > 0
      ? [partly(`The controller's answer is unknown for ${unknown} of ${count(objects, 'object')}: ${doubts}.`)]
      : []),
    ...(isCapped
      ? [
          partly(
            `The search stopped at its cap, with objects left untried. Raise \`maxObjects\` from ${mirror.maxObjects}, or split the mirror.`,
            'maxObjects',
          ),
        ]
      : []),
    ...mirror.expect.flatMap(({ result }, index) =>
      used.has(index) || result === 'any'
        ? []
        : {
            ...partly('No object is known to fit this row, so it was not tried.', 'expect', index),
            severity: 'notice' as const,
          },
    ),
  ];
}

/** Why a search shows nothing of the policy, if it does not. */
function whyNothing({ mirror, trials, specimens }: Search, doubts: string): string | undefined {
  const compared = trials.filter(isCompared);
  const hasUnknowns = trials.some(({ verdict }) => verdict === 'unknown');
  const unknown = `the controller's answer is unknown (${doubts}). Set open inputs under \`given\``;
  // A row that tests only the object holds whatever the controller does.
  if (compared.every(({ way }) => Object.values(way.outcomes).every((outcome) => outcome === UNKNOWN_OUTCOME))) {
    const isFree = compared.length === 0 && !hasUnknowns;
    const why = isFree ? 'every object falls under `result: any`. Say what the policy should do' : unknown;
    return `The mirror ${mirror.name} compared nothing: ${why}.`;
  }
  // An error is no deed, unless it is reported as a disagreement.
  if (
    !trials.some(({ verdict, behaviour }) =>
      behaviour.result === 'error' ? verdict === 'disagrees' : hasMatched(behaviour),
    )
  ) {
    const { kind, apiVersion } = specimens.base;
    const error = trials.find(({ behaviour }) => behaviour.result === 'error')?.behaviour.message;
    const failure = error === undefined ? '' : ` It fails with ${quoted(error.slice(0, LONGEST_MESSAGE))}.`;
    return `${mirror.policy} acted on none of ${count(specimens.behaviours.size, 'object')} (${String(apiVersion)} ${String(kind)}).${failure} Put what it needs to match in the mirror's \`base\` and \`values\`.`;
  }
  // A policy that does nothing meets every other row.
  const deeds = mirror.expect.flatMap(({ result, sets }, row) => (result === 'deny' || sets ? row : []));
  const tried = rowsIn(compared);
  if (!hasUnknowns || deeds.length === 0 || deeds.some((row) => tried.has(row))) return undefined;
  return `The mirror ${mirror.name} tried no row in which the policy denies or sets anything: ${unknown}.`;
}
