import { once, remember } from '../core/memo.js';
import {
  fieldsOf,
  isExported,
  pointee,
  sameNamed,
  type Call,
  type Engine,
  type Outcome,
  type Type,
  type Value,
} from '../go/index.js';
import { argument } from './call.js';
import { MERGES } from './library.js';

/** `mergo.Merge(&settings, defaults)` fills what is empty, field by field. With `WithOverride` the second one wins. */
export function merging(engine: Engine, call: Call): Outcome | undefined {
  const { graph, types } = engine;
  const [target, , ...options] = call.args;
  if (!MERGES.test(`${call.path}.${call.name}`) || !target) return undefined;
  const type = pointee(target.type());
  const isOverride = (option: Value): boolean => option.kind === 'external' && option.member.name === 'WithOverride';
  if (types.shape(type).kind !== 'struct' || !options.every((option) => isOverride(option.value()))) return undefined;
  const merge = new Merge(engine, call, options.length > 0 || call.name === 'MergeWithOverwrite');
  const value = once(() => merge.of(type, argument(engine, call, 0), argument(engine, call, 1)));
  return { result: () => graph.nil, writes: () => [{ pointer: target.value(), value }] };
}

class Merge {
  constructor(
    private readonly engine: Engine,
    private readonly call: Call,
    private readonly overrides: boolean,
  ) {}

  /** `within` has the types that the value lies inside of, so that a recursive one comes to an end. */
  of(type: Type, own: Value, given: Value, within: readonly Type[] = []): Value {
    const { graph, types, objects, memory, collections } = this.engine;
    const { position } = this.call;
    const [weak, strong] = this.overrides ? [own, given] : [given, own];
    const content = (value: Value): Value => memory.content(value, position);
    const unlessNil = (both: () => Value): Value =>
      graph.branch(
        graph.equal(strong, graph.nil),
        () => weak,
        () => graph.branch(graph.equal(weak, graph.nil), () => strong, both),
      );
    const somehow = (): Value => graph.unknown('merged', content(strong), content(weak));
    if (within.some((outer) => sameNamed(outer, type))) return unlessNil(somehow);
    const shape = types.underlying(type);
    switch (shape.kind) {
      case 'struct':
        return this.struct(type, own, given, [...within, type]);
      case 'pointer': {
        const target = (): Value =>
          this.of(pointee(shape), memory.behind(own, position), memory.behind(given, position), within);
        return unlessNil(() => objects.allocate(pointee(shape), target, position));
      }
      case 'map': {
        const isOverlaid = this.overrides && types.underlying(shape.element).kind === 'basic';
        const overlaid = (): Value => objects.map(type, collections.overlaid(content(weak), content(strong)), position);
        return unlessNil(isOverlaid ? overlaid : somehow);
      }
      case 'basic':
      case 'slice':
        return graph.choose(graph.equal(strong, objects.zero(type, position.frame.isWiring)), weak, strong);
      default:
        return unlessNil(somehow);
    }
  }

  private struct(type: Type, own: Value, given: Value, within: readonly Type[]): Value {
    const { graph, types, objects } = this.engine;
    const fields = new Map<string, Value>();
    const field = (name: string): Value =>
      isExported(name) || fieldsOf(types, type).some((each) => each.name === name && each.embedded)
        ? this.of(objects.fieldType(type, name), objects.part(own, name), objects.part(given, name), within)
        : objects.part(own, name);
    return graph.make({
      kind: 'struct',
      type,
      origin: this.call.position.frame.isWiring ? 'wiring' : 'decision',
      names: () => fieldsOf(types, type).map(({ name }) => name),
      field: (name) => remember(fields, name, () => field(name), graph.never),
    });
  }
}
