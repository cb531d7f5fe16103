import type { Declaration } from '../syntax/file.js';
import { pointee, type Field, type NamedType, type Type, type Types } from './types.js';

/** What `x.name` selects, and the embedded fields that lead to it. */
export type Selection = { through: Field[]; owner: Type } & (
  | { kind: 'field'; field: Field }
  | { kind: 'method'; declaration: Declaration }
  | { kind: 'abstract'; type(): Type }
  /** Nothing at hand has the name, so it belongs to `owner`, a type of another module. */
  | { kind: 'foreign' }
);

const DEEPEST_EMBEDDING = 8;

export function selectMember(types: Types, type: Type, name: string): Selection | undefined {
  let level = [{ through: [] as Field[], owner: pointee(type) }];
  let foreign: Selection | undefined;
  for (let depth = 0; depth < DEEPEST_EMBEDDING && level.length > 0; depth += 1) {
    const next: typeof level = [];
    for (const { through, owner } of level) {
      const declaration = owner.kind === 'named' ? owner.declaration?.file.pkg.find(name, owner.name) : undefined;
      if (declaration) return { kind: 'method', through, owner, declaration };
      const shape = types.underlying(owner);
      if (shape.kind === 'struct') {
        const field = shape.fields.find((each) => each.name === name);
        if (field) return { kind: 'field', through, owner, field };
        const embedded = shape.fields.filter((each) => each.embedded);
        next.push(...embedded.map((each) => ({ through: [...through, each], owner: pointee(each.type()) })));
      } else if (shape.kind === 'interface') {
        const method = shape.methods.get(name);
        if (method) return { kind: 'abstract', through, owner, type: method };
        next.push(...shape.embeds.map((each) => ({ through, owner: each })));
      } else if (isForeign(owner, shape) && (!foreign || isUnlikelyOwner(foreign.owner))) {
        foreign = { kind: 'foreign', through, owner: shape.kind === 'named' ? shape : owner };
      }
    }
    level = next;
  }
  return foreign;
}

function isForeign(owner: Type, shape: Type): boolean {
  const isModel = owner.kind === 'named' && owner.declaration?.file.pkg.origin === 'model';
  return isModel || shape.kind === 'named' || shape.kind === 'foreign';
}

/** Where a struct embeds several unread types, a lock or a type header is the last guess. */
function isUnlikelyOwner(owner: Type): boolean {
  return owner.kind === 'named' && (owner.path === 'sync' || owner.name === 'TypeMeta');
}

export function fieldsOf(types: Types, type: Type): Field[] {
  const shape = types.shape(type);
  return shape.kind === 'struct' ? shape.fields : [];
}

/** The type behind any pointers, if the source itself declares it. */
export function localType(type: Type): (NamedType & { declaration: Declaration }) | undefined {
  const named = pointee(type);
  if (named.kind !== 'named' || named.declaration?.file.pkg.origin !== 'local') return undefined;
  return { ...named, declaration: named.declaration };
}

/** Compares method names only. */
export function satisfies(types: Types, type: Type, wanted: Type, depth = 0): boolean {
  const shape = types.shape(wanted);
  if (shape.kind !== 'interface' || depth > DEEPEST_EMBEDDING) return true;
  return (
    [...shape.methods.keys()].every((name) => selectMember(types, type, name) !== undefined) &&
    shape.embeds.every((each) => satisfies(types, type, each, depth + 1))
  );
}

/** The type that a method is declared on. */
export function receiverType(types: Types, method: Declaration): Type | undefined {
  const declaration = method.receiver === undefined ? undefined : method.file.pkg.find(method.receiver);
  return declaration && types.declared(declaration);
}
