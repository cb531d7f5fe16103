import { unique } from '../core/values.js';
import {
  argsOf,
  fieldsOf,
  isExported,
  isOp,
  leavesOf,
  likesOf,
  looksLike,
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
import { configField } from './config-fields.js';
import { DataTypes } from './data-types.js';
import { DECODERS, METADATA_FIELDS } from './library.js';

export type Input = Shape & { kind: 'input' };

const MOST_KINDS = 4;

/** Makes the values that stand for objects, config files and their fields. */
export class Inputs {
  readonly dataTypes: DataTypes;
  private readonly places = new Map<string, string[]>();

  constructor(private readonly engine: Engine) {
    this.dataTypes = new DataTypes(engine.typing, engine);
  }

  root(type: Type, ordinal: number, via?: Value): Value | undefined {
    const found = this.dataTypes.classify(type);
    // With no file to read, a config is what the source puts into it.
    if (found?.role === 'config' && this.engine.isCoarse) return undefined;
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
    if (type.kind !== 'named' || !looksLike('partOfObject', type.name) || (input.kind === 'input' && input.ordinal > 0))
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
    const isMixed = parts.length > MOST_KINDS || (isUntraceable && looksLike('metadata', field ?? ''));
    if (!isMixed || another !== undefined || !field) return undefined;
    return this.member(this.object('Object', isUntraceable ? settingsIn(this.engine, value) : undefined), field);
  }

  /** With no caller to tell, a map's name says whether it holds annotations or labels. */
  uncalled({ name }: Variable, type: Type): Value | undefined {
    const { engine } = this;
    if (engine.types.shape(type).kind !== 'map') return undefined;
    const field = engine.guess('annotations', name) ? 'Annotations' : engine.guess('labels', name) && 'Labels';
    return field ? this.member(this.object('Object'), field) : undefined;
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
        return this.engine.guess('metadata', name)
          ? this.member(this.object('Object', holder), name)
          : graph.field(name, holder);
      const { path, type } = this.dataTypes.field(input.type, name) ?? {
        path: guessedPath(input, name),
        type: UNKNOWN,
      };
      // No file can set a field that is not exported.
      const isKeptBeside = input.role === 'config' && !isExported(name);
      const startsAfresh =
        input.role === 'carrier' ||
        input.role === 'state' ||
        isKeptBeside ||
        (name === 'Items' && input.path.length === 0);
      if (startsAfresh && this.dataTypes.classify(type)?.role === 'object') {
        const ordinal = fieldsOf(types, input.type)
          .filter((field) => sameNamed(field.type(), type))
          .findIndex((field) => field.name === name);
        return this.root(type, Math.max(ordinal, 0), input.via) ?? holder;
      }
      const isOptional = input.type.kind === 'pointer' && input.path.length > 0;
      const pointersAt = isOptional ? [...(input.pointersAt ?? []), input.path.length] : input.pointersAt;
      const child: Input = { ...input, path: [...input.path, ...path], type, pointersAt, default: undefined };
      if (input.role === 'config') return this.make({ ...child, ...configField(this.engine, input, name, type) });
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
    let first: Input | undefined;
    for (const like of likesOf(this.engine, value)) {
      if (like.kind === 'struct' && like.names().length === 0) continue;
      const isGiven = like.kind === 'input' || argsOf(like, 'item', 'get')[0]?.kind === 'input';
      const input = isGiven ? this.inputOf(like) : undefined;
      first ??= input;
      if (!input?.path.at(-1)?.endsWith(']') || input.root !== first?.root || input.path.join() !== first.path.join())
        return undefined;
    }
    return first && { ...first, via: value };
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
