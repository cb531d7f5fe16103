import type { Expr } from '../ir/ir.js';
import type { Typing } from '../ir/typing.js';
import type { Type } from '../types/types.js';
import type { Frame } from './values.js';

/** A type as it is in one frame: a type parameter is the argument that the call spells out for it. */
export function instantiated(typing: Typing, type: Type, frame: Frame): Type {
  if (type.kind === 'pointer') return { kind: 'pointer', element: instantiated(typing, type.element, frame) };
  if (type.kind !== 'unknown' || type.parameter === undefined) return type;
  if (frame.lexical) return instantiated(typing, type, frame.lexical);
  const keysOf = (expr: Expr): Expr[] => (expr.kind === 'index' ? [...keysOf(expr.base), expr.key] : []);
  const given = frame.call && typing.typeArgument(keysOf(frame.call.callee)[type.parameter]);
  return given && frame.from ? instantiated(typing, given, frame.from.frame) : type;
}
