// The types of the decision language, for what Go and its libraries declare.
import { own } from '../core/values.js';
import type { ValueType } from '../decision/terms.js';
import type { Type, Types } from '../go/index.js';

/** The fields of ObjectMeta are known without its module. A time is written as text. */
const METADATA_TYPES: Readonly<Record<string, ValueType>> = {
  name: 'string',
  generateName: 'string',
  namespace: 'string',
  uid: 'string',
  resourceVersion: 'string',
  generation: 'int',
  deletionGracePeriodSeconds: 'int',
  labels: 'map',
  annotations: 'map',
  ownerReferences: 'list',
  finalizers: 'list',
  managedFields: 'list',
};

export function valueTypeOf(types: Types, type: Type): ValueType {
  const shape = types.shape(type);
  if (shape.kind === 'basic') return scalarType(shape.name) ?? 'any';
  if (shape.kind === 'named') return shape.path === 'time' && shape.name === 'Duration' ? 'duration' : 'any';
  // Bytes are written as text.
  if (shape.kind === 'slice') return types.nameOf(shape.element) === 'byte' ? 'any' : 'list';
  return shape.kind === 'map' || shape.kind === 'struct' ? shape.kind : 'any';
}

/** For a path into an object that ends at its metadata or at a field of that. */
export function metadataAt(path: readonly string[]): { type: ValueType; isOptional: boolean } | undefined {
  const name = path.at(-1) ?? '';
  if (name === 'metadata') return { type: 'struct', isOptional: false };
  if (path.at(-2) !== 'metadata') return undefined;
  return { type: own(METADATA_TYPES, name) ?? 'any', isOptional: name.startsWith('deletion') };
}

/** By the name that a flag library has for it, such as `Bool` or `StringSlice`. */
export function settingType(name: string): ValueType | undefined {
  if (/^String(?:ToString|Map)$/.test(name)) return 'map';
  if (/^(?:String(?:s|Slice|Array)|Enums)$/.test(name)) return 'list';
  return name === 'Duration' ? 'duration' : scalarType(name === 'Enum' ? 'string' : name.toLowerCase());
}

function scalarType(name: string): ValueType | undefined {
  if (name === 'string' || name === 'bool') return name;
  return /^(?:u?int\d*|byte|rune)$/.test(name) ? 'int' : /^float\d+$/.test(name) ? 'float' : undefined;
}
