import type { Evaluator } from './evaluator.js';
import type { Declaration } from './file.js';
import { pathTo, type CallStep } from './ir.js';
import { isSettled } from './vagueness.js';
import type { Value } from './values.js';

const MOST_GUARDED_CALLS = 4;

/** When the wiring calls a function, such as a setter or an option, as far as settings decide that. Undefined if it never does. */
export function whenCalled(evaluator: Evaluator, declaration: Declaration): Value | undefined {
  const { usages, graph, origins, budget } = evaluator;
  if (declaration.kind !== 'func' || /^(?:main|init)$/.test(declaration.name)) return graph.true;
  const calls = usages.callsOf(declaration);
  if (calls.length === 0) return undefined;
  if (calls.length > MOST_GUARDED_CALLS || calls.some(({ before }) => pathTo(before.block).length === 0))
    return graph.true;
  const guardsOf = ({ before: { block } }: CallStep): Value[] =>
    origins.framesOf(block.region).map((frame) =>
      pathTo(block)
        .map((branch) => budget.trace(() => evaluator.condition([branch], frame)))
        .reduce<Value>((all, each) => (each && isSettled(evaluator, each) ? graph.and(all, each) : all), graph.true),
    );
  return calls.flatMap(guardsOf).reduce((some, guard) => graph.or(some, guard), graph.false);
}
