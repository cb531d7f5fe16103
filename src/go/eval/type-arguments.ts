import type { Expr } from '../ir/ir.js';
import type { Typing } from '../ir/typing.js';
import { basic, sameNamed, UNKNOWN, type Type } from '../types/types.js';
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

const FLOAT_LITERAL = /^[\d_]*[.eE]/;
const ALIASES: Readonly<Record<string, string>> = { byte: 'uint8', rune: 'int32' };

/** Whether a scalar in an interface has a type. Its value does not say, so it is followed to where it is written. */
export function scalarFits(typing: Typing, expr: Expr, frame: Frame, wanted: Type): boolean | undefined {
  const actual = writtenType(typing, expr, frame);
  if (!isScalar(typing, actual) || !isScalar(typing, wanted)) return undefined;
  if (actual.kind !== 'basic' || wanted.kind !== 'basic') return sameNamed(actual, wanted);
  return (ALIASES[actual.name] ?? actual.name) === (ALIASES[wanted.name] ?? wanted.name);
}

function isScalar({ types }: Typing, type: Type): boolean {
  const shape = types.underlying(type);
  return shape.kind === 'basic'
    ? !['any', 'error'].includes(shape.name)
    : type.kind === 'named' && type.path === 'time';
}

function writtenType(typing: Typing, expr: Expr, frame: Frame): Type {
  const { declaration } = frame.routine;
  if (expr.kind === 'constant' && typeof expr.value === 'number')
    return basic(FLOAT_LITERAL.test(declaration.file.text.slice(expr.at, expr.at + 40)) ? 'float64' : 'int');
  if (expr.kind === 'parameter') {
    const { call, from, routine } = frame;
    const callee = call && typing.uninstantiated(call.callee);
    // A type argument that is spelt out converts a literal.
    const isInferred = callee?.kind === 'global' && callee === call?.callee && !routine.variadic;
    const given = isInferred && typing.declarationOf(callee) === declaration ? call.args[expr.index] : undefined;
    return given && from ? writtenType(typing, given, from.frame) : UNKNOWN;
  }
  if (expr.kind === 'local') {
    const { variable } = expr;
    const declared = variable.type?.() ?? UNKNOWN;
    if (isScalar(typing, declared)) return declared;
    return variable.assigned || variable.shared
      ? UNKNOWN
      : writtenType(typing, variable.initial, frame.owner(variable));
  }
  const converted = expr.kind === 'result' ? typing.denoted(expr.call.callee) : undefined;
  const [operand] = expr.kind === 'result' ? expr.call.args : [];
  const isBoxed = converted?.kind === 'interface' || (converted?.kind === 'basic' && converted.name === 'any');
  if (isBoxed && operand) return writtenType(typing, operand, frame);
  // Arithmetic on untyped constants has no type of its own to go by.
  return converted ?? (expr.kind === 'select' || expr.kind === 'global' ? typing.of(expr) : UNKNOWN);
}
