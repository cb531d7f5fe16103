// What one round of a loop hands on to the next.
import {
  blocksOf,
  exprsIn,
  rootOf,
  type Block,
  type Expr,
  type LoopStep,
  type SetStep,
  type Step,
  type Variable,
} from '../ir/ir.js';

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
      const exprs = operandsOf(step).flatMap(exprsIn);
      for (const expr of exprs) {
        const isCarried = expr.kind === 'local' && expr.variable.declaredAt.order <= loop.before.order;
        if (isCarried && !overwritten.has(expr.variable)) read.add(expr.variable);
        if (expr.kind === 'operation' && /^[=!]=$/.test(expr.name) && expr.args.some(namesState))
          for (const arg of expr.args) tested.add(variableOf(arg));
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
function namesState(expr: Expr): boolean {
  return expr.kind === 'global' || (expr.kind === 'constant' && Boolean(expr.value));
}

function operandsOf(step: Step): Expr[] {
  if (step.kind === 'call') return [step.callee, ...step.args];
  if (step.kind === 'set') return [step.value];
  return step.kind === 'branch' ? [step.condition] : [];
}

function variableOf(expr: Expr): Variable | undefined {
  const root = rootOf(expr);
  return root.kind === 'local' ? root.variable : undefined;
}
