import { UNKNOWN } from '../types/types.js';
import type { Call, Outcome } from './domain.js';
import type { Machine } from './machine.js';
import { less } from './comparisons.js';
import { instantiated } from './type-arguments.js';
import type { Value } from './values.js';

/** Go's built-in functions. */
export function builtin(machine: Machine, { name, args, step, position }: Call): Outcome {
  const { graph, collections, memory, objects, places, slices, typing, types } = machine;
  const arg = (index: number): Value => args[index]?.value() ?? graph.nil;
  const content = (index: number): Value => memory.content(arg(index), position);
  const changing = (value: (before: Value) => Value): Outcome => ({
    result: () => graph.nil,
    writes: () =>
      step.args
        .slice(0, 1)
        .map((expr) => ({ pointer: places.holder(expr, position), value: (before) => value(before()) })),
  });
  switch (name) {
    case 'len':
    case 'cap':
      return { result: () => collections.length(content(0)) };
    case 'append': {
      const more = (): Value =>
        step.spread ? content(1) : collections.list(args.slice(1).map((each) => () => each.value()));
      return { result: () => collections.append(content(0), more()) };
    }
    case 'make':
      return {
        result() {
          const type = typing.typeArgument(step.args[0]) ?? UNKNOWN;
          const shape = types.underlying(type);
          if (shape.kind !== 'slice') return objects.map(type, collections.of([], true), position);
          return collections.repeated(() => objects.zero(shape.element, position.frame.isWiring), arg(1));
        },
      };
    case 'new':
      return {
        result() {
          const named = typing.typeArgument(step.args[0]);
          const type = named && instantiated(typing, named, position.frame);
          const initial = (): Value => (type ? objects.zero(type, position.frame.isWiring) : arg(0));
          return objects.allocate(type ?? args[0]?.type() ?? UNKNOWN, initial, position);
        },
      };
    case 'delete':
      return changing((before) =>
        collections.with(before, { key: () => arg(1), value: () => graph.nil, deletes: true }, true),
      );
    case 'clear':
      return changing(() => collections.of([], true));
    case 'copy':
      return {
        result() {
          const [room, count] = [collections.length(content(0)), collections.length(content(1))];
          return graph.choose(less(machine, room, count), room, count);
        },
        writes: () =>
          step.args
            .slice(0, 1)
            .flatMap((expr) => slices.changing(expr, position, (before) => collections.copied(before(), content(1)))),
      };
    case 'recover':
      return { result: () => graph.unknown('panic', graph.constant('recovered')) };
    case 'print':
    case 'println':
    case 'close':
      return { result: () => graph.nil };
    case 'min':
    case 'max': {
      const better = (best: Value, next: Value): Value =>
        graph.choose(name === 'min' ? less(machine, next, best) : less(machine, best, next), next, best);
      return { result: () => args.slice(1).reduce((best, each) => better(best, each.value()), arg(0)) };
    }
    case 'real':
    case 'imag':
    case 'complex':
      return { result: () => graph.call(name, ...args.map((each) => each.value())) };
    default: {
      const site = machine.site(step, position.frame);
      const why = 'no file of the build declares it';
      return { result: () => graph.unresolved(name, why, site, () => args.map((_, index) => content(index))) };
    }
  }
}
