import type { Declaration } from '../syntax/file.js';
import { pointee, sameNamed, UNKNOWN, type Field, type NamedType, type Type, type Types } from './types.js';

/** What `x.name` selects, and the embedded fields that lead to it. */
export type Selection = { through: Field[]; owner: Type } & (
  | { kind: 'field'; field: Field }
  | { kind: 'method'; declaration: Declaration }
  | { kind: 'abstract'; type(): Type }
  /** Nothing at hand has the name, so it belongs to `owner`, a type of another module. */
  | { kind: 'foreign' }
);

const DEEPEST_EMBEDDING = 8;
const BASIC_ALIASES: Readonly<Record<string, string>> = { byte: 'uint8', rune: 'int32' };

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

/** Whether a type may have the methods of an interface. What is not read of either is taken to fit. */
export function satisfies(types: Types, type: Type, wanted: Type, depth = 0): boolean {
  const shape = types.shape(wanted);
  if (shape.kind !== 'interface' || depth > DEEPEST_EMBEDDING) return true;
  const fits = ([name, signature]: [string, () => Type]): boolean =>
    mayBeIdentical(signatureOf(types, selectMember(types, type, name)), signature());
  return (
    [...shape.methods.keys()].every((name) => selectMember(types, type, name) !== undefined) &&
    [...shape.methods].every(fits) &&
    shape.embeds.every((each) => satisfies(types, type, each, depth + 1))
  );
}

function signatureOf(types: Types, selection: Selection | undefined): Type {
  if (selection?.kind === 'abstract') return selection.type();
  if (selection?.kind !== 'method') return UNKNOWN;
  const { syntax, file } = selection.declaration;
  return file.pkg.origin === 'model' ? UNKNOWN : types.resolve(syntax, { file });
}

function mayBeIdentical(first: Type, second: Type): boolean {
  const allMayBe = (some: Type[], others: Type[]): boolean =>
    some.length === others.length && some.every((each, index) => mayBeIdentical(each, others[index] ?? UNKNOWN));
  if (first.kind === 'unknown' || second.kind === 'unknown') return true;
  // A name in another module may be an alias, though not of a type of this source.
  if (isUnread(first) || isUnread(second))
    return [first, second].every((each) => each.kind !== 'basic' && !localType(each));
  if (first.kind === 'named' || second.kind === 'named') return first.kind === second.kind && sameNamed(first, second);
  if (first.kind === 'basic' && second.kind === 'basic')
    return (BASIC_ALIASES[first.name] ?? first.name) === (BASIC_ALIASES[second.name] ?? second.name);
  if (first.kind === 'func' && second.kind === 'func')
    return allMayBe(first.parameters(), second.parameters()) && allMayBe(first.results(), second.results());
  if (first.kind !== second.kind) return false;
  return 'element' in first && 'element' in second ? mayBeIdentical(first.element, second.element) : true;
}

function isUnread(type: Type): boolean {
  return type.kind === 'named' && !localType(type);
}

/** The type that a method is declared on. */
export function receiverType(types: Types, method: Declaration): Type | undefined {
  const declaration = method.receiver === undefined ? undefined : method.file.pkg.find(method.receiver);
  return declaration && types.declared(declaration);
}
