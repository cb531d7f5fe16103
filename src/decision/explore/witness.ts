// A smallest situation in which two releases of a decision answer differently.
import { unique, uniqueBy } from '../../core/values.js';
import { listed } from '../../core/words.js';
import { UNKNOWN_OUTCOME, type Answer, type Path } from '../answer.js';
import type { Settings } from '../inputs.js';
import type { Assumption } from '../run.js';
import { inputId, type Logic } from '../terms.js';
import { areCompatible, conditionsOf, conditionText, outcomeText, valueText, type Condition } from './conditions.js';
import { isUsual, type Choice } from './domains.js';
import { Enumeration, type Case } from './enumerate.js';
import { smallestObject, type KubernetesObject } from './objects.js';
import { ANY_KIND, inputTermsOf, keyMapAt, kindsOf } from './places.js';

/** For each of two searches: with the settings as they are, and with others. */
const MOST_WITNESS_CASES = 500;
const MOST_PATHS = 40;

export interface Witness {
  object: KubernetesObject;
  /** The settings that were read and do not have their defaults, by id. */
  given: Record<string, unknown>;
  /** What lookups and other open inputs must be. */
  when: Condition[];
  before: string;
  after: string;
  /** All of that in one line. */
  summary: string;
}

/** Finding none shows nothing: the search is capped, and passes over whatever is unknown. */
export function witnessOf(
  before: readonly Logic[],
  after: readonly Logic[],
  settings: Settings = {},
): Witness | undefined {
  const [older, newer] = [kindsOf(before), kindsOf(after)];
  const reads = (kinds: string[], kind: string): boolean => kinds.includes(kind) || kinds.includes(ANY_KIND);
  const kind = [...newer, ...older].find((each) => reads(older, each) && reads(newer, each) && each !== ANY_KIND);
  if (kind === undefined && !(older.includes(ANY_KIND) && newer.includes(ANY_KIND))) return undefined;
  const start = { ...settings, object: smallestObject(kind ?? ANY_KIND) };
  const ids: Ids = [idsOf(before), idsOf(after)];
  const hasSettings = ids.flat().some((id) => /^(flag|gate|env):/.test(id));
  for (const variesSettings of hasSettings ? [false, true] : [false]) {
    for (const found of new Enumeration([before, after], start, { variesSettings, mostCases: MOST_WITNESS_CASES })) {
      const split = splitIn(found.answers, ids);
      if (split) return described(found, split);
    }
  }
  return undefined;
}

/** Of the inputs that are not on the object, in the older and in the newer release. */
type Ids = [string[], string[]];

function idsOf(variants: readonly Logic[]): string[] {
  return unique(variants.flatMap(inputTermsOf).map(({ input }) => inputId(input)));
}

/** Two paths that can both be taken and end differently, with the fewest assumptions. */
function splitIn([before, after]: readonly Answer[], [older, newer]: Ids): [Path, Path] | undefined {
  if (!before || !after) return undefined;
  const known = ({ paths, unknowns }: Answer): Path[] =>
    unknowns.some(({ cause }) => cause === 'limit')
      ? []
      : paths.filter(({ outcome }) => outcome !== UNKNOWN_OUTCOME).slice(0, MOST_PATHS);
  const sizeOf = ([a, b]: [Path, Path]): number => conditionsOf([...a.assumptions, ...b.assumptions]).length;
  return known(before)
    .flatMap((was) => known(after).flatMap((is): [Path, Path][] => (was.outcome === is.outcome ? [] : [[was, is]])))
    .filter(([was, is]) => areCompatible([...was.assumptions, ...is.assumptions]))
    .sort((a, b) => sizeOf(a) - sizeOf(b))
    .find(([was, is]) => {
      const assumptions = [...was.assumptions, ...is.assumptions];
      const [lost, gained] = [unshared(was, newer), unshared(is, older)];
      // An open input that only one release has may be what the other knows by another name.
      const mayBeRenamed = (lost.isAssumed && gained.isUsed) || (gained.isAssumed && lost.isUsed);
      return !mayBeRenamed && isSure(before, was, assumptions) && isSure(after, is, assumptions);
    });
}

function unshared({ assumptions, reads }: Path, others: readonly string[]): { isAssumed: boolean; isUsed: boolean } {
  const isOwn = (name: string): boolean =>
    !others.some((id) => name.startsWith(id) && /^(?:$|[.[# ])/.test(name.slice(id.length)));
  const isAssumed = assumptions.some(({ input }) => isOwn(input.replace(/^key of /, '')));
  return { isAssumed, isUsed: isAssumed || reads.some(({ id }) => id !== undefined && isOwn(id)) };
}

/** Whether every run that the assumptions allow ends as this one does. */
function isSure({ paths }: Answer, { outcome }: Path, assumptions: readonly Assumption[]): boolean {
  return paths.every(
    (path) => (path.outcome === outcome && !path.isDoubtful) || !areCompatible([...assumptions, ...path.assumptions]),
  );
}

function described({ situation, choices }: Case, [was, is]: [Path, Path]): Witness {
  const { object } = situation;
  const read = [...was.reads, ...is.reads].map(({ id }) => id);
  const given = Object.fromEntries(Object.entries(situation.given ?? {}).filter(([id]) => read.includes(id)));
  const when = conditionsOf([...was.assumptions, ...is.assumptions]);
  const circumstances = [
    ...Object.entries(given).map(([id, value]) => `${id} is ${valueText(value)}`),
    ...when.map(conditionText),
  ];
  const subject = objectText(
    String(object.kind),
    choices.filter(({ variable }) => variable.place.id === undefined),
  );
  const where = circumstances.length > 0 ? `, where ${listed(circumstances)}` : '';
  const summary = `${subject}${where}: ${outcomeText(was.outcome)} → ${outcomeText(is.outcome)}`;
  return { object, given, when, before: was.outcome, after: is.outcome, summary };
}

function objectText(kind: string, choices: readonly Choice[]): string {
  const noun = kind === ANY_KIND ? 'an object' : `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}`;
  const nameOf = ({ variable }: Choice): string => variable.id.replace(`field:${kind}.`, '').replace(':', ' ');
  const isAbsent = ({ variable, value }: Choice): boolean =>
    value === null || (variable.sort === 'list' && value === 0);
  const present = choices
    .filter((choice) => !isAbsent(choice) && !isUsual(choice))
    .map((choice) => {
      const { sort } = choice.variable;
      if (sort === 'list') return `${String(choice.value)} of ${nameOf(choice)}`;
      return sort === 'struct' ? nameOf(choice) : `${nameOf(choice)} = ${JSON.stringify(choice.value)}`;
    });
  if (present.length > 0) return `${noun} with ${listed(present)}`;
  const absent = uniqueBy(choices.filter(isAbsent), nameOf);
  const keyMaps = unique(absent.map(({ variable }) => keyMapAt(variable.place.path)));
  if (absent.length === 2 && keyMaps.length === 1 && keyMaps[0]) return `${noun} with neither ${keyMaps[0]}`;
  if (absent.length <= 2) return absent.length === 0 ? noun : `${noun} without ${absent.map(nameOf).join(' or ')}`;
  return `${noun} with none of the ${absent.length} inputs that are read`;
}
