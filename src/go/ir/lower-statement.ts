import { declarationsIn } from '../syntax/file.js';
import type { Syntax } from '../syntax/syntax.js';
import { UNKNOWN } from '../types/types.js';
import { constant, type Builder } from './builder.js';
import { halting, isFailure, type Surroundings } from './exits.js';
import { nameOf, type Expr, type Variable } from './ir.js';
import { Jumps } from './jumps.js';
import type { ExpressionLowerer } from './lower-expression.js';
import { lowerLoop } from './lower-loop.js';
import { lowerSwitch } from './lower-switch.js';
import type { Statements, Target } from './statements.js';

/** Lowers the statements of one function. */
export class StatementLowerer implements Statements {
  readonly jumps: Jumps;
  private readonly targets: Target[] = [];
  private readonly deferred: (() => void)[] = [];
  private readonly lowerings: Readonly<Record<string, (syntax: Syntax, label?: string) => void>> = {
    block: (syntax) => this.builder.scoped(() => this.contents(syntax)),
    expression_statement: ({ children }) => this.expression(children[0]),
    go_statement: ({ children }) => this.effect(children[0]),
    defer_statement: ({ children }) => this.defer(children[0]),
    short_var_declaration: (syntax) => this.assignment(syntax),
    assignment_statement: (syntax) => this.assignment(syntax),
    receive_statement: (syntax) => this.assignment(syntax),
    send_statement: (syntax) => this.send(syntax),
    inc_statement: ({ children, start }) => this.update(children[0], '+', constant(1, start)),
    dec_statement: ({ children, start }) => this.update(children[0], '-', constant(1, start)),
    var_declaration: (syntax) => this.declarations(syntax),
    const_declaration: (syntax) => this.declarations(syntax),
    type_declaration: (syntax) => this.declarations(syntax),
    return_statement: ({ children, start }) => this.return(children[0]?.children ?? [], start),
    if_statement: (syntax) => this.builder.scoped(() => this.if(syntax)),
    for_statement: (syntax, label) => this.builder.scoped(() => lowerLoop(this, syntax, label)),
    expression_switch_statement: (syntax, label) => this.switch(syntax, label),
    type_switch_statement: (syntax, label) => this.switch(syntax, label),
    select_statement: (syntax, label) => this.switch(syntax, label),
    labeled_statement: ({ children }) => this.statement(children[1], children[0]?.text),
    break_statement: ({ children, start }) => this.jump('break', children[0]?.text, start),
    continue_statement: ({ children, start }) => this.jump('continue', children[0]?.text, start),
    goto_statement: ({ children, start }) => this.jump('goto', children[0]?.text, start),
  };

  constructor(
    readonly builder: Builder,
    readonly expressions: ExpressionLowerer,
    private readonly around: Surroundings,
    private readonly returnsError: boolean,
  ) {
    this.jumps = new Jumps(builder);
  }

  functionBody(body: Syntax): void {
    // Parameters and results belong to the body's block, so `:=` assigns them.
    this.leavableWithinBlock('return', undefined, () => this.contents(body));
    for (const run of this.deferred.reverse()) run();
  }

  /** The statements directly inside a block or a case. */
  contents(parent: Syntax | undefined): void {
    this.list(parent?.ofType('statement_list')[0]?.children ?? []);
  }

  leavable(verb: Target['verb'], label: string | undefined, fill: () => void): void {
    this.jumps.scope((scope) => this.aiming({ verb, label, scope }, fill));
  }

  statement(syntax: Syntax | undefined, label?: string): void {
    if (syntax && !this.builder.block.jumps) this.lowerings[syntax.type]?.(syntax, label);
  }

  /** A scope to jump out of that is no block of its own. */
  private leavableWithinBlock(verb: Target['verb'], label: string | undefined, fill: () => void): void {
    this.leavable(verb, label, () => {
      this.builder.joinOuterScope();
      fill();
    });
  }

  /** What stands above a label is a scope that `goto` leaves. Its variables stay visible below. */
  private list(statements: readonly Syntax[]): void {
    const last = statements.findLastIndex((each, index) => index > 0 && each.type === 'labeled_statement');
    if (last > 0) {
      const label = statements[last]?.children[0]?.text;
      this.builder.keepingNames(() =>
        this.leavableWithinBlock('goto', label, () => this.list(statements.slice(0, last))),
      );
    }
    for (const each of statements.slice(Math.max(last, 0))) this.statement(each);
  }

  aiming(target: Target, fill: () => void): void {
    this.targets.push(target);
    fill();
    this.targets.pop();
  }

  private jump(verb: Target['verb'], label: string | undefined, at: number, failing = false): void {
    const target = this.targets.findLast((each) => each.verb === verb && (label === undefined || each.label === label));
    if (target) this.jumps.jump(target.scope, at, failing);
    else this.builder.routine.flaw ??= { why: 'it jumps backwards with goto', at };
  }

  private effect(syntax: Syntax | undefined): void {
    if (syntax?.type === 'call_expression') this.expressions.call(this.expressions.prepareCall(syntax), true);
    else this.expressions.expr(syntax);
  }

