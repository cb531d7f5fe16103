// A registry is a package-level map that one function fills, as in `register(v); return all[v.Name]`.
import type { Engine } from '../eval/engine.js';
import { lineage, textOf, type Frame, type Position, type Value } from '../eval/values.js';
import { pathTo, type CallStep, type Exit, type Expr, type ExprOf, type Point, type Routine } from '../ir/ir.js';
import type { Store } from '../ir/usages.js';
import type { Declaration } from '../syntax/file.js';

/**
 * The struct that this very run has registered under the key that `read` looks up. Tracing the map as a whole would
 * give every entry of the program instead.
 */
export function registered(engine: Engine, read: ExprOf<'index' | 'has'>, position: Position): Value | undefined {
  const { typing, types, usages } = engine;
  const registry = read.base.kind === 'global' ? typing.declarationOf(read.base) : undefined;
  if (registry?.kind !== 'var' || types.shape(typing.of(read)).kind !== 'struct') return undefined;
  const stores = usages.storesToGlobal(registry);
  const [registrar, another] = new Set(stores.map(({ point }) => point.block.region.routine));
  const store = another ? undefined : stores.find((each) => takesNewKeys(engine, each, registry));
  const step = store?.step;
  if (!registrar || step?.kind !== 'set' || step.target.kind !== 'index') return undefined;
  const key = engine.value(read.key, position.frame);
  if (textOf(key) === undefined) return undefined;
  const stored = step.target.key;
  const run = earlierRuns(engine, registrar, position).find((frame) => engine.value(stored, frame) === key);
  return run && engine.value(step.value, run);
}

/** Whether a store is sure to run for a key that the registry does not have yet. */
function takesNewKeys({ typing }: Engine, { point }: Store, registry: Declaration): boolean {
  const saysPresent = (condition: Expr, holds: boolean): boolean | undefined => {
    if (condition.kind === 'local' && !condition.variable.assigned)
      return saysPresent(condition.variable.initial, holds);
    if (condition.kind === 'operation' && condition.name === '!' && condition.args[0])
      return saysPresent(condition.args[0], !holds);
    const table = condition.kind === 'has' ? condition.base : undefined;
    return table?.kind === 'global' && typing.declarationOf(table) === registry ? holds : undefined;
  };
  const answers = (path: Exit['path']): (boolean | undefined)[] =>
    path.map(({ condition, holds }) => saysPresent(condition, holds));
  const { routine, loop } = point.block.region;
  const [scope] = routine.body.steps;
  const earlier = scope?.kind === 'scope' ? scope.exits.filter((exit) => exit.point.order < point.order) : [];
  return (
    !loop &&
    answers(pathTo(point.block)).every((isPresent) => isPresent === false) &&
    earlier.every(({ path, failing }) => failing || answers(path).includes(true))
  );
}

/** The runs of a function that are sure to have come before a position, latest first. */
function earlierRuns({ typing, calls }: Engine, routine: Routine, position: Position): Frame[] {
  const isCall = ({ callee }: CallStep): boolean =>
    callee.kind === 'global' && typing.declarationOf(callee) === routine.declaration;
  return lineage(position).flatMap(({ frame, point }) =>
    callsBefore(point)
      .filter(isCall)
      .flatMap((step) => calls.resolve(step, frame))
      .flatMap(({ run }) => ('region' in run && run.routine === routine ? [run] : [])),
  );
}

function callsBefore({ block, index }: Point): CallStep[] {
  const own = block.steps.slice(0, index).filter((step) => step.kind === 'call');
  return [...own.reverse(), ...(block.parent ? callsBefore(block.parent) : [])];
}
