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
  const tested = new Set<Variable | undefined>();
  const sets: SetStep[] = [];
  const visit = (block: Block, overwritten: Set<Variable>): void => {
    for (const step of block.steps) {
      const terms = operandsOf(step).flatMap(termsIn);
      for (const term of terms) {
        const isCarried = term.kind === 'local' && term.variable.declaredAt.order <= loop.before.order;
        if (isCarried && !overwritten.has(term.variable)) read.add(term.variable);
        if (term.kind === 'operation' && /^[=!]=$/.test(term.name) && term.args.some(namesState))
          for (const arg of term.args) tested.add(variableOf(arg));
      }
      if (step.kind === 'set' && step.target.kind !== 'index') sets.push(step);
      if (step.kind === 'set' && step.target.kind === 'local') overwritten.add(step.target.variable);
      for (const inner of blocksOf(step)) visit(inner, new Set(overwritten));
    }
  };
  visit(loop.body, new Set());
  const updates = sets.filter(({ target }) => read.has(variableOf(target)));
  const carried = new Set(updates.map(({ target }) => variableOf(target)));
  return updates.some(({ target, value }) => tested.has(variableOf(target)) || carried.has(variableOf(value)));
}

/** A test against a zero value only asks whether something has been found yet. */
function namesState(term: Term): boolean {
  return term.kind === 'global' || (term.kind === 'constant' && Boolean(term.value));
}

function operandsOf(step: Step): Term[] {
  if (step.kind === 'call') return [step.callee, ...step.args];
  if (step.kind === 'set') return [step.value];
  return step.kind === 'branch' ? [step.condition] : [];
}

function variableOf(term: Term): Variable | undefined {
  const root = rootOf(term);
  return root.kind === 'local' ? root.variable : undefined;
}
