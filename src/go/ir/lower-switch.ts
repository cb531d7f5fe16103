import type { Syntax } from '../syntax/syntax.js';
import { constant } from './builder.js';
import type { Expr } from './ir.js';
import type { Statements } from './statements.js';

/** Lowers `switch`, a type switch or `select` to a chain of branches. */
export function lowerSwitch(statements: Statements, syntax: Syntax): void {
  const { builder, expressions } = statements;
  statements.statement(syntax.get('initializer'));
  const subject = syntax.get('value') && expressions.expr(syntax.get('value'));
  const cases = syntax.children.filter((child) => child.type.endsWith('_case'));
  const tested = cases.filter((each) => each.type !== 'default_case');
  const [alias] = syntax.list('alias');

  function body(clause: Syntax | undefined): void {
    if (!clause) return;
    if (alias && subject) {
      const [only, another] = clause.all('type');
      const narrowed: Expr = { kind: 'assert', base: subject, type: builder.lazyType(only), at: clause.start };
      builder.declare(alias.text, only && !another ? narrowed : subject);
    }
    statements.statement(clause.get('communication'));
    statements.contents(clause);
    const fallsThrough = clause.ofType('statement_list')[0]?.children.at(-1)?.type === 'fallthrough_statement';
    if (fallsThrough) body(cases[cases.indexOf(clause) + 1]);
  }

  function tests(clause: Syntax): Expr[] {
    const at = clause.start;
    if (clause.type === 'communication_case') {
      const about = { expr: constant(tested.indexOf(clause), at), point: builder.point };
      return [{ kind: 'unknown', name: 'select', why: 'which channel is ready first is not known', about, at }];
    }
    if (clause.type === 'type_case' && subject) {
      return clause.all('type').map((type): Expr => {
        if (type.text === 'nil') return builder.operation('==', [subject, constant(null, at)], at);
        return { kind: 'is', base: subject, type: builder.lazyType(type), at };
      });
    }
    const values = clause.list('value').map((each) => expressions.expr(each));
    return subject ? values.map((value) => builder.operation('==', [subject, value], value.at)) : values;
  }

  function chain(index: number): void {
    const clause = tested[index];
    if (!clause) {
      body(cases.find((each) => each.type === 'default_case'));
      return;
    }
    const [first = constant(false, clause.start), ...others] = tests(clause);
    const condition = others.reduce((left, right) => builder.operation('||', [left, right], right.at), first);
    builder.branch(
      condition,
      () => body(clause),
      () => chain(index + 1),
    );
  }

  chain(0);
}
