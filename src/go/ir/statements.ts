import type { Syntax } from '../syntax/syntax.js';
import type { Builder } from './builder.js';
import type { Expr, ScopeStep } from './ir.js';
import type { Jumps } from './jumps.js';
import type { ExpressionLowerer } from './lower-expression.js';

export interface Target {
  verb: 'return' | 'break' | 'continue' | 'goto';
  label?: string;
  scope: ScopeStep;
}

/** What the lowering of a loop or a switch needs from that of the function around it. */
export interface Statements {
  readonly builder: Builder;
  readonly expressions: ExpressionLowerer;
  readonly jumps: Jumps;
  statement(syntax: Syntax | undefined): void;
  contents(parent: Syntax | undefined): void;
  bind(syntax: Syntax, values: readonly Expr[]): void;
  leavable(verb: Target['verb'], label: string | undefined, fill: () => void): void;
  aiming(target: Target, fill: () => void): void;
}
