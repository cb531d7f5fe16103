// A field of a config file may have a default in the source, and a flag that sets it too.
import {
  fieldsOf,
  leavesOf,
  localType,
  looksLike,
  pointee,
  settingsIn,
  type Declaration,
  type Engine,
  type Type,
  type Value,
} from '../go/index.js';
import { ownCode } from './as-written.js';
import { printed } from './defaults.js';
import { DECODERS } from './library.js';

const DECODES_INTO = /\.(?:Unmarshal|Decode)\w*\(/;

interface Owner {
  type: Type;
  via?: Value;
}

export function configField(
  engine: Engine,
  owner: Owner,
  name: string,
  type: Type,
): { default?: string; via?: Value } | undefined {
  const { stores, budget, graph, types, usages, memory } = engine;
  const isLeaf =
    types.shape(type).kind !== 'struct' && fieldsOf(types, owner.type).some((field) => field.name === name);
  if (engine.isCoarse || !isLeaf || !localType(owner.type)) return undefined;
  const traced = engine.aside(() =>
    budget.trace(() => {
      const value = stores.ofAny(pointee(owner.type), name, {
        constantsFrom: setsDefaults,
        storesFrom: (maker) => !looksLike('conversion', maker.name),
      });
      const makers = usages
        .literalsOf(pointee(owner.type), name)
        .map(({ elements, point }) => ({
          maker: point.block.region.routine.declaration,
          isEmpty: elements.length === 0,
        }))
        .filter(({ maker, isEmpty }) => (isEmpty ? looksLike('defaults', maker.name) : setsDefaults(maker)))
        .map(({ maker }) => maker);
      return { leaves: leavesOf(memory.content(value, undefined)), settings: settingsIn(engine, value), makers };
    }),
  );
  const initial = traced && (givenDefault(traced.leaves) ?? (traced.makers[0] && zero(engine, type, traced.leaves)));
  for (const { name: maker, file, syntax } of initial === undefined ? [] : (traced?.makers ?? []))
    engine.guess('defaults', maker, { file, offset: syntax.start });
  const decoders = [owner.type, type].flatMap((each) => ownCode(engine, each, DECODERS));
  const via = [owner.via, traced?.settings, ...decoders].filter((each) => each !== undefined);
  return { default: initial, via: via.length > 1 ? graph.unknown('among', ...via) : via[0] };
}

function setsDefaults({ name, syntax }: Declaration): boolean {
  return looksLike('defaults', name) || DECODES_INTO.test(syntax.text);
}

function givenDefault(leaves: readonly Value[]): string | undefined {
  const isGiven = (leaf: Value): boolean => leaf.kind === 'list' || (leaf.kind === 'constant' && Boolean(leaf.value));
  const [only, another] = new Set(leaves.filter(isGiven).flatMap((leaf) => printed(leaf, false) || []));
  return another === undefined ? only : undefined;
}

/** What the defaults leave out has Go's zero value, unless other code gives it one. */
function zero({ graph, objects }: Engine, type: Type, leaves: readonly Value[]): string | undefined {
  const value = objects.zero(type, true);
  const isAlone = leaves.every((leaf) => leaf === value || leaf === graph.never);
  return isAlone && value !== graph.nil ? printed(value, false) : undefined;
}
