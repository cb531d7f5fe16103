import {
  fieldsOf,
  isExported,
  looksLike,
  pointee,
  sameNamed,
  tagValue,
  UNKNOWN,
  type Engine,
  type Field,
  type NamedType,
  type Type,
  type Types,
  type Typing,
  type ValueOf,
} from '../go/index.js';
import { isNeverDecoded } from './decodable.js';
import { ANY_OBJECT, CONSTANT_PACKAGE, ENVELOPE, METADATA_FIELDS, NAME_TAGS } from './library.js';

type Role = ValueOf<'input'>['role'];

const DEEPEST_CARRIER = 3;

/** Tells the types that hold a program's data from those of its machinery, and names their fields. */
export class DataTypes {
  private readonly roles = new Map<string, Role | undefined>();

  private readonly types: Types;

  constructor(
    private readonly typing: Typing,
    private readonly evaluation: Pick<Engine, 'isInWiring' | 'isCoarse'>,
  ) {
    this.types = typing.types;
  }

  /** Undefined for a type whose values must be traced. A collection has the role of what it holds. */
  classify(type: Type): { role: Role; root: string } | undefined {
    const held = this.held(type);
    if (held.kind !== 'named') return undefined;
    const role = this.roleOf(held) ?? (held !== pointee(type) && this.carries(held, 0) ? 'carrier' : undefined);
    return (
      role && {
        role,
        root:
          ANY_OBJECT.test(`${held.path}.${held.name}`) || held.name === 'ObjectMeta'
            ? 'Object'
            : this.types.nameOf(held),
      }
    );
  }

  /** Whether it is a whole object, with metadata of its own. */
  isObject(type: Type): boolean {
    return this.classify(type)?.role === 'object' && fieldsOf(this.types, this.loaded(type)).some(isMetadata);
  }

  element(type: Type): Type {
    const shape = this.types.shape(this.loaded(type));
    return 'element' in shape ? shape.element : UNKNOWN;
  }

  /** The path of a field as its author writes it, and its type. */
  field(owner: Type, name: string): { path: string[]; type: Type } | undefined {
    const named = pointee(owner);
    const metadata = METADATA_FIELDS.get(name);
    if (named.kind === 'named' && !named.declaration && ANY_OBJECT.test(`${named.path}.${named.name}`))
      return undefined;
    // These are the same in every kind, so they are no reason to fetch its module.
    const isUnread = named.kind === 'named' && !named.declaration;
    if (isUnread && name === 'ObjectMeta') return { path: ['metadata'], type: UNKNOWN };
    if (isUnread && metadata && /^(?:Annotations|Labels)$/.test(name) && named.path.startsWith('k8s.io/api/'))
      return { path: ['metadata', metadata], type: UNKNOWN };
    const fields = fieldsOf(this.types, this.loaded(owner));
    const own = fields.find((field) => field.name === name);
    if (own) return { path: written(own), type: own.type() };
    const embedded = fields.filter((field) => field.embedded && field.name !== this.types.nameOf(owner));
    if (metadata !== undefined && embedded.some(isMetadata)) return { path: ['metadata', metadata], type: UNKNOWN };
    for (const field of embedded) {
      const inner = this.field(field.type(), name);
      if (inner) return { ...inner, path: [...written(field), ...inner.path] };
    }
    return undefined;
  }

  private held(type: Type, depth = 0): Type {
    const shape = this.types.shape(type);
    const isCollection = (shape.kind === 'slice' || shape.kind === 'map') && depth < DEEPEST_CARRIER;
    return isCollection ? this.held(shape.element, depth + 1) : pointee(type);
  }

  private roleOf(type: NamedType): Role | undefined {
    const key = `${type.path}.${type.name}`;
    if (!this.roles.has(key)) {
      this.roles.set(key, undefined);
      this.roles.set(key, ANY_OBJECT.test(key) ? 'object' : this.findRole(type));
    }
    return this.roles.get(key);
  }

  private findRole(type: NamedType): Role | undefined {
    if (ENVELOPE.test(`${type.path}.${type.name}`)) return 'carrier';
    const isApi = looksLike('apiPackage', type.path);
    if (!type.declaration && (!isApi || /^(?:Time|MicroTime|Duration)$/.test(type.name))) return undefined;
    if (!type.declaration && !looksLike('stringType', type.name)) return 'object';
    const shape = this.types.shape(this.loaded(type));
    if (shape.kind === 'named')
      return sameNamed(shape, type) ? (looksLike('policyType', type.name) ? 'object' : undefined) : this.roleOf(shape);
    if (shape.kind === 'interface') return shape.embeds.some((each) => this.classify(each)) ? 'object' : undefined;
    if (shape.kind !== 'struct') return undefined;
    if (shape.fields.some((field) => field.embedded && isMetadata(field))) return 'object';
    const tagged = shape.fields.filter((field) => NAME_TAGS.some((tag) => tagValue(field, tag) !== undefined));
    const exported = shape.fields.filter(({ name }) => isExported(name));
    if (tagged.length === 0 || tagged.length * 2 < exported.length) return undefined;
    if ((isApi && !looksLike('componentConfig', type.path)) || tagged.some(isMetadata)) return 'object';
    return isNeverDecoded(this.typing, type) ? undefined : 'config';
  }

  /** Whether a struct leads to objects through its fields, and holds no machinery. */
  private carries(type: Type, depth: number): boolean {
    const fields = depth < DEEPEST_CARRIER ? fieldsOf(this.types, type) : [];
    const leads = (held: Type): boolean =>
      held.kind === 'named' && (this.roleOf(held) === 'object' || this.carries(held, depth + 1));
    return (
      fields.every((field) => this.types.shape(field.type()).kind !== 'func') &&
      fields.some((field) => leads(this.held(field.type())))
    );
  }

  /** Reads an API type of another module, which may need that module fetched. */
  private loaded(type: Type): Type {
    const named = this.types.shape(type);
    if (named.kind !== 'named' || !looksLike('apiPackage', named.path)) return type;
    // A trace into the wiring may well be dropped, so it is no reason to fetch more than Kubernetes' own types.
    const { isInWiring, isCoarse } = this.evaluation;
    if (isCoarse || (isInWiring && !CONSTANT_PACKAGE.test(named.path))) return type;
    const declaration = this.types.program.load(named);
    return declaration?.kind === 'type' ? this.types.declared(declaration) : type;
  }
}

function isMetadata({ name }: Field): boolean {
  return name === 'ObjectMeta';
}

function written(field: Field): string[] {
  const tag = NAME_TAGS.map((key) => tagValue(field, key)?.split(',')[0]).find((name) => name && name !== '-');
  if (tag !== undefined) return [tag];
  if (isMetadata(field)) return ['metadata'];
  return field.embedded ? [] : [field.name];
}
