import {
  isContext,
  likelyName,
  pointee,
  type Call,
  type Engine,
  type Outcome,
  type Type,
  type Value,
} from '../go/index.js';

/** `strings.ToLower` for a function, `.String` for a method. */
export function callName({ path, name, receiver }: Call): string {
  return `${receiver ? '' : likelyName(path)}.${name}`;
}

/** A function's import path and name. */
export function fullNameOf({ path, name }: Call): string {
  return `${withoutMajorVersion(path)}.${name}`;
}

/** A new major version of a module is not another package. */
export function withoutMajorVersion(path: string): string {
  return path.replace(/[./]v\d+$(?<!\/v1)/, '');
}

/** The name of a type, or for a foreign one the names that led to it. */
export function hintOf(type: Type | undefined): string {
  const held = type && pointee(type);
  return held?.kind === 'named' ? held.name : held?.kind === 'foreign' ? held.hint : '';
}

/** An argument, with what it points to at the time of the call. */
export function argument({ memory, graph }: Engine, call: Call, index: number): Value {
  return memory.content(call.args[index]?.value() ?? graph.nil, call.position);
}

/** All the arguments that carry data. */
export function dataArguments(engine: Engine, call: Call): Value[] {
  const carriesData = (type: Type): boolean =>
    !isContext(type) && type.kind !== 'func' && !hintOf(type).endsWith('Logger');
  const all = call.args.flatMap((arg, index) => (carriesData(arg.type()) ? [argument(engine, call, index)] : []));
  const last = call.step.spread ? all.at(-1) : undefined;
  const spreadsNothing =
    last === engine.graph.nil || (last?.kind === 'list' && !last.base && last.entries.length === 0);
  return spreadsNothing ? all.slice(0, -1) : all;
}

/** The pointers through which a call could hand something back. */
export function pointerArguments(call: Call): Value[] {
  return call.args.filter((arg) => arg.type().kind === 'pointer').map((arg) => arg.value());
}

/** A call whose first result is `value`, and whose other results depend on it. */
export function yielding({ graph }: Engine, value: () => Value): Outcome {
  return { result: (index) => (index === 0 ? value() : graph.operation('result', value(), graph.constant(index))) };
}
