import { isLiteral } from '../../decision/data.js';
import { foldCall } from '../../decision/library/index.js';
import type { Type } from '../types/types.js';
import type { Machine } from './machine.js';
import type { Call } from './domain.js';
import type { Value } from './values.js';

/** Integers too small for what controllers count, so that a conversion to one may cut a value short. */
const NARROW = /^u?int(?:8|16)$/;
const INTEGER = /^u?int\d*$/;

/** The operand of a conversion, as that changes it: cut to a whole or a smaller number, or made a character. */
export function renumbered({ graph, types }: Machine, { args: [given] }: Call, type: Type): Value {
  if (!given) return graph.nil;
  const [from = '', to = ''] = [given.type(), type].map((each) => {
    const shape = types.shape(each);
    return shape.kind === 'basic' ? shape.name.replace(/^byte$/, 'uint8').replace(/^rune$/, 'int32') : '';
  });
  const through = (name: string, value: Value): Value =>
    graph.map(value, (leaf) => {
      const known = leaf.kind === 'constant' ? foldCall(name, [leaf.value]) : undefined;
      return isLiteral(known) ? graph.constant(known) : graph.call(name, leaf);
    });
  const value = given.value();
  if (to === 'string')
    return graph.map(value, (leaf) => graph.character(leaf) ?? (INTEGER.test(from) ? through(to, leaf) : leaf));
  if (NARROW.test(to) && to !== from) return through(to, value);
  return INTEGER.test(to) && from.startsWith('float') ? through('int', value) : value;
}
