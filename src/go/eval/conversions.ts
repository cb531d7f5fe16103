import { isLiteral } from '../../decision/data.js';
import { foldCall } from '../../decision/library/index.js';
import type { Expr, Variable } from '../ir/ir.js';
import { isError, type Type } from '../types/types.js';
import type { Machine } from './machine.js';
import { less } from './comparisons.js';
import type { Engine } from './engine.js';
import type { Call } from './domain.js';
import type { Frame, Value } from './values.js';

/** Integers too small for what controllers count, so that a conversion to one may cut a value short. */
const NARROW = /^u?int(?:8|16)$/;
const INTEGER = /^u?int\d*$/;
const RUNES = '[]rune';

/** The operand of a conversion, as that changes it: cut to a whole or a smaller number, or taken as characters. */
export function renumbered(machine: Machine, { args: [given] }: Call, type: Type): Value {
  const { graph, types } = machine;
  if (!given) return graph.nil;
  const [from = '', to = ''] = [given.type(), type].map((each) => {
    const shape = types.shape(each);
    const element = shape.kind === 'slice' ? types.shape(shape.element) : undefined;
    if (element?.kind === 'basic' && /^(?:rune|int32)$/.test(element.name)) return RUNES;
    return shape.kind === 'basic' ? shape.name.replace(/^byte$/, 'uint8').replace(/^rune$/, 'int32') : '';
  });
  const through = (name: string, value: Value): Value =>
    graph.map(value, (leaf) => {
      const known = leaf.kind === 'constant' ? foldCall(name, [leaf.value]) : undefined;
      return isLiteral(known) ? graph.constant(known) : graph.call(name, leaf);
    });
  const value = given.value();
  if (to === RUNES && from !== RUNES)
    return graph.map(value, (leaf) => (leaf === graph.nil ? leaf : graph.call(RUNES, leaf)));
  if (to === 'string' && from === RUNES) return graph.call('string([]rune)', value);
  if (to === 'string')
    return graph.map(value, (leaf) => graph.character(leaf) ?? (INTEGER.test(from) ? through(to, leaf) : leaf));
  if (NARROW.test(to) && to !== from) return through(to, value);
  const whole = INTEGER.test(to) && from.startsWith('float') ? through('int', value) : value;
  return to.startsWith('uint') && !from.startsWith('uint') ? unsigned(machine, whole) : whole;
}

export function isUnsigned(type: Type): boolean {
  return type.kind === 'basic' && /^(?:uint|byte)/.test(type.name);
}

/** A number as an unsigned type holds it. */
export function unsigned(engine: Pick<Engine, 'graph' | 'collections'>, value: Value): Value {
  const { graph } = engine;
  return graph.branch(
    less(engine, value, graph.constant(0)),
    () => graph.unknown('wrap', value),
    () => value,
  );
}

/** What a variable holds when it is given `expr`. An `error` that holds a nil pointer is not nil. */
export function assigned(machine: Machine, variable: Variable | undefined, expr: Expr, frame: Frame): Value {
  const { graph, objects, typing } = machine;
  const value = machine.value(expr, frame);
  const declared = expr.kind === 'result' || expr.kind === 'local' ? variable?.type?.() : undefined;
  const type = declared && isError(declared) ? typing.of(expr) : undefined;
  if (type?.kind !== 'pointer') return value;
  const empty = objects.allocate(type.element, () => objects.zero(type.element, false), undefined);
  return graph.map(value, (leaf) => (leaf === graph.nil ? empty : leaf));
}
