import { printLogic } from '../../src/decision/printer.js';
import { annotation, call, carried, CLASS, input, logicOf, round, term, unknown, when } from './terms.js';

const lines = (...args) => printLogic(logicOf(...args)).split('\n');

test('gives a term one line however often it is used, and a constant none', () => {
  const key = annotation('a');
  expect(lines(when(term('isEmpty', key), 'say "no"', call('strings.ToLower', key)))).toEqual([
    't0 = input field:Service.metadata.annotations map',
    't2 = get(t0, "a")',
    't3 = isEmpty(t2)',
    't5 = call strings.ToLower(t2)',
    't6 = if(t3, "say \\"no\\"", t5)',
    'answer t6',
  ]);
});

test.each([
  [CLASS, 'input field:Service.spec.class *string'],
  [input('object', 'Service.spec.type', 'string', { ordinal: 1 }), 'input field:Service.spec.type#2 string'],
  [input('flag', 'mode', 'bool'), 'input flag:mode bool'],
  [unknown('unresolved', 'outside.Pick'), 'unknown unresolved outside.Pick'],
  [term({ op: 'struct', names: ['A', 'B'] }, 1, null), 'struct {A, B}(1, null)'],
])('tells what a term is: %#', (answer, text) => {
  expect(lines(answer)[0].replace(/^t\d+ = /, '')).toBe(text);
});

test('prints loops, the failure and the effects', () => {
  const loops = [{ exit: true }, { parent: 0, exit: false, slots: [[0, round(1)]] }];
  expect(lines(carried(0, 1), { loops, fails: false, effects: { 'given.mode': 'x' } })).toEqual([
    't0 = carried 1.0',
    't5 = round 1',
    'loop 0 until true',
    'loop 1 in 0 until false',
    '  slot 0 = 0, then t5',
    'answer t0',
    'fails false',
    'effect on given.mode "x"',
  ]);
});

test('leaves out what no output depends on', () => {
  expect(printLogic({ ...logicOf(annotation('a')), results: [1] })).toBe('answer "a"');
});
