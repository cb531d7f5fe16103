import fc from 'fast-check';
import { answerOf } from '../../src/decision/answer.js';
import { areEquivalent } from '../../src/decision/equivalence.js';
import {
  and,
  annotation,
  ANNOTATIONS,
  call,
  carried,
  CLASS,
  equal,
  FINALIZER,
  input,
  logicOf,
  not,
  or,
  overFinalizers,
  term,
  unknown,
  when,
} from './terms.js';

const [A, B] = [equal(annotation('a'), 'x'), equal(annotation('b'), 'x')];
const A_IS_Y = equal(annotation('a'), 'y');
const COUNT = [0, term('add', carried(0), 1)];
const counting = (slot) => logicOf(carried(0), overFinalizers(slot));
const bothWays = (...sides) => {
  const [older, newer] = sides.map((side) => (side.terms ? side : logicOf(side)));
  return [areEquivalent(older, newer), areEquivalent(newer, older)];
};

test.each([
  ['conditions in another order', and(A, B), and(B, A)],
  ['a negation that is moved inwards', not(and(A, B)), or(not(A), not(B))],
  ['arms that are swapped with their condition', when(A, 1, 2), when(not(A), 2, 1)],
  ['the cases of a switch in another order', when(A, 1, when(A_IS_Y, 2, 3)), when(A_IS_Y, 2, when(A, 1, 3))],
  [
    'another default, which is a fact of the symbol',
    ...['a', 'b'].map((text) => input('flag', 'mode', 'string', { default: text })),
  ],
  ['another answer beside an error', logicOf(when(A, 1, 2), { fails: A }), logicOf(2, { fails: A })],
  [
    'the variables of a loop in another order',
    counting(COUNT),
    logicOf(carried(1), overFinalizers(['', FINALIZER], [0, term('add', carried(1), 1)])),
  ],
])('the same: %s', (_, older, newer) => {
  expect(bothWays(older, newer)).toEqual([true, true]);
});

test.each([
  ['another precedence', when(A, 1, when(B, 2, 3)), when(B, 2, when(A, 1, 3))],
  ['presence for emptiness', term('has', ANNOTATIONS, 'a'), not(term('isEmpty', annotation('a')))],
  ['a pointer for its target', term('isNil', CLASS), term('isEmpty', term('deref', CLASS))],
  ['another function', call('strings.ToLower', annotation('a')), call('strings.ToUpper', annotation('a'))],
  [
    'another object of the kind',
    ...[0, 1].map((ordinal) => input('object', 'Service.spec.type', 'string', { ordinal })),
  ],
  [
    'another argument to what is not followed',
    ...['a', 'b'].map((key) => unknown('unresolved', 'Pick', annotation(key))),
  ],
  ['another failure', logicOf(1, { fails: A }), logicOf(1, { fails: B })],
  ['another effect', logicOf(1, { effects: { status: A } }), logicOf(1, { effects: { status: B } })],
  ['another start of a loop', counting(COUNT), counting([1, COUNT[1]])],
  [
    'a loop that differs only from its tenth round',
    counting(COUNT),
    counting([0, when(equal(carried(0), 9), 0, COUNT[1])]),
  ],
])('not the same: %s', (_, older, newer) => {
  expect(bothWays(older, newer)).toEqual([false, false]);
});

test('decisions that count as the same give the same answers', () => {
  const values = [undefined, '', 'x', 'y', 'z'];
  const objects = values.flatMap((a) =>
    values.map((b) => ({ kind: 'Service', metadata: { annotations: JSON.parse(JSON.stringify({ a, b })) } })),
  );
  const answers = (logic) => objects.map((object) => answerOf([logic], { object }).outcomes).join(' ');
  const atom = fc.constantFrom(
    A,
    B,
    A_IS_Y,
    term('has', ANNOTATIONS, 'a'),
    term('isEmpty', annotation('a')),
    true,
    false,
  );
  const choice = (part) => fc.tuple(part, part, part).map((parts) => when(...parts));
  const condition = fc.oneof(atom, choice(atom));
  const logics = fc.sample(choice(condition), { seed: 1, numRuns: 50 }).map((each) => logicOf(each));
  const alike = logics.flatMap((newer, at) => {
    const older = logics.slice(0, at).find((each) => areEquivalent(each, newer));
    return older ? [[older, newer]] : [];
  });
  expect(alike.length).toBeGreaterThan(10);
  for (const [older, newer] of alike) expect(answers(newer)).toEqual(answers(older));
});
