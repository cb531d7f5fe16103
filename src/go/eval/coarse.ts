// A coarse evaluation asks what a value can be as the source first sets it, and not when. That is cheap enough to do for
// a whole program: it passes over costly conditions, and over assignments to what already has a value.
import { looksLike } from '../guesses.js';
import type { Declaration } from '../syntax/file.js';
import { nameOf, type Expr } from '../ir/ir.js';
import type { Typing } from '../ir/typing.js';

import type { Store } from '../ir/usages.js';
import { isContext, isError, type Type, type Types } from '../types/types.js';

const DEEPEST_TEST = 8;
const CHEAP_PACKAGES = new Set(['os', 'strconv', 'strings', 'time']);

/** Whether a condition looks only at parameters, constants, the environment and what the function itself has set up. */
export function isPlainTest(typing: Typing, expr: Expr, depth = 0): boolean {
  const isPlain = (part: Expr): boolean => depth < DEEPEST_TEST && isPlainTest(typing, part, depth + 1);
  if (expr.kind === 'operation') return expr.args.every(isPlain);
  if (expr.kind === 'local') return isPlain(expr.variable.initial);
  if (expr.kind === 'select') return expr.base.kind === 'local' && expr.base.variable.initial.kind === 'composite';
  if (expr.kind === 'is' || expr.kind === 'assert') return isPlain(expr.base);
  if (expr.kind === 'result') return isCheap(typing, expr.call.callee) && expr.call.args.every(isPlain);
  if (expr.kind === 'global') return typing.declarationOf(expr)?.kind === 'const';
  return expr.kind === 'constant' || expr.kind === 'parameter' || expr.kind === 'zero';
}

function isCheap(typing: Typing, callee: Expr): boolean {
  return typing.builtin(callee) !== undefined || (callee.kind === 'global' && CHEAP_PACKAGES.has(callee.member.path));
}

/** A map, or a list of structs, that is handed around is what the program has gathered. It is not traced. */
export function holdsData(types: Types, type: Type): boolean {
  const shape = types.shape(type);
  return (
    shape.kind === 'map' || (shape.kind === 'slice' && !['basic', 'func'].includes(types.shape(shape.element).kind))
  );
}

/** A function that takes a context and can fail acts on the world. What it gives is not spelled in the source. */
export function doesWork(typing: Typing, declaration: Declaration): boolean {
  const type = typing.ofDeclaration(declaration);
  if (type.kind !== 'func' || looksLike('defaults', declaration.name)) return false;
  return type.parameters().some(isContext) && type.results().some(isError);
}

/** `BoolVar(&o.Safe, "safe", o.Safe, usage)` leaves a variable as it was, until the flag is given. */
export function keepsItsValue({ step, target }: Store): boolean {
  return step.kind === 'call' && step.args.some((arg) => arg.kind === target.kind && nameOf(arg) === nameOf(target));
}
