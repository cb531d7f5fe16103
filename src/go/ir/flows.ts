// Where values go inside one declaration, with no regard to the order of its steps.
import { groupBy } from '../../core/values.js';
import { blocksOf, exprsIn, type Block, type CallStep, type Expr, type Lowered, type Step } from './ir.js';

export class Flows {
  private readonly assigned;
  private cachedExprs?: Set<Expr>;

  constructor(private readonly lowered: Lowered) {
    this.assigned = groupBy(lowered.sets, ({ target }) => target.kind === 'local' && target.variable);
  }

  /** Every expression that some step depends on, in function literals too. */
  get exprs(): ReadonlySet<Expr> {
    return (this.cachedExprs ??= this.walk());
  }

  /** An expression and all that it may be a copy of. The result of a call that `passesOn` is one of its first argument. */
  sourcesOf(expr: Expr, passesOn: (call: CallStep) => boolean): Expr[] {
    const found = new Set([expr]);
    for (const each of found) {
      if (each.kind === 'local') {
        found.add(each.variable.initial);
        for (const { value } of this.assigned.get(each.variable) ?? []) found.add(value);
      } else if (each.kind === 'deref' || each.kind === 'address' || each.kind === 'assert') found.add(each.base);
      else if (each.kind === 'result' && each.index === 0 && each.call.args[0] && passesOn(each.call))
        found.add(each.call.args[0]);
    }
    return [...found];
  }

  private walk(): Set<Expr> {
    const { body, results } = this.lowered.routine;
    const found = new Set<Expr>();
    const add = (expr: Expr): void => {
      if (!found.has(expr)) for (const part of exprsIn(expr)) found.add(part);
    };
    const visit = ({ steps }: Block): void => {
      for (const step of steps) {
        operandsOf(step).forEach(add);
        blocksOf(step).forEach(visit);
      }
    };
    visit(body);
    for (const { initial } of results) add(initial);
    for (const expr of found) {
      if (expr.kind === 'local') add(expr.variable.initial);
      if (expr.kind === 'closure') visit(expr.routine.body);
    }
    return found;
  }
}

function operandsOf(step: Step): Expr[] {
  if (step.kind === 'set') return [step.target, step.value];
  if (step.kind === 'call') return [step.callee, ...step.args];
  if (step.kind === 'branch') return [step.condition];
  return step.kind === 'loop' && step.over ? [step.over] : [];
}
