// When code of the wiring runs, as far as settings decide that.
import type { Evaluator } from './evaluator.js';
import type { Declaration } from './file.js';
import type { Position } from './frames.js';
import { pathTo, type Exit, type Point } from './ir.js';
import { isSettled } from './vagueness.js';
import type { Value } from './values.js';

const MOST_GUARDED_CALLS = 4;
const DEEPEST_GUARD = 2;

export function whenReached(evaluator: Evaluator, { frame, point }: Position, depth = 0): Value {
  const { graph, budget } = evaluator;
  const settled = (path: Exit['path']): Value | undefined => {
    const condition = budget.trace(() => evaluator.condition(path, frame));
    return condition && isSettled(evaluator, condition) ? condition : undefined;
  };
  const taken = pathTo(point.block).flatMap((branch) => settled([branch]) ?? []);
  const left = returnsBefore(point).flatMap(({ path }) => settled(path) ?? []);
  const called =
    depth < DEEPEST_GUARD ? budget.trace(() => whenCalled(evaluator, frame.routine.declaration, depth + 1)) : undefined;
  return [...left.map((each) => graph.not(each)), ...taken].reduce(
    (all, each) => graph.and(all, each),
    called ?? graph.true,
  );
}

/** Undefined if the source never calls it. */
export function whenCalled(evaluator: Evaluator, declaration: Declaration, depth = 1): Value | undefined {
  const { usages, graph, origins } = evaluator;
  if (declaration.kind !== 'func' || /^(?:main|init)$/.test(declaration.name)) return graph.true;
  const calls = usages.callsOf(declaration);
  if (calls.length > MOST_GUARDED_CALLS) return graph.true;
  const guards = calls.flatMap(({ before: point }) =>
    origins.framesOf(point.block.region).map((frame) => whenReached(evaluator, { frame, point }, depth)),
  );
  return guards.length > 0 ? guards.reduce((some, guard) => graph.or(some, guard)) : undefined;
}

/** A return from `main` or from what runs a command, as after `--version`, ends the program and so decides nothing. */
function returnsBefore({ block, order }: Point): Exit[] {
  const { routine, loop } = block.region;
  const [scope] = routine.body.steps;
  if (
    loop ||
    routine.isLiteral ||
    routine.results.length > 0 ||
    routine.declaration.name === 'main' ||
    scope?.kind !== 'scope'
  )
    return [];
  return scope.exits.filter(({ point, failing }) => point.order < order && !failing);
}
