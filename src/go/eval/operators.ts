import type { Arithmetic } from '../../decision/terms.js';
import type { Expr, ExprOf } from '../ir/ir.js';
import type { Engine } from './engine.js';
import { equal, less, numberOf } from './comparisons.js';
import { isUnsigned, unsigned } from './conversions.js';
import { isOp, leavesOf, type Frame, type Value } from './values.js';

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '<<': (a, b) => a * 2 ** b,
};

const OPERATORS: Readonly<Record<string, Arithmetic>> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'quotient',
  '%': 'remainder',
  '<<': 'shiftLeft',
  '>>': 'shiftRight',
  '&': 'bitAnd',
  '|': 'bitOr',
  '^': 'bitXor',
  '&^': 'bitClear',
};

export function operate(engine: Engine, expr: ExprOf<'operation'>, frame: Frame): Value {
  const { graph, collections, memory } = engine;
  const arg = (index: number): Value => {
    const operand = expr.args[index];
    return operand ? engine.value(operand, frame) : graph.nil;
  };
  switch (expr.name) {
    case '!':
      return graph.not(arg(0));
    case '&&':
      return graph.branch(
        arg(0),
        () => arg(1),
        () => graph.false,
      );
    case '||':
      return graph.branch(
        arg(0),
        () => graph.true,
        () => arg(1),
      );
    case '==':
      return equal(engine, arg(0), arg(1));
    case '!=':
      return graph.not(equal(engine, arg(0), arg(1)));
    case '<':
      return less(engine, arg(0), arg(1));
    case '>':
      return less(engine, arg(1), arg(0));
    case '<=':
      return graph.not(less(engine, arg(1), arg(0)));
    case '>=':
      return graph.not(less(engine, arg(0), arg(1)));
    case 'panic':
      return graph.unknown('panic');
    case 'slice':
      return collections.slice(memory.content(arg(0), { frame, point: expr.point }), arg(1), arg(2));
    default:
      return arithmetic(
        engine,
        expr,
        expr.args.map((_, index) => arg(index)),
      );
  }
}

function arithmetic(engine: Engine, expr: ExprOf<'operation'>, args: Value[]): Value {
  const { graph, types, typing } = engine;
  if (expr.name === '+' && args.length === 2) {
    const type = types.underlying(typing.of(expr));
    if (args.some(isText) || (type.kind === 'basic' && type.name === 'string')) return graph.concat(args);
  }
  const [minuend, subtrahend] = expr.name === '-' && isUnsigned(types.underlying(typing.of(expr))) ? args : [];
  if (minuend && subtrahend) return unsigned(engine, graph.difference(minuend, subtrahend));
  const numbers = args.map(numberOf);
  const [a, b] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const fold = ARITHMETIC[expr.name];
  if (fold && a !== undefined && b !== undefined) return graph.constant(fold(a, b));
  // Only a sum of numbers may be reordered, and the type of an operand is not always known.
  const isNumber = (operand: Expr): boolean => {
    const type = types.underlying(typing.of(operand));
    return type.kind === 'basic' && type.name !== 'string';
  };
  if (expr.name === '+' && args.length === 2 && !expr.args.some(isNumber)) return graph.call('+', ...args);
  const operator = expr.name === '/' && typing.isFloat(typing.of(expr)) ? 'divide' : OPERATORS[expr.name];
  const operands = args.length === 1 ? [graph.constant(expr.name === '^' ? -1 : 0), ...args] : args;
  return operator ? graph.operation(operator, ...operands) : graph.unknown('panic');
}

function isText(value: Value): boolean {
  return leavesOf(value).some((leaf) =>
    leaf.kind === 'constant' ? typeof leaf.value === 'string' : isOp(leaf, 'concat'),
  );
}
