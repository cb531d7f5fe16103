// What one round of a loop hands on to the next.
import {
  blocksOf,
  rootOf,
  termsIn,
  type Block,
  type LoopStep,
  type SetStep,
  type Step,
  type Term,
  type Variable,
} from './ir.js';

const verdicts = new WeakMap<LoopStep, boolean>();

/** Whether later rounds may do what the first two cannot: the loop moves through states, or passes values along. */
export function evolves(loop: LoopStep): boolean {
  const verdict = verdicts.get(loop) ?? (!loop.over || hasStates(loop));
  verdicts.set(loop, verdict);
  return verdict;
}

function hasStates(loop: LoopStep): boolean {
  const read = new Set<Variable | undefined>();
  const sets: SetStep[] = [];
  const visit = (block: Block, overwritten: Set<Variable>): void => {
    for (const step of block.steps) {
      for (const variable of operandsOf(step).flatMap(variablesIn))
        if (variable.declaredAt.order <= loop.before.order && variable !== loop.stop && !overwritten.has(variable))
          read.add(variable);
      if (step.kind === 'set') sets.push(step);
      if (step.kind === 'set' && step.target.kind === 'local') overwritten.add(step.target.variable);
      for (const inner of blocksOf(step)) visit(inner, new Set(overwritten));
    }
  };
  visit(loop.body, new Set());
  const updates = sets.filter(({ target }) => target.kind !== 'index' && read.has(variableOf(target)));
  const carried = new Set(updates.map(({ target }) => variableOf(target)));
  const states = updates.filter(({ value }) => value.kind === 'constant' || value.kind === 'global');
  const passesOn = ({ value }: SetStep): boolean =>
    value.kind === 'result'
      ? !accumulates(value.call.callee) && value.call.args.some((arg) => carried.has(variableOf(arg)))
      : carried.has(variableOf(value));
  return states.length > 1 || updates.some(passesOn);
}

function accumulates(callee: Term): boolean {
  return callee.kind === 'global' && (callee.qualified || ['append', 'min', 'max'].includes(callee.member.name));
}

function operandsOf(step: Step): Term[] {
  if (step.kind === 'call') return [step.callee, ...step.args];
  if (step.kind === 'set') return [step.value];
  return step.kind === 'branch' ? [step.condition] : [];
}

function variablesIn(term: Term): Variable[] {
  return termsIn(term).flatMap((each) => (each.kind === 'local' ? [each.variable] : []));
}

function variableOf(term: Term): Variable | undefined {
  const root = rootOf(term);
  return root.kind === 'local' ? root.variable : undefined;
}
