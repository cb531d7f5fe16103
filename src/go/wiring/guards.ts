// When code of the wiring runs, as far as settings decide that.
import type { Engine } from '../eval/engine.js';
import type { Position, Value } from '../eval/values.js';
import { pathTo, type Exit, type Point, type Routine } from '../ir/ir.js';
import { shortName, type Declaration } from '../syntax/file.js';
import { isSettled } from './widening.js';

const MOST_GUARDED_CALLS = 4;
const DEEPEST_GUARD = 2;

interface Search {
  depth: number;
  /** Whether the early returns of a function count. */
  countsReturns(routine: Routine): boolean;
}

/** A return from `main` or from what runs a command, as after `--version`, ends the program and so decides nothing. */
const EFFECT: Search = {
  depth: 0,
  countsReturns: ({ isLiteral, results, declaration }) =>
    !isLiteral && results.length === 0 && shortName(declaration) !== 'main',
};

export function whenReached(engine: Engine, position: Position): Value {
  return allOf(engine, guardsAt(engine, position, EFFECT));
}

/** Undefined if the source never calls it. */
export function whenCalled(engine: Engine, declaration: Declaration): Value | undefined {
  const guards = guardsOfCalls(engine, declaration, { ...EFFECT, depth: 1 });
  return guards && allOf(engine, guards);
}

/** For each of some places that give a value, the conditions that pick it over another. Those that they share do not. */
export function whenPicked(engine: Engine, positions: readonly (Position | undefined)[]): Value[] {
  const { graph } = engine;
  const search = { depth: 0, countsReturns: () => true };
  const tried = positions.map((position) =>
    engine.tentatively(() => (position ? guardsAt(engine, position, search) : [])),
  );
  const all = tried.map(({ value }) => value);
  return tried.map((attempt) => {
    const own = attempt.value;
    const rivals = all.filter((other) => own.some((guard) => other.includes(graph.not(guard))));
    const picking = own.filter((guard) => rivals.some((other) => !other.includes(guard)));
    if (picking.length > 0) attempt.keep();
    return allOf(engine, picking);
  });
}

function guardsAt(engine: Engine, { frame, point }: Position, search: Search): Value[] {
  const { graph, budget } = engine;
  if (engine.isCoarse) return [];
  const settled = (path: Exit['path']): Value[] => {
    const condition = budget.trace(() => engine.condition(path, frame));
    return condition && isSettled(engine, condition) ? [condition] : [];
  };
  const above = (): Value[] | undefined =>
    guardsOfCalls(engine, frame.routine.declaration, { ...search, depth: search.depth + 1 });
  const returns = search.countsReturns(frame.routine) ? returnsBefore(point) : [];
  return [
    ...((search.depth < DEEPEST_GUARD ? budget.trace(above) : undefined) ?? []),
    ...returns.flatMap(({ path }) => settled(path)).map((left) => graph.not(left)),
    ...pathTo(point.block).flatMap((branch) => settled([branch])),
  ];
}

function guardsOfCalls(engine: Engine, declaration: Declaration, search: Search): Value[] | undefined {
  const { usages, graph, origins } = engine;
  if (engine.isCoarse || declaration.kind !== 'func' || /^(?:main|init)$/.test(shortName(declaration))) return [];
  const calls = usages.callsOf(declaration);
  if (calls.length > MOST_GUARDED_CALLS) return [];
  const ways = calls.flatMap(({ before: point }) =>
    origins.framesOf(point.block.region).map((frame) => guardsAt(engine, { frame, point }, search)),
  );
  return ways.length > 1 ? [ways.reduce((some, way) => graph.or(some, allOf(engine, way)), graph.false)] : ways[0];
}

function returnsBefore({ block, order }: Point): Exit[] {
  const { routine, loop } = block.region;
  const [scope] = routine.body.steps;
  if (loop || scope?.kind !== 'scope') return [];
  return scope.exits.filter(({ point, failing }) => point.order < order && !failing && !isRival(point, block));
}

/** An exit from the other arm of a branch says no more than the branch does. */
function isRival(exit: Point, block: Point['block']): boolean {
  const own = pathTo(block);
  return pathTo(exit.block).some(({ condition, holds }) =>
    own.some((each) => each.condition === condition && each.holds !== holds),
  );
}

function allOf({ graph }: Engine, conditions: readonly Value[]): Value {
  return conditions.reduce((all, each) => graph.and(all, each), graph.true);
}