  /** An expression that stands as a statement, and so may be a call that does not come back. */
  private expression(syntax: Syntax | undefined): void {
    if (syntax?.type !== 'call_expression') {
      this.expressions.expr(syntax);
      return;
    }
    const call = this.expressions.prepareCall(syntax);
    const { callee, at } = call;
    const halts = halting(this.around, callee);
    if (halts === 'always') this.panic(at);
    else this.expressions.call(call, true);
    if (halts !== 'perhaps') return;
    const why = 'whether it ends the program is not known';
    this.builder.branch({ kind: 'unknown', name: nameOf(callee), why, at }, () => this.panic(at));
  }

  private panic(at: number): void {
    const { builder } = this;
    for (const result of builder.routine.results)
      builder.set(builder.load(result, at), builder.operation('panic', [], at));
    this.jump('return', undefined, at, true);
  }

  private defer(syntax: Syntax | undefined): void {
    const { builder } = this;
    if (syntax?.type !== 'call_expression' || builder.block.region.loop) {
      const wasAssigned = builder.routine.results.map(({ shared }) => shared);
      this.effect(syntax);
      if (builder.routine.results.some(({ shared }, index) => shared !== wasAssigned[index]))
        builder.routine.flaw ??= { why: 'what it defers in a loop sets a result', at: syntax?.start ?? 0 };
      return;
    }
    const at = syntax.start;
    const call = this.expressions.prepareCall(syntax);
    const declaredAt = { block: builder.routine.body, index: 0, order: 0 };
    const reached: Variable = { name: '_', initial: constant(false, at), declaredAt };
    builder.set(builder.load(reached, at), constant(true, at));
    this.deferred.push(() => builder.branch(builder.load(reached, at), () => this.expressions.call(call, true)));
  }

  /** A channel is taken for the set of the values that have been sent to it. */
  private send(syntax: Syntax): void {
    const base = this.expressions.expr(syntax.get('channel'));
    const value = this.expressions.expr(syntax.get('value'));
    this.builder.set({ kind: 'index', base, key: value, point: this.builder.point, at: syntax.start }, value);
  }

  private assignment(syntax: Syntax): void {
    const left = syntax.list('left');
    const right = syntax.type === 'receive_statement' ? syntax.all('right') : syntax.list('right');
    const operator = syntax.get('operator')?.text ?? '=';
    if (operator !== '=') {
      this.update(left[0], operator.slice(0, -1), this.expressions.expr(right[0]));
      return;
    }
    const values = this.expressions.values(right, left.length);
    const [first] = values;
    if (first?.kind === 'result' && left.every((each) => each.text === '_')) first.call.discarded = true;
    this.bind(syntax, values);
  }

  /** Gives values to what stands left of `=` or `:=`. */
  bind(syntax: Syntax, values: readonly Expr[]): void {
    const { builder } = this;
    const declares = syntax.ofType(':=').length > 0;
    syntax.list('left').forEach((target, index) => {
      const value = values[index];
      if (!value || target.text === '_') return;
      if (declares && !builder.isDeclaredHere(target.text)) builder.declare(target.text, value);
      else builder.set(this.expressions.expr(target), value);
    });
  }

  private update(syntax: Syntax | undefined, operator: string, by: Expr): void {
    const target = this.expressions.expr(syntax);
    this.builder.set(target, this.builder.operation(operator, [target, by], target.at));
  }

  private declarations(statement: Syntax): void {
    const { builder } = this;
    let values: Expr[] = [];
    for (const declaration of declarationsIn(statement, builder.declaration.file)) {
      const { kind, name, spec, index, iota } = declaration;
      if (kind === 'type') {
        builder.typeNames.set(name, builder.types.declared(declaration));
        continue;
      }
      builder.iota = iota;
      if (index === 0) values = this.expressions.values(spec.list('value'), spec.all('name').length);
      const type = spec.get('type') && builder.lazyType(spec.get('type'));
      builder.declare(name, values[index] ?? { kind: 'zero', type: type ?? (() => UNKNOWN), at: spec.start }, type);
    }
  }

  private return(list: readonly Syntax[], at: number): void {
    const { builder } = this;
    const { results } = builder.routine;
    const values = this.expressions.values(list, results.length);
    const error = builder.block === this.targets[0]?.scope.body ? undefined : values.at(-1);
    const fails =
      error !== undefined && this.returnsError && isFailure(this.around, builder.lowered, error, builder.block);
    values.forEach((value, index) => {
      const result = results[index];
      if (result) builder.set(builder.load(result, at), value);
    });
    this.jump('return', undefined, at, fails);
  }

  private switch(syntax: Syntax, label: string | undefined): void {
    this.leavable('break', label, () => lowerSwitch(this, syntax));
  }

  private if(syntax: Syntax): void {
    this.statement(syntax.get('initializer'));
    this.builder.branch(
      this.expressions.expr(syntax.get('condition')),
      () => this.contents(syntax.get('consequence')),
      () => this.statement(syntax.get('alternative')),
    );
  }
}
