import { numberOf, unquote, type Syntax } from '../syntax/syntax.js';
import { UNKNOWN, type Type } from '../types/types.js';
import { constant, type Builder } from './builder.js';
import { layersOf, rootOf, type CallStep, type Element, type Expr, type ExprOf, type Routine } from './ir.js';

/** Lowers expressions to expressions. Each call becomes a step of its own, in the order that Go makes them. */
export class ExpressionLowerer {
  constructor(
    private readonly builder: Builder,
    private readonly lowerLiteral: (syntax: Syntax) => Routine,
  ) {}

  /** The expressions for `count` targets: `a, b`, the results of one call, or a value and its `ok`. */
  values(list: readonly Syntax[], count: number): Expr[] {
    const exprs = list.map((each) => this.expr(each));
    const [first] = exprs;
    if (!first || exprs.length >= count) return exprs;
    if (first.kind === 'result') return Array.from({ length: count }, (_, index) => ({ ...first, index }));
    if (first.kind === 'index') return [first, { ...first, kind: 'has' }];
    return [first, first.kind === 'assert' ? { ...first, kind: 'is' } : first];
  }

  expr(syntax: Syntax | undefined): Expr {
    if (!syntax) return constant(null, 0);
    const { builder } = this;
    const at = syntax.start;
    const operand = (): Expr => this.expr(syntax.get('operand'));
    switch (syntax.type) {
      case 'interpreted_string_literal':
      case 'raw_string_literal':
        return constant(unquote(syntax.text), at);
      case 'rune_literal':
        return constant(unquote(syntax.text).codePointAt(0) ?? 0, at);
      case 'float_literal':
        return { kind: 'constant', value: numberOf(syntax.text) || 0, isFloat: true, at };
      case 'int_literal':
      case 'imaginary_literal':
        return constant(numberOf(syntax.text) || 0, at);
      case 'true':
      case 'false':
        return constant(syntax.type === 'true', at);
      case 'nil':
        return constant(null, at);
      case 'iota':
        return constant(builder.iota, at);
      case 'identifier':
      case 'type_identifier':
      case 'package_identifier':
        return this.name(syntax.text, at);
      case 'parenthesized_expression':
      case 'parenthesized_type':
      case 'literal_element':
      case 'variadic_argument':
      case 'type_elem':
        return this.expr(syntax.children[0]);
      case 'selector_expression':
      case 'qualified_type':
        return this.selector(syntax);
      case 'index_expression':
        return this.index(operand(), this.expr(syntax.get('index')), at);
      case 'generic_type':
        return this.instantiation(syntax, syntax.list('type_arguments'));
      case 'type_instantiation_expression':
        return this.instantiation(syntax, syntax.children.slice(1));
      case 'slice_expression': {
        const bounds = ['start', 'end'].map((role) => this.expr(syntax.get(role)));
        return builder.operation('slice', [operand(), ...bounds], at);
      }
      case 'call_expression':
        return this.call(this.prepareCall(syntax));
      case 'type_conversion_expression':
        return this.call({ callee: this.expr(syntax.get('type')), args: [operand()], spread: false, at });
      case 'type_assertion_expression':
        return { kind: 'assert', base: operand(), type: builder.lazyType(syntax.get('type')), at };
      case 'composite_literal':
        return this.composite(syntax.get('body') ?? syntax, builder.lazyType(syntax.get('type')));
      case 'func_literal':
        return { kind: 'closure', routine: this.lowerLiteral(syntax), type: builder.lazyType(syntax), at };
      case 'unary_expression':
        return this.unary(syntax.get('operator')?.text ?? '', operand(), at);
      case 'pointer_type':
        return this.unary('*', this.expr(syntax.children.at(-1)), at);
      case 'binary_expression':
        return this.binary(syntax);
      default:
        if (syntax.type.endsWith('_type')) return { kind: 'type', type: builder.lazyType(syntax), at };
        return { kind: 'unknown', name: 'syntax', why: 'the expression could not be parsed', at };
    }
  }

  /** Evaluates the function and its arguments, as `defer` does long before the call. */
  prepareCall(syntax: Syntax): Pick<CallStep, 'callee' | 'args' | 'spread' | 'at'> {
    const args = syntax.list('arguments');
    const function_ = syntax.get('function');
    let callee = this.expr(function_);
    // The grammar reads `table[key](x)` as a call with a type argument.
    for (const key of syntax.list('type_arguments')) callee = this.index(callee, this.expr(key), syntax.start);
    return {
      callee,
      args: args.map((each) => this.expr(each)),
      spread: args.at(-1)?.type === 'variadic_argument',
      at: function_?.get('field')?.start ?? syntax.start,
    };
  }

