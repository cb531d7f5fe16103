// The form that functions are lowered to: a tree of steps with effects, over expressions that have none.
import type { Declaration } from '../syntax/file.js';
import type { Member } from '../types/program.js';
import type { Type } from '../types/types.js';

export type Literal = string | number | boolean | null;

/** A place between two steps. `order` grows through a declaration in the order of its text. */
export interface Point {
  block: Block;
  index: number;
  order: number;
}

export interface Block {
  steps: Step[];
  region: Region;
  /** The point just before the step that holds this block. Absent for the body of a region. */
  parent?: Point;
  /** Control never reaches its end. */
  jumps: boolean;
}

/** Code whose variables are made afresh each time it runs: the body of a function or of a loop. */
export interface Region {
  routine: Routine;
  /** Where the loop or the function literal stands. */
  outer?: Point;
  loop?: LoopStep;
}

export interface Variable {
  name: string;
  declaredAt: Point;
  initial: Expr;
  type?: () => Type;
  assigned?: boolean;
  /** Its address is taken, or a closure assigns it: calls can change it. */
  shared?: boolean;
  /** A part of it is assigned, or a method is called on it, which changes it unless it is a reference. */
  touched?: boolean;
  /** An element of it is assigned, or it is sorted or copied into. */
  rearranged?: boolean;
  /** The calls that are given it, or a part of it, as an argument. */
  handedTo?: { call: CallStep; index: number }[];
}

/** A function, a function literal, or the initial value of a package-level name as a function's result. */
export interface Routine {
  declaration: Declaration;
  isLiteral: boolean;
  receiver?: Variable;
  parameters: Variable[];
  variadic: boolean;
  results: Variable[];
  body: Block;
  /** Why its results cannot be trusted. */
  flaw?: { why: string; at: number };
}

export interface Element {
  /** The key as a plain name, which is a field if the literal is a struct. */
  name?: string;
  key?: Expr;
  value: Expr;
}

export type Expr = { at: number } & (
  | { kind: 'constant'; value: Literal; isFloat?: true }
  | { kind: 'local'; variable: Variable; point: Point }
  | { kind: 'global'; member: Member; qualified: boolean; point: Point }
  | { kind: 'select'; base: Expr; name: string; point: Point }
  | { kind: 'index' | 'has'; base: Expr; key: Expr; point: Point }
  | { kind: 'deref'; base: Expr; point: Point }
  | { kind: 'address'; base: Expr; point: Point }
  | { kind: 'operation'; name: string; args: Expr[]; point: Point }
  | { kind: 'result'; call: CallStep; index: number }
  | { kind: 'composite'; type(): Type; elements: Element[]; point: Point }
  | { kind: 'closure'; routine: Routine; type(): Type }
  | { kind: 'assert' | 'is'; base: Expr; type(): Type }
  | { kind: 'zero' | 'type'; type(): Type }
  /** The receiver has the index -1. */
  | { kind: 'parameter'; index: number }
  | { kind: 'item'; part: 'key' | 'value'; over: Expr }
  | { kind: 'unknown'; name: string; why: string; about?: { expr: Expr; point: Point } }
);

export type ExprOf<K extends Expr['kind']> = Expr & { kind: K };

interface Span {
  before: Point;
  /** The order of the point after it. */
  until: number;
  /** Once it has run, control is sure to leave this scope. Noted only inside loops. */
  leaves?: ScopeStep;
}

export interface SetStep extends Span {
  kind: 'set';
  target: Expr;
  value: Expr;
}

export interface CallStep extends Span {
  kind: 'call';
  at: number;
  callee: Expr;
  args: Expr[];
  spread: boolean;
  /** Whether it is made for its effect alone. */
  discarded: boolean;
}

export interface BranchStep extends Span {
  kind: 'branch';
  condition: Expr;
  then: Block;
  otherwise: Block;
}

export interface Exit {
  point: Point;
  /** The branches taken to get here from the start of the scope. */
  path: { condition: Expr; holds: boolean }[];
  /** It reports an error or ends the program. */
  failing: boolean;
}

/** A block that can be left early: by `return`, `break`, `continue` or `goto`. */
export interface ScopeStep extends Span {
  kind: 'scope';
  body: Block;
  exits: Exit[];
}

export interface LoopStep extends Span {
  kind: 'loop';
  over?: Expr;
  /** It counts up to the length of `over`. */
  counts?: boolean;
  body: Block;
  /** True at the end of the body if the loop is left. */
  stop: Variable;
}

export type Step = SetStep | CallStep | BranchStep | ScopeStep | LoopStep;

/** One lowered declaration, with lists of what it does for searches through the source. */
export interface Lowered {
  routine: Routine;
  calls: CallStep[];
  sets: SetStep[];
  composites: ExprOf<'composite'>[];
  /** Every mention of a package-level name, field or method, and every index expression. */
  references: ExprOf<'global' | 'select' | 'index'>[];
}

export function endOf(block: Block): Point {
  return { block, index: block.steps.length, order: block.steps.at(-1)?.until ?? block.parent?.order ?? 0 };
}

export function pointAfter({ before, until }: Step): Point {
  return { block: before.block, index: before.index + 1, order: until };
}

export function blocksOf(step: Step): Block[] {
  if (step.kind === 'branch') return [step.then, step.otherwise];
  return step.kind === 'scope' || step.kind === 'loop' ? [step.body] : [];
}

/** The variable or other expression at the bottom of `a.b[c].d`. */
export function rootOf(expr: Expr): Expr {
  return 'base' in expr ? rootOf(expr.base) : expr;
}

/** The branches that lead to a block from `outermost`, or from the start of its region. */
export function pathTo(block: Block, outermost?: Block): Exit['path'] {
  const { parent } = block;
  if (block === outermost || !parent) return [];
  const step = parent.block.steps[parent.index];
  const last = step?.kind === 'branch' ? [{ condition: step.condition, holds: step.then === block }] : [];
  return [...pathTo(parent.block, outermost), ...last];
}

/** An expression and, where it is a conversion or a call with one argument, the expressions inside it: `f(T(x))`, `T(x)`, `x`. */
export function layersOf(expr: Expr): Expr[] {
  const [inner, another] = expr.kind === 'result' ? expr.call.args : [];
  return inner && !another ? [expr, ...layersOf(inner)] : [expr];
}

/** An expression and all the expressions inside it, down through the calls whose results it uses. */
export function exprsIn(expr: Expr): Expr[] {
  const found = new Set([expr]);
  for (const each of found) for (const part of partsOf(each)) found.add(part);
  return [...found];
}

function partsOf(expr: Expr): Expr[] {
  if (expr.kind === 'operation') return expr.args;
  if (expr.kind === 'result') return [expr.call.callee, ...expr.call.args];
  if (expr.kind === 'composite') return expr.elements.flatMap(({ key, value }) => (key ? [key, value] : [value]));
  return 'base' in expr ? [expr.base, ...('key' in expr ? [expr.key] : [])] : [];
}

/** The name of the function, variable, field or method that an expression mentions, if that is not a local one. */
export function nameOf(expr: Expr): string {
  return expr.kind === 'select' ? expr.name : expr.kind === 'global' ? expr.member.name : '';
}
