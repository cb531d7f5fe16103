import {
  isContext,
  likelyName,
  looksLike,
  pointee,
  type Call,
  type Engine,
  type GuessName,
  type Outcome,
  type Type,
  type Value,
} from '../go/index.js';
import { isWellKnown } from './library.js';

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
    !isContext(type) && type.kind !== 'func' && !looksLike('logger', hintOf(type));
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

/** Whether a guess fits a call's name, or another name that goes with the call. It is reported where it decides. */
export function guessed(engine: Engine, call: Call, guess: GuessName, name = call.name): boolean {
  return !call.declaration && isWellKnown(call.path) ? looksLike(guess, name) : engine.guess(guess, name, call.site);
}
