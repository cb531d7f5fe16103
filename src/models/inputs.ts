import { unique } from '../core/values.js';
import {
  argsOf,
  fieldsOf,
  isOp,
  leavesOf,
  likesOf,
  localType,
  pointee,
  sameNamed,
  settingsIn,
  textOf,
  UNKNOWN,
  type Engine,
  type Shape,
  type Type,
  type Value,
  type Variable,
} from '../go/index.js';
import { ownCode } from './as-written.js';
import { DataTypes } from './data-types.js';
import { printed } from './defaults.js';
import { DECODERS, METADATA_FIELDS } from './library.js';

export type Input = Shape & { kind: 'input' };

const PART_OF_OBJECT = /(?:Spec|Meta|Status)$/;
const SAYS_OBJECT = /^(?:ObjectMeta|Annotations|Labels)$/;
const MOST_KINDS = 4;
const DECODES_INTO = /\.(?:Unmarshal|Decode)\w*\(/;
/** A generated conversion only copies between versions of one config. */
const CONVERTS = /^(?:auto)?Convert_/;
const MAKES_DEFAULTS = /default|^new/i;

/** Makes the values that stand for objects, config files and their fields. */
export class Inputs {
  readonly dataTypes: DataTypes;
  private readonly places = new Map<string, string[]>();

  constructor(private readonly engine: Engine) {
    this.dataTypes = new DataTypes(engine.types, () => engine.isInWiring);
  }

  root(type: Type, ordinal: number, via?: Value): Value | undefined {
    const found = this.dataTypes.classify(type);
    return found && this.make({ kind: 'input', ...found, ordinal, path: [], type, via });
  }

  /** An object of which only the kind's name may be known. */
  object(root: string, via?: Value, type = UNKNOWN): Value {
    return this.make({ kind: 'input', role: 'object', root, ordinal: 0, path: [], type, via });
  }

  /** What a config file is decoded into. */
  config(type: Type): Value {
    const root = this.engine.types.nameOf(type);
    return this.root(type, 0) ?? this.make({ kind: 'input', role: 'config', root, ordinal: 0, path: [], type });
  }

  /** `PodSpec.hostNetwork` is better known as `Pod.spec.hostNetwork`. */
  narrowed(input: Value, given: () => Value[]): Value {
    const type = input.kind === 'input' ? pointee(input.type) : UNKNOWN;
    if (type.kind !== 'named' || !PART_OF_OBJECT.test(type.name) || (input.kind === 'input' && input.ordinal > 0))
      return input;
    const parts = this.engine.aside(() => this.engine.budget.trace(given)) ?? [];
    const [only, another] = new Set(parts.flatMap(leavesOf));
    return only?.kind === 'input' && only.role === 'object' && !only.via && !another ? only : input;
  }

  /**
   * A helper that is handed the annotations of many kinds reads those of any object.
   * So does one that is handed annotations, or else something that could not be traced.
   */
  generalised(value: Value, isUntraceable: boolean): Value | undefined {
    const parts = leavesOf(value).filter((leaf) => leaf.kind === 'input' && leaf.path.at(-2) === 'metadata');
    const [name, another] = new Set(parts.map((part) => (part.kind === 'input' ? part.path.at(-1) : undefined)));
    const field = [...METADATA_FIELDS].find(([, written]) => written === name)?.[0];
    const isMixed = parts.length > MOST_KINDS || (isUntraceable && SAYS_OBJECT.test(field ?? ''));
    if (!isMixed || another !== undefined || !field) return undefined;
    return this.member(this.object('Object', isUntraceable ? settingsIn(this.engine, value) : undefined), field);
  }

  /** With no caller to tell, a map's name says whether it holds annotations or labels. */
  uncalled({ name }: Variable, type: Type): Value | undefined {
    const field = /anno/i.test(name) ? 'Annotations' : /label/i.test(name) ? 'Labels' : undefined;
    return field && this.engine.types.shape(type).kind === 'map'
      ? this.member(this.object('Object'), field)
      : undefined;
  }

  detached(value: Value): Value {
    return value.kind === 'input' && value.role === 'object' && value.via
      ? this.make({ ...value, via: undefined })
      : value;
  }

  typed(value: Value, type: Type): Value {
    const found = type.kind === 'unknown' || type.kind === 'foreign' ? undefined : this.dataTypes.classify(type);
    if (!found || found.role === 'carrier' || value.kind === 'external') return value;
    const input = this.inputOf(value);
    if (!input) return found.role === 'object' ? (this.root(type, 0, value) ?? value) : value;
    const isUnknown = pointee(input.type).kind === 'unknown';
    if (input.role === 'state' || (input.role === 'carrier' && isUnknown)) {
      return this.root(type, this.ordinalOf(found.root, input), input.via) ?? value;
    }
    const isUntyped = input.path.length === 0 && (input.root === 'Object' || isUnknown) && found.root !== 'Object';
    return isUntyped ? (this.root(type, input.ordinal, input.via) ?? value) : value;
  }

  member(holder: Value, name: string): Value {
    const { graph, types } = this.engine;
    return graph.share(`member ${holder.id} ${name}`, () => {
      const input = this.inputOf(holder);
      if (!input)
        return SAYS_OBJECT.test(name) ? this.member(this.object('Object', holder), name) : graph.field(name, holder);
      const { path, type } = this.dataTypes.field(input.type, name) ?? {
        path: guessedPath(input, name),
        type: UNKNOWN,
      };
      const startsAfresh =
        input.role === 'carrier' || input.role === 'state' || (name === 'Items' && input.path.length === 0);
      if (startsAfresh && this.dataTypes.classify(type)?.role === 'object') {
        const ordinal = fieldsOf(types, input.type)
          .filter((field) => sameNamed(field.type(), type))
          .findIndex((field) => field.name === name);
        return this.root(type, Math.max(ordinal, 0), input.via) ?? holder;
      }
      const isOptional = input.type.kind === 'pointer' && input.path.length > 0;
      const pointersAt = isOptional ? [...(input.pointersAt ?? []), input.path.length] : input.pointersAt;
      const child: Input = { ...input, path: [...input.path, ...path], type, pointersAt, default: undefined };
      if (input.role === 'config') return this.make({ ...child, ...this.settings(input, name, type) });
      const isDecoded = input.via !== undefined && !this.engine.domain.isApiType(input.type);
      const decoders = isDecoded ? ownCode(this.engine, type, DECODERS) : [];
      return this.make(
        input.via && decoders.length > 0 ? { ...child, via: graph.unknown('decoded', input.via, ...decoders) } : child,
      );
    });
  }

  /** An input, or an element of one. */
  inputOf(value: Value): Input | undefined {
    if (value.kind === 'input') return value;
    const [collection, key] = argsOf(value, 'item', 'get');
    const whole = collection && collection.kind !== 'carried' ? this.inputOf(collection) : undefined;
    if (!whole) return this.likeElement(value);
    const last = whole.path.at(-1);
    const path = last === undefined ? [] : [...whole.path.slice(0, -1), `${last}[${textOf(key) ?? ''}]`];
    const element = this.dataTypes.element(whole.type);
    const type = element.kind === 'unknown' && path.length === 0 ? whole.type : element;
    const found = whole.role === 'state' ? this.dataTypes.classify(type) : undefined;
    return {
      ...whole,
      path,
      type,
      via: value,
      default: undefined,
      ...(found?.role === 'object' && { ...found, path: [], pointersAt: [] }),
    };
  }

  /** What a loop has picked from a list on the object is still an element of that list. */
  private likeElement(value: Value): Input | undefined {
    if (value.kind !== 'carried' && !isOp(value, 'item', 'get')) return undefined;
    const likes = likesOf(this.engine, value).filter((like) => like.kind !== 'struct' || like.names().length > 0);
    const inputs = likes.map((like) =>
      like.kind === 'input' || argsOf(like, 'item', 'get')[0]?.kind === 'input' ? this.inputOf(like) : undefined,
    );
    const [first] = inputs;
    const isAlike = inputs.every((each) => each?.root === first?.root && each?.path.join() === first?.path.join());
    return first?.path.at(-1)?.endsWith(']') && isAlike ? { ...first, via: value } : undefined;
  }

  /** A field of a config file may have a default in the source, and a flag that sets it too. */
  private settings(owner: Input, name: string, type: Type): Pick<Input, 'default' | 'via'> | undefined {
    const { stores, budget, graph, types } = this.engine;
    const isLeaf =
      types.shape(type).kind !== 'struct' && fieldsOf(types, owner.type).some((field) => field.name === name);
    if (!isLeaf || !localType(owner.type)) return undefined;
    const traced = this.engine.aside(() =>
      budget.trace(() => {
        const value = stores.ofAny(pointee(owner.type), name, {
          constantsFrom: (maker) => MAKES_DEFAULTS.test(maker.name) || DECODES_INTO.test(maker.syntax.text),
          storesFrom: (maker) => !CONVERTS.test(maker.name),
        });
        return {
          leaves: leavesOf(this.engine.memory.content(value, undefined)),
          settings: settingsIn(this.engine, value),
        };
      }),
    );
    const [only, another] = new Set(
      traced?.leaves.flatMap(
        (leaf) => (leaf.kind === 'list' || (leaf.kind === 'constant' && leaf.value) ? printed(leaf, false) : '') || [],
      ),
    );
    const decoders = [owner.type, type].flatMap((each) => ownCode(this.engine, each, DECODERS));
    const via = [owner.via, traced?.settings, ...decoders].filter((each) => each !== undefined);
    return {
      default: another === undefined ? only : undefined,
      via: via.length > 1 ? graph.unknown('among', ...via) : via[0],
    };
  }

  /** Numbers the places that objects of a kind come from, such as the old and the new one of an event. */
  private ordinalOf(kind: string, { root, path }: Input): number {
    const places = unique([...(this.places.get(kind) ?? []), [root, ...path].join()]);
    this.places.set(kind, places);
    return places.indexOf([root, ...path].join());
  }

  private make(input: Input): Value {
    const { graph, types } = this.engine;
    const { role, root, ordinal, path, via, type } = input;
    // An embedded struct has its owner's path, so the type is part of the identity.
    const key = JSON.stringify([
      role,
      root,
      ordinal,
      path,
      via?.id,
      pointee(type).kind,
      types.nameOf(type),
      input.default,
    ]);
    return graph.share(key, () => graph.make({ ...input }));
  }
}

/** Names a field of a type that is not read, from its Go name. */
function guessedPath({ role, path }: Input, name: string): string[] {
  const isMetadata = path.at(-1) === 'metadata';
  const metadata = METADATA_FIELDS.get(name);
  if (name === 'ObjectMeta') return isMetadata ? [] : ['metadata'];
  if (role !== 'object') return [name];
  if (metadata !== undefined && (isMetadata || path.length === 0))
    return isMetadata ? [metadata] : ['metadata', metadata];
  return [name.replace(/^\p{Lu}+?(?=\p{Lu}\p{Ll}|$)|^\p{Lu}/u, (start) => start.toLowerCase())];
}
