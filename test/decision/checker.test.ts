import { checkLogic } from '../../src/decision/checker.js';
import { annotation, carried, equal, FINALIZER, logicOf, overFinalizers, round, term, when } from './terms.js';

const CONDITION = equal(annotation('a'), 'x');

test.each([
  ['a choice', logicOf(when(CONDITION, 'a', null), { fails: CONDITION })],
  ['a part under a condition', logicOf(term('list', when(CONDITION, term('append', 1), term('skip'))))],
  ['a loop', logicOf(carried(0), overFinalizers(['', term('concat', carried(0), FINALIZER)]))],
])('finds no fault in %s', (_, logic) => {
  expect(checkLogic(logic)).toEqual([]);
});

test.each([
  ['t2 (add) takes number, and t0 is string.', logicOf(term('add', 'a', 1))],
  ['t3 (if) takes bool, and t0 is number.', logicOf(when(1, 'a', 'b'))],
  ['t5 (add) takes number, and t3 is string.', logicOf(term('add', when(true, 'a', 'b'), 1))],
  ['t1 (equal) lacks an argument.', logicOf(term('equal', 1))],
  ['t2 (isNil) takes nothing, and t1 is number.', logicOf(term('isNil', 1, 2))],
  ['t1 (list) takes part, and t0 is number.', logicOf(term('list', 1))],
  ['An output takes any, and t1 is part.', logicOf(term('append', 1))],
  ['An output takes bool, and t1 is string.', logicOf(1, { fails: 'no' })],
  ['t0 (round) belongs to no loop.', logicOf(round())],
  ['t0 (carried) belongs to no loop.', logicOf(carried(1), { loops: [{ exit: true, slots: [[0, 0]] }] })],
  ['The exit of loop 0 takes bool, and t1 is number.', logicOf(round(), { loops: [{ exit: 3 }] })],
  ['A slot of loop 0 takes any, and t2 is part.', logicOf(1, { loops: [{ exit: true, slots: [[1, term('skip')]] }] })],
  ['Loop 0 stands before its parent.', logicOf(1, { loops: [{ parent: 1, exit: true }, { exit: true }] })],
  ['t0 (isNil) takes any, and t0 is not defined before it.', { ...logicOf(1), terms: [{ op: 'isNil', args: [0] }] }],
])('%s', (fault, logic) => {
  expect(checkLogic(logic)).toEqual([fault]);
});
