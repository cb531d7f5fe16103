import type { ValueType } from '../decision/terms.js';
import {
  argsOf,
  isError,
  isExported,
  isUnknown,
  leavesOf,
  looksLike,
  type Cell,
  type Engine,
  type Frame,
  type Value,
} from '../go/index.js';
import { hintOf } from '../models/call.js';
import type { ControllerDomain } from '../models/controller-domain.js';
import { valueTypeOf } from '../models/value-types.js';
import { withoutWording } from '../models/wording.js';

/** As in `Logic`, before they are written out as terms. */
export interface Outputs {
  results: Value[];
  answerType?: ValueType;
  effects: Effect[];
  fails?: Value;
}

interface Effect {
  target: string;
  value: Value;
}

/** What a run of the entry decides: its results, whether it fails, and what it writes into what it was given. */
export function outputsOf(engine: Engine, domain: ControllerDomain, frame: Frame): Outputs {
  const { graph, calls, typing, memory } = engine;
  const results = frame.routine.results.map((variable, index) => ({
    type: typing.ofVariable(variable),
    value: calls.returned(frame, index),
  }));
  const error = results.findLast(({ type }) => isError(type));
  const answers = results.filter((result) => result !== error);
  const values = answers.map((answer, index) =>
    index === 0
      ? answer.value
      : withoutWording(engine, answer.value, frame.routine.declaration, results.indexOf(answer)),
  );
  // A function that gives no answer decides by what it does.
  const isAction = answers.every(({ type }) => hintOf(type) === 'Result');
  const effects = isAction
    ? [{ target: 'the world outside', value: memory.behind(domain.world, calls.end(frame)) }]
    : [];
  const returnedRuns = values.flatMap((value) => ranOnce(engine, value, frame));
  return {
    results: [...values, ...returnedRuns],
    answerType: answers[0] && valueTypeOf(engine.types, answers[0].type),
    effects: [...writes(engine, domain, frame, !isAction), ...effects],
    fails: error && graph.not(graph.equal(error.value, graph.nil)),
  };
}

/** An entry that returns a function decides by that function. */
function ranOnce(engine: Engine, value: Value, frame: Frame): Value[] {
  const { calls, origins } = engine;
  return leavesOf(value).flatMap((leaf) => {
    const functions =
      leaf.kind === 'struct' && leaf.origin === 'decision' ? leaf.names().map((name) => leaf.field(name)) : [leaf];
    return functions.flatMap((each) => {
      if (each.kind !== 'function') return [];
      const run = origins.open(each.routine, false, each.lexical, calls.end(frame));
      return each.routine.results.map((_, index) => calls.returned(run, index));
    });
  });
}

/** Whether a field is only ever counted up, as a statistic is. */
function isCounted(value: Value): boolean {
  const isStep = (by: Value | undefined): boolean => by?.kind === 'constant' && by.value === 1;
  return leavesOf(value).every((leaf) => isUnknown(leaf, 'unchanged') || isStep(argsOf(leaf, 'add')[1]));
}

function writes(engine: Engine, domain: ControllerDomain, frame: Frame, isAnswering: boolean): Effect[] {
  const { graph, memory, places, calls, types } = engine;
  const { receiver, parameters } = frame.routine;
  const world = places.placeOf(domain.world);
  const written = places.writtenBy(frame);
  const outside = written.filter(([cell]) => (cell.born?.frame.isWiring ?? true) && cell !== world?.cell);
  if (outside.length === 0) return [];
  const given = [...(receiver ? [receiver] : []), ...parameters].flatMap((variable) => {
    const value = frame.values.get(variable.initial);
    return value ? leavesOf(value).map((leaf) => places.placeOf(leaf)?.cell) : [];
  });
  const labelOf = (cell: Cell): string | undefined => {
    if (given.includes(cell)) return 'given';
    const input = cell.opaque && domain.inputs.inputOf(cell.opaque);
    if (input?.role === 'object') return [input.root, ...input.path].join('.');
    if (isAnswering || !domain.countsSideEffects) return undefined;
    const held = types.shape(cell.type());
    return looksLike('observerType', hintOf('element' in held ? held.element : cell.type())) ? undefined : 'state';
  };
  const found = new Map<string, Effect>();
  for (const [cell, paths] of outside) {
    const label = labelOf(cell);
    for (const path of label === undefined ? [] : paths) {
      const name = label === 'state' ? label : [label, ...path].join('.');
      const value = memory.read({ cell, path, untouched: graph.unknown('unchanged') }, calls.end(frame));
      const isTally = (isAnswering || label === 'state') && !isExported(path.at(-1) ?? '') && isCounted(value);
      if (!isTally) found.set(`${name} ${value.id}`, { target: name, value });
    }
  }
  return [...found.values()];
}
