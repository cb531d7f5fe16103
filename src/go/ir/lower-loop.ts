import type { Syntax } from '../syntax/syntax.js';
import type { LoopStep } from './ir.js';
import type { Statements } from './statements.js';

export function lowerLoop(statements: Statements, syntax: Syntax, label: string | undefined): void {
  const { builder, expressions, jumps } = statements;
  const at = syntax.start;
  const header = syntax.children.find((child) => child.role !== 'body');
  const loop = (range: Pick<LoopStep, 'over' | 'counts'>, start: (leave: () => void) => void, update?: Syntax): void =>
    jumps.loop(range, at, (scope) =>
      statements.aiming({ verb: 'break', label, scope }, () => {
        start(() => jumps.jump(scope, at));
        statements.leavable('continue', label, () => statements.contents(syntax.get('body')));
        statements.statement(update);
      }),
    );

  if (header?.type === 'range_clause') {
    const right = header.get('right');
    const over = expressions.expr(measured(right) ?? right);
    loop({ over, counts: measured(right) !== undefined }, () =>
      statements.bind(
        header,
        (['key', 'value'] as const).map((part) => ({ kind: 'item', part, over, at })),
      ),
    );
    return;
  }
  const counted = header && countedRange(header, syntax.get('body'));
  if (counted) {
    const length = measured(counted.bound);
    const over = expressions.expr(length ?? counted.bound);
    loop({ over, counts: length !== undefined }, () =>
      builder.declare(counted.counter, { kind: 'item', part: 'key', over, at }),
    );
    return;
  }
  const clauses = header?.type === 'for_clause' ? header : undefined;
  const condition = clauses ? clauses.get('condition') : header;
  statements.statement(clauses?.get('initializer'));
  loop(
    {},
    (leave) => condition && builder.branch(expressions.expr(condition), () => undefined, leave),
    clauses?.get('update'),
  );
}

/** `for i := 0; i < len(x); i++` is a range over `x`, and `i < n` one over `n`, if the body assigns neither. */
function countedRange(header: Syntax, body: Syntax | undefined): { counter: string; bound: Syntax } | undefined {
  const [initializer, condition, update] = ['initializer', 'condition', 'update'].map((role) => header.get(role));
  const counter = initializer?.get('left')?.text;
  const bound = condition?.get('right');
  const over = measured(bound) ?? (/^(?:int_literal|identifier)$/.test(bound?.type ?? '') ? bound : undefined);
  const isCounted =
    initializer?.type === 'short_var_declaration' &&
    initializer.get('right')?.text === '0' &&
    condition?.get('left')?.text === counter &&
    condition?.get('operator')?.text === '<' &&
    update?.type === 'inc_statement' &&
    update.children[0]?.text === counter;
  return isCounted && bound && over && counter && body && !assigns(body, [counter, over.text])
    ? { counter, bound }
    : undefined;
}

/** The `x` of `len(x)`. */
function measured(syntax: Syntax | undefined): Syntax | undefined {
  return syntax?.get('function')?.text === 'len' ? syntax.list('arguments')[0] : undefined;
}

function assigns(syntax: Syntax, names: readonly string[]): boolean {
  const isStep = syntax.type === 'inc_statement' || syntax.type === 'dec_statement';
  const targets = isStep ? syntax.children : syntax.type === 'assignment_statement' ? syntax.list('left') : [];
  return targets.some(({ text }) => names.includes(text)) || syntax.children.some((child) => assigns(child, names));
}
