import { TermList } from '../decision/term-list.js';
import { isUnknownFor, outputsOf, termAt, type Logic, type Term, type TermId } from '../decision/terms.js';
import { comparisonOf, type Naming } from './naming.js';

/** What gives a number, a truth or a longer text, of which a literal says nothing about the input. */
const NOT_THE_VALUE = new Set<Term['op']>([
  ...(['length', 'identity', 'has', 'more', 'result', 'concat', 'round'] as const),
  ...(['add', 'subtract', 'multiply', 'divide', 'quotient', 'remainder', 'less', 'equal', 'isNil', 'isEmpty'] as const),
]);
const COUNTS = /^(?:\+|strings\.(?:Index|Count|Compare)\w*)$/;
const FIRST_IS_THE_VALUE = new Set<Term['op']>(['get', 'item', 'key', 'slice', 'format']);
const LOOKS_INTO = new Set<Term['op']>([
  ...(['input', 'get', 'has', 'item', 'key', 'more', 'length', 'spread', 'isNil', 'isEmpty'] as const),
]);

/** The literals that a decision's inputs are compared with, and which terms those inputs are. */
export function* comparisons(
  logic: Logic,
  live: Iterable<TermId>,
  naming: Naming,
): Generator<{ subjects: TermId[]; literals: string[] }> {
  const constants = (id: TermId): string[] =>
    naming.possibilities.of(id).flatMap((each) => {
      const term = termAt(logic, each);
      return term.op === 'constant' && term.value && term.value !== true ? [String(term.value)] : [];
    });
  for (const id of live) {
    const term = termAt(logic, id);
    if (comparisonOf(term) === undefined || naming.of(id).isKeyTest) continue;
    for (const arg of term.args) {
      const literals = constants(arg);
      const others = term.args.filter((other) => other !== arg);
      const isNumber = naming.possibilities.of(arg).some((each) => isNumeral(termAt(logic, each)));
      if (literals.length > 0) yield { subjects: subjectsOf(logic, others, naming, isNumber), literals };
    }
  }
}

/** The inputs whose values flow into some terms, changed or not. */
function subjectsOf(logic: Logic, starts: readonly TermId[], naming: Naming, isNumber: boolean): TermId[] {
  const seen = new Set(starts);
  const subjects: TermId[] = [];
  for (const id of seen) {
    const term = termAt(logic, id);
    if (!passesOnValue(term) || (isNumber && isCharacter(logic, term))) continue;
    const isNamed = term.op !== 'if' && naming.of(id).names.length > 0;
    if (isNamed) subjects.push(id);
    const onward = isNamed
      ? term.args.filter((arg) => isUnknownFor(termAt(logic, arg), 'among'))
      : valuesIn(term, naming.of(id).args);
    for (const arg of onward) seen.add(arg);
  }
  return subjects;
}

function isNumeral(term: Term): boolean {
  return term.op === 'constant' && typeof term.value === 'number';
}

/** A part of what is not known to be a list or a map may be a byte of a text, whose number is no value of that text. */
function isCharacter(logic: Logic, { op, args }: Term): boolean {
  const whole = op === 'get' || op === 'item' ? termAt(logic, args[0]) : undefined;
  if (!whole || whole.op === 'list' || whole.op === 'map') return false;
  return whole.op !== 'input' || whole.input.type === 'string';
}

function passesOnValue(term: Term): boolean {
  if (term.op === 'unknown') return !['caller', 'type', 'implementation', 'address'].includes(term.cause);
  return term.op === 'call' ? !COUNTS.test(term.name) : !NOT_THE_VALUE.has(term.op);
}

function valuesIn(term: Term, consulted: readonly TermId[]): readonly TermId[] {
  if (term.op === 'if') return term.args.slice(1);
  if (term.op === 'carried') return consulted.slice(0, 2);
  const isFirst = term.op === 'call' ? /^str(?:ings|conv)\./.test(term.name) : FIRST_IS_THE_VALUE.has(term.op);
  return isFirst ? term.args.slice(0, 1) : term.args;
}

/** The terms that the outputs still reach when no key of a scan passes its test. */
export function reachedWithoutKeys({ terms }: Logic, roots: readonly TermId[], naming: Naming): Set<TermId> {
  // Terms that come out alike under that assumption get one form, so that a choice between them drops out.
  const forms: (TermId | boolean)[] = [];
  const list = new TermList();
  const decided = new Map<TermId, TermId>();
  terms.forEach((term, id) => {
    const args = term.args.map((arg) => forms[arg]);
    const [when, then, otherwise] = args;
    const isDecided = term.op === 'if' && (typeof when === 'boolean' || then === otherwise);
    const arm = isDecided ? term.args[when === false ? 2 : 1] : undefined;
    if (arm !== undefined) decided.set(id, arm);
    const known = term.op === 'constant' && typeof term.value === 'boolean' ? term.value : forms[arm ?? -1];
    const numbered = args.map((form) => (typeof form === 'number' ? form : form ? -1 : -2));
    forms.push(naming.of(id).isKeyTest ? false : (known ?? list.add({ ...term, args: numbered })));
  });
  const reached = new Set(roots);
  for (const id of reached) {
    if (typeof forms[id] === 'boolean') continue;
    const arm = decided.get(id);
    for (const arg of arm === undefined ? naming.of(id).args : [arm]) reached.add(arg);
  }
  return reached;
}

/** The terms that are handed whole to something, as opposed to being looked into or tested for being there. */
export function usedWhole(logic: Logic, live: Iterable<TermId>): Set<TermId> {
  const whole = new Set(outputsOf(logic));
  for (const id of live) {
    const term = termAt(logic, id);
    const looksInto =
      term.op === 'unknown'
        ? ['type', 'among', 'passed'].includes(term.cause)
        : LOOKS_INTO.has(term.op) || (term.op === 'equal' && termAt(logic, term.args[1]).op === 'constant');
    if (!looksInto) for (const arg of term.args) whole.add(arg);
  }
  return whole;
}
