import { once } from '../core/memo.js';
import {
  fieldsOf,
  isExported,
  leavesOf,
  pointee,
  localType,
  looksLike,
  UNKNOWN,
  type Call,
  type Engine,
  type Outcome,
  type Type,
  type Value,
} from '../go/index.js';
import { ownCode } from './as-written.js';
import { argument, guessed } from './call.js';
import type { Inputs } from './inputs.js';
import { DECODERS } from './library.js';

/** `Unmarshal(data, &v)`: the fields of `v` become inputs of their own. */
export function decoding(engine: Engine, inputs: Inputs, call: Call): Outcome | undefined {
  if (call.args.length === 0 || call.name.endsWith('String') || !guessed(engine, call, 'decoder')) return undefined;
  const { graph, objects, types, memory } = engine;
  const targets = once(() =>
    (call.args.length === 1 ? call.args : call.args.slice(1))
      .flatMap((arg) => leavesOf(arg.value()))
      .filter(({ kind }) => kind === 'pointer'),
  );
  const data = once(() =>
    graph.unknown(
      'decoded',
      ...(call.name.includes('Strict') ? [graph.true] : []),
      call.receiver && call.args.length === 1 ? call.receiver.value() : argument(engine, call, 0),
      ...call.args
        .slice(1)
        .flatMap((arg) =>
          leavesOf(arg.value()).every(({ kind }) => kind === 'constant' || kind === 'list') ? arg.value() : [],
        ),
      ...targets().flatMap((pointer) => ownCode(engine, objects.typeOf(pointer) ?? UNKNOWN, DECODERS)),
      ...targets().flatMap((pointer) => quotedFields(engine, objects.typeOf(pointer) ?? UNKNOWN)),
    ),
  );
  const decoded = (pointer: Value): Value => {
    const type = objects.typeOf(pointer) ?? UNKNOWN;
    if (types.shape(type).kind !== 'struct' && !inputs.dataTypes.classify(type)) return data();
    if (call.position.frame.isWiring) return inputs.config(type);
    // What the data leaves out stays as it was.
    const before = memory.behind(pointer, call.position);
    const hasDefaults = leavesOf(before).some((leaf) => leaf.kind === 'struct' && leaf.names().length > 0);
    return inputs.object(types.nameOf(type), hasDefaults ? graph.unknown('decoded', data(), before) : data(), type);
  };
  // The wiring takes a config struct as given, whichever variable has it, and may have bound flags to its fields.
  const configs = (): Value[] =>
    call.position.frame.isWiring
      ? call.args
          .map((arg) => pointee(arg.type()))
          .flatMap((type) => (inputs.dataTypes.classify(type)?.role === 'config' ? inputs.config(type) : []))
      : [];
  return {
    result: () => graph.operation('result', data(), graph.constant(1)),
    writes: () => [
      ...targets().map((pointer) => ({ pointer, value: () => decoded(pointer) })),
      ...configs().map((config) => ({ pointer: config, value: () => config })),
    ],
  };
}

/** The option `string` makes a field take `"1"` and refuse `1`. */
function quotedFields(engine: Engine, type: Type): Value[] {
  const tags = formatOf(engine, type).match(/json:"[^"]*,string\b/g) ?? [];
  return tags.map((tag) => engine.graph.constant(tag));
}

export function encodedBy(engine: Engine, { name, args }: Call): Value[] {
  const format = looksLike('encoder', name) ? args.map((arg) => formatOf(engine, arg.type())).join('') : '';
  return format ? [engine.graph.constant(format)] : [];
}

/** The names and tags by which a type is encoded. API types grow with every release, and are left out. */
export function formatOf({ types, domain }: Engine, start: Type): string {
  const seen = new Set([start]);
  const visited = new Set<unknown>();
  const names: string[] = [];
  for (const type of seen) {
    const shape = types.shape(type);
    const identity = localType(type)?.declaration ?? shape;
    if (visited.has(identity) || domain.isApiType(type)) continue;
    visited.add(identity);
    if ('element' in shape) seen.add(shape.element);
    for (const field of fieldsOf(types, type).filter(({ name, embedded }) => embedded || isExported(name))) {
      if (!field.embedded) names.push(field.tag || field.name);
      seen.add(field.type());
    }
  }
  return names.sort().join(' ');
}
