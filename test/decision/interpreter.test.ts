import { answerOf } from '../../src/decision/answer.js';
import { checkLogic } from '../../src/decision/checker.js';
import {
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
  overFinalizers,
  round,
  term,
  unknown,
  when,
} from './terms.js';

function answer(logic, object = {}, settings = {}) {
  expect(checkLogic(logic)).toEqual([]);
  return answerOf([logic], { object: { kind: 'Service', ...object }, ...settings });
}
const outcomes = (...args) => answer(...args).outcomes;
const annotated = (annotations) => ({ metadata: { annotations } });

test.each([
  ['a quotient is cut toward zero', term('quotient', -7, 2), '-3'],
  ['a remainder has the sign of the dividend', term('remainder', -7, 2), '-1'],
  ['a division by zero panics', term('quotient', 1, 0), 'unknown'],
  ['the length of a string is in bytes', term('length', 'é'), '2'],
  ['strings are ordered by their bytes', term('less', '\uffff', '😀'), 'true'],
  ['an index beyond the end panics', term('get', term('list', term('append', 1)), 1), 'unknown'],
  ['a later key replaces an earlier', term('map', term('put', 'a', 1), term('put', 'a', 2)), '{"a":2}'],
  ['a deleted key is absent', term('has', term('map', term('put', 'a', 1), term('delete', 'a')), 'a'), 'false'],
  ['a pointer to nothing is not nil', term('isNil', term('address', '')), 'false'],
  ['the arm that is not taken is not run', when(true, 'a', term('quotient', 1, 0)), 'a'],
])('%s', (_, value, expected) => {
  expect(outcomes(logicOf(value))).toEqual([expected]);
});

test('an absent key differs from an empty one only in its presence', () => {
  const both = (value) => [{}, annotated({ a: '' })].flatMap((object) => outcomes(logicOf(value), object));
  expect(both(term('has', ANNOTATIONS, 'a'))).toEqual(['false', 'true']);
  expect(both(term('isEmpty', annotation('a')))).toEqual(['true', 'true']);
});

test('an optional field is nil only when absent, and then has no target', () => {
  expect(outcomes(logicOf(term('isNil', CLASS)), { spec: { class: '' } })).toEqual(['false']);
  expect(outcomes(logicOf(term('isNil', CLASS)))).toEqual(['true']);
  expect(answer(logicOf(term('deref', CLASS))).unknowns).toMatchObject([{ cause: 'panic' }]);
});

test('a call that fails makes the outcome an error', () => {
  const parsed = call('strconv.ParseBool', annotation('a'));
  const logic = logicOf(parsed, { fails: not(term('isNil', term('result', parsed, 1))) });
  expect(['T', 'yes'].flatMap((a) => outcomes(logic, annotated({ a })))).toEqual(['true', 'error']);
});

test('a setting has its default until it is given, and any value where it is open', () => {
  const logic = logicOf(when(input('flag', 'strict', 'bool', { default: 'true' }), 'deny', 'allow'));
  expect(outcomes(logic)).toEqual(['deny']);
  expect(outcomes(logic, {}, { given: { 'flag:strict': 'false' } })).toEqual(['allow']);
  expect(outcomes(logic, {}, { open: ['flag:strict'] })).toEqual(['allow', 'deny']);
});

test('a lookup may find anything, but not two things at once', () => {
  const found = input('lookup', 'Describe', 'string');
  const logic = logicOf(when(equal(found, 'a'), when(equal(found, 'b'), 'both', 'a'), 'other'));
  expect(outcomes(logic)).toEqual(['a', 'other']);
});

describe('what is unknown', () => {
  const PICKED = unknown('unresolved', 'outside.Pick');

  test('goes one way in a run, also where it is the arm of a condition', () => {
    const throughArm = when(equal(annotation('a'), ''), PICKED, false);
    expect(outcomes(logicOf(when(throughArm, when(PICKED, 'same', 'other'), when(PICKED, 'other', 'same'))))).toEqual([
      'same',
    ]);
  });

  test('is named where the outcome hangs on it', () => {
    expect(answer(logicOf(when(PICKED, 'a', 'b')))).toMatchObject({
      outcomes: ['a', 'b', 'unknown'],
      unknowns: [{ cause: 'unresolved', subject: 'outside.Pick' }],
    });
  });

  test('does not count where both ways end alike', () => {
    expect(outcomes(logicOf(when(PICKED, 'a', annotation('k'))), annotated({ k: 'a' }))).toEqual(['a']);
  });

  test('includes a call that has no model', () => {
    expect(answer(logicOf(call('example.org/outside.Hash', 'a'))).unknowns).toMatchObject([{ cause: 'library' }]);
  });
});

describe('a loop', () => {
  test.each([0, 1, 3, 200])('runs over a list of %i at its real length', (length) => {
    const finalizers = Array.from({ length }, (_, at) => `f${at}`);
    const logic = logicOf(carried(0), overFinalizers(['>', term('concat', carried(0), FINALIZER)]));
    expect(outcomes(logic, { metadata: { finalizers } })).toEqual([`>${finalizers.join('')}`]);
  });

  test('sets its variables all at once', () => {
    const swapping = {
      exit: equal(round(), 2),
      slots: [
        ['a', carried(1)],
        ['b', carried(0)],
      ],
    };
    expect(outcomes(logicOf(term('concat', carried(0), carried(1)), { loops: [swapping] }))).toEqual(['ba']);
  });

  test('starts anew in each round of its parent', () => {
    const outer = { exit: equal(round(), 4), slots: [[0, term('add', carried(0), round(1))]] };
    const inner = { parent: 0, exit: equal(round(1), round()) };
    expect(outcomes(logicOf(carried(0), { loops: [outer, inner] }))).toEqual(['6']);
  });

  test('that never ends is unknown', () => {
    expect(answer(logicOf(round(), { loops: [{ exit: false }] })).unknowns).toMatchObject([{ cause: 'limit' }]);
  });
});

test.each([
  ['^db$', 'db', ['true']],
  ['^db$', 'db2', ['false']],
  ['^db', 'db2', ['true']],
  ['db$', 'db2', ['false']],
  ['b', 'db2', ['true']],
  ['^d.$', 'db', ['unknown']],
])('the regular expression %s on %s is known only where it is plain text', (pattern, text, expected) => {
  const matches = term({ op: 'method', name: 'MatchString' }, call('regexp.MustCompile', pattern), text);
  expect(outcomes(logicOf(matches))).toEqual(expected);
});
