// A decision, run on the repository's objects at both releases.
import { isRepeated } from '../chart/settings.js';
import type { Finding } from '../core/finding.js';
import { sameSet } from '../core/order.js';
import { answerOf, UNKNOWN_OUTCOME, type Answer } from '../decision/answer.js';
import { ANY_KIND, kindsOf } from '../decision/explore/places.js';
import type { Settings } from '../decision/inputs.js';
import type { Logic } from '../decision/terms.js';
import type { Decision } from '../derive/types.js';
import type { HeldObject } from './holdings.js';
import { owns } from './ownership.js';
import { valueIn } from './given.js';
import type { Install, Move } from './types.js';
import { releaseName, upstreamOf } from './wording.js';

export interface Derived {
  decision: Decision;
  variants: Logic[];
}

export const MOST_OBJECTS = 500;

/** `name` is the decision's, in a preset or a ledger. */
export function changedOutcomes(
  move: Move,
  name: string,
  [was, is]: readonly [Derived, Derived],
  objects: readonly HeldObject[],
): { findings: Finding[]; untried: number } {
  const [kind] = kindsOf(is.variants);
  const subjects = objects.filter((object) => kind === ANY_KIND || object.kind === kind);
  const settings = new Map(
    move.after.installs.map((install, index) => {
      const pair = [settingsOf(move.before.installs[index] ?? install, was), settingsOf(install, is)] as const;
      return [JSON.stringify(pair), pair];
    }),
  );
  const findings = subjects.slice(0, MOST_OBJECTS).flatMap((object) =>
    [...settings.values()].flatMap(([old, now]): Finding[] => {
      const before = answerOf(was.variants, { object: object.value, ...old });
      const after = answerOf(is.variants, { object: object.value, ...now });
      if (!differ(before, after) || !isConcerned(move, object, after)) return [];
      const message =
        `In ${releaseName(move.after)}, ${name} gives this ${object.kind} ${outcomesOf(after)}, where it gave ` +
        `${outcomesOf(before)}. Say on the object which you want.`;
      const { file, line } = object;
      const upstream = upstreamOf(move.after, { at: [is.decision.at] });
      return [
        { code: 'outcome-changed', severity: 'warning', message, file, line, symbol: `decision:${name}`, upstream },
      ];
    }),
  );
  return { findings, untried: Math.max(0, subjects.length - MOST_OBJECTS) };
}

function settingsOf(install: Install, { decision }: Derived): Settings {
  const given: Record<string, string> = {};
  const open: string[] = [];
  for (const symbol of decision.symbols.filter(({ kind }) => kind !== 'field')) {
    const setting = valueIn(install, symbol);
    if (setting && 'value' in setting && !isRepeated(setting.value)) given[symbol.id] = setting.value;
    else if (setting) open.push(symbol.id);
  }
  return { given, open };
}

/** With an unknown among them, either side may have the other's outcomes too. */
function differ(a: Answer, b: Answer): boolean {
  return ![...a.outcomes, ...b.outcomes].includes(UNKNOWN_OUTCOME) && !sameSet(a.outcomes, b.outcomes);
}

/** A decision that goes by keys alone answers for any object, even one that the controller never takes up. */
function isConcerned({ before, after }: Move, { keys }: HeldObject, { paths }: Answer): boolean {
  const readsSpec = paths.some(({ reads }) => reads.some(({ id, path }) => id === undefined && path[0] === 'spec'));
  return readsSpec || keys.some((key) => owns(before, key) || owns(after, key));
}

function outcomesOf({ outcomes }: Answer): string {
  return outcomes.map((outcome) => outcome || '""').join(' or ');
}
