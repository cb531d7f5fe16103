// What stands for a call that is not entered.
import type { Cause } from '../../decision/causes.js';
import { shortName, type Declaration } from '../syntax/file.js';
import type { Type } from '../types/types.js';
import type { Call, Outcome, Write } from './domain.js';
import type { Machine } from './machine.js';
import { leavesOf, type Value } from './values.js';

export const DEEPEST_CALL = 60;

export function notFollowed(
  machine: Machine,
  cause: Cause,
  { args, position }: Call,
  index: number,
  callee: Value,
): Value {
  const { graph, memory } = machine;
  return graph.unknown(
    cause,
    graph.constant(index),
    callee,
    ...args.map((arg) => memory.content(arg.value(), position)),
  );
}

export function tooDeep(machine: Machine, call: Call, declaration: Declaration): Outcome {
  const receiver = call.receiver ? [machine.memory.content(call.receiver.value(), call.position)] : [];
  const why = `it is more than ${DEEPEST_CALL} calls deep`;
  return unresolved(machine, call, shortName(declaration), why, machine.asWrittenThroughout(declaration), ...receiver);
}

export function unresolved(
  machine: Machine,
  { site, args, position, step }: Call,
  name: string,
  why: string,
  ...more: Value[]
): Outcome {
  const { graph, memory, origins } = machine;
  const operands = (): Value[] => [...more, ...args.map((arg) => memory.content(arg.value(), position))];
  const value = graph.unresolved(name, why, site, operands);
  // In the wiring it is most likely an option, which may set whatever any code sets in such a struct.
  const changed = (type: Type, before: () => Value): Value => {
    const any = position.frame.isWiring ? origins.instance(type) : undefined;
    return any ? memory.behind(any, undefined) : graph.choose(value, graph.unknown('altered'), before());
  };
  const printsText = step.args[0]?.kind === 'constant';
  const writes = (): Write[] =>
    args
      .filter((arg) => arg.type().kind === 'pointer')
      .flatMap((arg) =>
        leavesOf(arg.value())
          .filter(({ kind }) => kind === 'pointer')
          .map((pointer) => ({ pointer, value: (before: () => Value) => changed(arg.type(), before) })),
      );
  return {
    result: (index) => graph.operation('result', value, graph.constant(index)),
    ...(!printsText && { writes }),
  };
}
