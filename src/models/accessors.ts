// How code that is not read gets at the parts of an object.
import { once } from '../core/memo.js';
import {
  isOpaque,
  leavesOf,
  looksLike,
  textOf,
  type Call,
  type Engine,
  type Outcome,
  type Value,
  type Write,
} from '../go/index.js';
import { argument, callName, guessed, yielding } from './call.js';
import type { Inputs } from './inputs.js';
import { METADATA_FIELDS } from './library.js';

export function accessor(engine: Engine, inputs: Inputs, call: Call): Outcome | undefined {
  return getter(engine, inputs, call) ?? setter(engine, call) ?? nested(engine, inputs, call);
}

/** A call that is made for its effect, or is named for one, may change the objects and maps that it is handed. */
export function alterations(engine: Engine, call: Call, cause: () => Value): Write[] {
  const { graph, domain, types } = engine;
  const { step, position, args } = call;
  if (position.frame.isWiring || guessed(engine, call, 'harmless')) return [];
  if (!step.discarded && !guessed(engine, call, 'alteration')) return [];
  const isAltered = once(cause);
  const mayBeChanged = (leaf: Value): boolean =>
    leaf.kind === 'map' || (leaf.kind === 'input' && leaf.role === 'object' && isReference(leaf.path));
  const value = (before: () => Value): Value => graph.choose(isAltered(), graph.unknown('altered'), before());
  return args
    .filter((arg) => types.underlying(arg.type()).kind !== 'basic' && types.underlying(arg.type()).kind !== 'struct')
    .flatMap((arg) => leavesOf(arg.value()).map((leaf) => (isOpaque(leaf) ? domain.typed(leaf, arg.type()) : leaf)))
    .filter(mayBeChanged)
    .map((pointer) => ({ pointer, value }));
}

function isReference(path: readonly string[]): boolean {
  return path.length === 0 || /^(?:annotations|labels)$/.test(path.at(-1) ?? '');
}

/** `GetX()` is the field X. */
function getter(engine: Engine, inputs: Inputs, call: Call): Outcome | undefined {
  const { name, args, receiver, position, site, path } = call;
  const field = name.slice('Get'.length);
  if (!receiver || !looksLike('getter', name) || args.length > 0) return undefined;
  const { objects, graph, domain } = engine;
  if (!METADATA_FIELDS.has(field) && field !== 'ObjectMeta' && looksLike('clientPackage', path)) return undefined;
  const read = (): Value => {
    if (!METADATA_FIELDS.has(field)) guessed(engine, call, 'getter');
    const owner = graph.map(receiver.value(), (leaf) => (isOpaque(leaf) ? inputs.typed(leaf, receiver.type) : leaf));
    const value = objects.field(owner, field, position);
    domain.noticed(value, site, position);
    return value;
  };
  return yielding(engine, once(read));
}

/** `SetX(v)` assigns the field X of the metadata. */
function setter({ graph, places }: Engine, { name, args, step, position }: Call): Outcome | undefined {
  const [given] = args;
  const { callee } = step;
  const field = name.replace(/^Set/, '');
  if (callee.kind !== 'select' || !given || field === name || !METADATA_FIELDS.has(field)) return undefined;
  const pointer = once(() => places.address({ ...callee, name: field }, position));
  return { result: () => graph.nil, writes: () => [{ pointer: pointer(), value: () => given.value() }] };
}

/** `unstructured.NestedString(u.Object, "spec", "mode")`. */
function nested(engine: Engine, inputs: Inputs, call: Call): Outcome | undefined {
  if (!callName(call).startsWith('unstructured.Nested')) return undefined;
  const [holder, ...given] = call.args.map((_, index) => argument(engine, call, index));
  const [spread] = call.step.spread ? given : [];
  const names = spread ? engine.collections.visited(spread).map(({ item }) => item.value()) : given;
  const path = names.flatMap((name) => textOf(name) ?? []);
  if (holder?.kind !== 'input' || path.length < names.length) return undefined;
  const start = holder.path.join() === 'object' ? inputs.object(holder.root, holder.via) : holder;
  const value = path.reduce((part, name) => inputs.member(part, name), start);
  engine.domain.noticed(value, call.site, call.position);
  return yielding(engine, () => value);
}
