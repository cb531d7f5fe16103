// What the decision language says of each thing that a controller is given.
import type { Input } from '../decision/terms.js';
import { isUnknown, type Engine, type ValueOf } from '../go/index.js';
import { formatOf } from '../models/encoding.js';
import { metadataAt, valueTypeOf } from '../models/value-types.js';

export function fieldInput(engine: Engine, value: ValueOf<'input'>): Input {
  const { role, root, ordinal, path, type, via, pointersAt = [] } = value;
  const metadata = type.kind === 'unknown' && role === 'object' ? metadataAt(path) : undefined;
  const isOptional = metadata?.isOptional ?? (type.kind === 'pointer' && path.length > 0);
  // What is decoded and then used whole has as many inputs as its type has fields.
  const detail = path.length === 0 && isUnknown(via, 'decoded') ? formatOf(engine, type) : '';
  return {
    kind: role === 'carrier' ? 'envelope' : role,
    root,
    ordinal,
    path: [...path],
    type: metadata?.type ?? valueTypeOf(engine.types, type),
    optionalAt: [...new Set([...pointersAt, ...(isOptional ? [path.length] : [])])],
    ...(value.default !== undefined && { default: value.default }),
    ...(detail !== '' && { detail }),
  };
}

export function settingInput(kind: 'flag' | 'env' | 'gate', value: ValueOf<'source'>): Input {
  return {
    ...namedInput(kind, value.name),
    type: value.valueType ?? ({ flag: 'any', env: 'string', gate: 'bool' } as const)[kind],
    ...(value.default !== undefined && { default: value.default }),
  };
}

export function namedInput(kind: Input['kind'], root: string): Input {
  return { kind, root, ordinal: 0, path: [], type: 'any', optionalAt: [] };
}
