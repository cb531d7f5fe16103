import type { Arithmetic } from '../../decision/terms.js';
import type { Expr, ExprOf } from '../ir/ir.js';
import type { Type } from '../types/types.js';
import type { Engine } from './engine.js';
import type { Graph } from './graph.js';
import { argsOf, isOp, leavesOf, type Frame, type Value } from './values.js';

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

function arithmetic({ graph, types, typing }: Engine, expr: ExprOf<'operation'>, args: Value[]): Value {
  if (expr.name === '+' && args.length === 2) {
    const type = types.underlying(typing.of(expr));
    if (args.some(isText) || (type.kind === 'basic' && type.name === 'string')) return graph.concat(args);
  }
  const numbers = args.map(numberOf);
  const [a, b] = numbers.length === 1 ? [0, ...numbers] : numbers;
  const fold = ARITHMETIC[expr.name];
  // A loop is run only twice, so a counter must not be known: it could reach any value.
  const isFixed = (operand: Expr): boolean => {
    if (operand.kind === 'global') return typing.declarationOf(operand)?.kind !== 'var';
    return operand.kind === 'local'
      ? !operand.variable.assigned
      : operand.kind === 'constant' || operand.kind === 'operation';
  };
  if (fold && a !== undefined && b !== undefined && expr.args.every(isFixed)) return graph.constant(fold(a, b));
  // Only a sum of numbers may be reordered, and the type of an operand is not always known.
  const isNumber = (operand: Expr): boolean => {
    const type = types.underlying(typing.of(operand));
    return type.kind === 'basic' && type.name !== 'string';
  };
  if (expr.name === '+' && args.length === 2 && !expr.args.some(isNumber)) return graph.call('+', ...args);
  const operator = expr.name === '/' && isFloat(types.underlying(typing.of(expr))) ? 'divide' : OPERATORS[expr.name];
  const operands = args.length === 1 ? [graph.constant(expr.name === '^' ? -1 : 0), ...args] : args;
  return operator ? graph.operation(operator, ...operands) : graph.unknown('panic');
}

function equal({ graph, collections }: Engine, left: Value, right: Value): Value {
  const notFound = numberOf(right) === -1 ? foundNothing(graph, left) : undefined;
  if (notFound) return notFound;
  const measured = numberOf(right) === 0 ? measuredBy(left) : numberOf(left) === 0 ? measuredBy(right) : undefined;
  return measured ? collections.isEmpty(measured) : graph.equal(left, right);
}

export function less({ graph, collections }: Engine, left: Value, right: Value): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return graph.constant(a < b);
  const notFound = b === 0 ? foundNothing(graph, left) : a === -1 ? foundNothing(graph, right) : undefined;
  if (notFound) return b === 0 ? notFound : graph.not(notFound);
  const [leftMeasured, rightMeasured] = [measuredBy(left), measuredBy(right)];
  if (a === 0 && rightMeasured) return graph.not(collections.isEmpty(rightMeasured));
  if (b === 1 && leftMeasured) return collections.isEmpty(leftMeasured);
  // A length is whole, so `n < 3` and `!(2 < n)` are one test.
  if (b !== undefined && leftMeasured) return graph.not(graph.operation('less', graph.constant(b - 1), left));
  return graph.operation('less', left, right);
}

/** If a value is the outcome of a search, an index or else -1, whether it is -1. */
function foundNothing(graph: Graph, value: Value): Value | undefined {
  const isIndex = (leaf: Value): boolean =>
    leaf.kind === 'operation' ? isOp(leaf, 'key', 'identity') : (numberOf(leaf) ?? -2) >= -1;
  const isMiss = (leaf: Value): boolean => numberOf(leaf) === -1;
  const leaves = leavesOf(value);
  return leaves.some(isMiss) && leaves.every(isIndex)
    ? graph.map(value, (leaf) => graph.constant(isMiss(leaf)))
    : undefined;
}

function measuredBy(value: Value): Value | undefined {
  return argsOf(value, 'length')[0];
}

function numberOf(value: Value): number | undefined {
  return value.kind === 'constant' && typeof value.value === 'number' ? value.value : undefined;
}

function isText(value: Value): boolean {
  return leavesOf(value).some((leaf) =>
    leaf.kind === 'constant' ? typeof leaf.value === 'string' : isOp(leaf, 'concat'),
  );
}

function isFloat(type: Type): boolean {
  return type.kind === 'basic' && type.name.startsWith('float');
}