  call(parts: Pick<CallStep, 'callee' | 'args' | 'spread' | 'at'>, discarded = false): Expr {
    const call = this.builder.add({ kind: 'call', ...this.builder.span, ...parts, discarded });
    this.builder.lowered.calls.push(call);
    const receiver = parts.callee.kind === 'select' ? rootOf(parts.callee) : undefined;
    if (receiver?.kind === 'local') receiver.variable.touched = true;
    if (parts.callee.kind === 'select') this.builder.changeElementOf(parts.callee.base);
    parts.args.forEach((arg, index) => {
      const root = rootOf(arg);
      if (root.kind === 'local') (root.variable.handedTo ??= []).push({ call, index });
    });
    const [first] = parts.args;
    const target = first && layersOf(first).at(-1);
    const { path = '', name = '' } = parts.callee.kind === 'global' ? parts.callee.member : {};
    if (target && (name === 'copy' || (discarded && /(?:^|\/)(?:sort|slices)$/.test(path))))
      this.builder.rearrange(target);
    return { kind: 'result', call, index: 0, at: parts.at };
  }

  private name(name: string, at: number): Expr {
    const { builder } = this;
    const variable = builder.lookUp(name);
    if (variable) return builder.load(variable, at);
    // Where the grammar expects a type, as in `new(true)`, it takes these for names.
    if (name === 'true' || name === 'false') return constant(name === 'true', at);
    const type = builder.typeNames.get(name);
    if (type) return { kind: 'type', type: () => type, at };
    return this.global(builder.declaration.file.pkg.importPath, name, false, at);
  }

  private global(path: string, name: string, qualified: boolean, at: number): Expr {
    const member = { path, name, from: this.builder.declaration.file };
    return this.referenced({ kind: 'global', member, qualified, point: this.builder.point, at });
  }

  private selector(syntax: Syntax): Expr {
    const { builder } = this;
    const [operand, field] = syntax.children;
    const name = field?.text ?? '';
    const at = field?.start ?? syntax.start;
    if (operand?.type.endsWith('identifier') && !builder.lookUp(operand.text)) {
      const path = builder.types.program.importNamed(operand.text, builder.declaration.file);
      if (path !== undefined) return this.global(path, name, true, at);
    }
    return this.referenced({ kind: 'select', base: this.expr(operand), name, point: builder.point, at });
  }

  private index(base: Expr, key: Expr, at: number): Expr {
    return this.referenced({ kind: 'index', base, key, point: this.builder.point, at });
  }

  private instantiation(syntax: Syntax, args: readonly Syntax[]): Expr {
    return args.reduce((base, arg) => this.index(base, this.expr(arg), syntax.start), this.expr(syntax.children[0]));
  }

  private referenced(expr: ExprOf<'global' | 'select' | 'index'>): Expr {
    this.builder.lowered.references.push(expr);
    return expr;
  }

  private unary(operator: string, base: Expr, at: number): Expr {
    const { point } = this.builder;
    if (operator === '*') return { kind: 'deref', base, point, at };
    if (operator === '<-') {
      const why = 'which of the values sent to it arrives is not known';
      return { kind: 'unknown', name: 'channel receive', why, about: { expr: base, point }, at };
    }
    if (operator !== '&') return this.builder.operation(operator, [base], at);
    const root = rootOf(base);
    if (root.kind === 'local') root.variable[root === base ? 'shared' : 'touched'] = true;
    this.builder.changeElementOf(base);
    return { kind: 'address', base, point, at };
  }

  private binary(syntax: Syntax): Expr {
    const operator = syntax.get('operator')?.text ?? '';
    const left = this.expr(syntax.get('left'));
    let right = left;
    const lowerRight = (): void => void (right = this.expr(syntax.get('right')));
    const isGuarded = (operator === '&&' || operator === '||') && syntax.get('right')?.text.includes('(');
    if (!isGuarded) lowerRight();
    else if (operator === '&&') this.builder.branch(left, lowerRight);
    else this.builder.branch(left, () => undefined, lowerRight);
    return this.builder.operation(operator, [left, right], syntax.start);
  }

  private composite(body: Syntax, type: () => Type): ExprOf<'composite'> {
    const part = (syntax: Syntax | undefined, role: 'key' | 'element'): Expr => {
      const inner = syntax?.children[0];
      return inner?.type === 'literal_value'
        ? this.composite(inner, () => this.elided(type(), role))
        : this.expr(syntax);
    };
    const elements = body.children.map((element): Element => {
      if (element.type !== 'keyed_element') return { value: part(element, 'element') };
      const key = element.get('key');
      const name = key?.children[0]?.type === 'identifier' ? key.text : undefined;
      return { name, key: part(key, 'key'), value: part(element.get('value'), 'element') };
    });
    const expr = { kind: 'composite' as const, type, elements, point: this.builder.point, at: body.start };
    this.builder.lowered.composites.push(expr);
    return expr;
  }

  private elided(outer: Type, role: 'key' | 'element'): Type {
    const shape = this.builder.types.shape(outer);
    if (shape.kind === 'map') return shape[role];
    return shape.kind === 'slice' ? shape.element : UNKNOWN;
  }
}
