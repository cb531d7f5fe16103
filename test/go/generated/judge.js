// Holds pinledger to Go's answers. `product` is `{ host, logics, diff, isChanged, answerOf }`, from src/ or from dist/.
import { moduleOf, PANIC, runGo } from './go.js';
import { listing, simplerThan, sourceOf } from './tree.js';

const ENTRIES = ['.:decide'];

function filesOf(source) {
  const files = moduleOf(source);
  return { paths: Object.keys(files), read: (path) => Buffer.from(files[path]), fingerprint: () => undefined };
}

/** Adds to each program Go's answers `before` and `after` its edit. */
export function withAnswers(programs) {
  const answers = runGo(
    programs.flatMap(({ tree, objects }) => [false, true].map((side) => ({ source: sourceOf(tree, side), objects }))),
  );
  return programs.map((program, index) => ({ ...program, before: answers[2 * index], after: answers[2 * index + 1] }));
}

/** Undefined for a function that pinledger refuses aloud, such as one that reads nothing. */
async function unlessRefused(work) {
  try {
    return (await work)[0];
  } catch (error) {
    if (error.code === 'derivation-failed' || error.code === 'limit-exceeded') return undefined;
    throw error;
  }
}

/**
 * A verdict for each object. It is `exact` where the outcomes are Go's answers and no others, and `wrong` where one of
 * Go's is missing with no "unknown" in its place. Where Go has several answers, they depend on the order of a map.
 */
export async function judgeAnswers({ host, logics, answerOf }, { tree, objects, before }) {
  const derived = await unlessRefused(logics(host, filesOf(sourceOf(tree)), ENTRIES));
  const isConstant = new Set(before.flat()).size === 1;
  return objects.map((object, index) => {
    const go = before[index];
    if (!derived) return { verdict: 'refused', cause: isConstant ? 'Go has one answer for all objects' : 'other' };
    if (go.includes(PANIC)) return { verdict: 'panic' };
    const { outcomes, unknowns } = answerOf(derived.variants, { object });
    const found = { object, go, outcomes };
    if (outcomes.includes('unknown')) return { ...found, verdict: 'unknown', cause: causeOf(unknowns, go) };
    if (!go.every((answer) => outcomes.includes(answer))) return { ...found, verdict: 'wrong' };
    return { ...found, verdict: outcomes.length === go.length ? 'exact' : 'wider' };
  });
}

function causeOf([{ cause, subject }], go) {
  if (go.length > 1) return 'Go itself has several answers';
  return cause === 'library' ? `${cause} ${subject}` : cause;
}

/** Go tells the two apart where each has one answer for an object, whatever the order of maps, and they differ. */
export async function judgeEdit({ host, diff, isChanged }, { tree, objects, before, after }) {
  const isFirm = (answers) => answers.length === 1 && answers[0] !== PANIC;
  const index = objects.findIndex((_, at) => isFirm(before[at]) && isFirm(after[at]) && before[at][0] !== after[at][0]);
  if (index < 0) return { verdict: 'alike' };
  const difference = await unlessRefused(diff(host, filesOf(sourceOf(tree)), filesOf(sourceOf(tree, true)), ENTRIES));
  const verdict = !difference ? 'refused' : isChanged(difference) ? 'noticed' : 'wrong';
  return { verdict, object: objects[index], go: before[index], edited: after[index] };
}

/** A failure in words, with the smallest program found that still fails on the same object. */
export async function explain(product, judge, program, failure) {
  const simpler = simplerThan(program.tree).map((tree) => ({ ...program, tree, objects: [failure.object] }));
  for (const candidate of simpler.length > 0 ? withAnswers(simpler) : []) {
    const [found] = [await judge(product, candidate)].flat();
    if (found.verdict === 'wrong') return explain(product, judge, candidate, found);
  }
  return describe(program, failure);
}

export function describe({ seed, tree }, { object, go, edited, outcomes }) {
  const [first, second] = [go, edited ?? outcomes].map((answers) => JSON.stringify(answers));
  const what = edited
    ? `${first} before the edit and ${second} after, and diff sees no change`
    : `${first}, and pinledger ${second}`;
  return `Seed ${seed}: Go answers ${what}.\n${listing(tree, Boolean(edited))}\n${JSON.stringify(object)}`;
}
