import { once, remember } from '../../core/memo.js';
import { carrierOf } from './elements.js';
import type { Machine } from './machine.js';
import type { Place, Value } from './values.js';

/** A value with all that it points to as `read` finds it. The next round of a loop makes those cells afresh. */
export function frozen({ graph, places, types }: Machine, whole: Value, read: (place: Place) => Value): Value {
  const known = new Map<Value, Value>();
  const freeze = (value: Value): Value =>
    graph.map(value, (leaf) => remember(known, leaf, () => copy(leaf), graph.unknown('cycle')));
  const copy = (leaf: Value): Value => {
    if (leaf.kind === 'struct' && leaf.origin === 'decision')
      return graph.make({ ...leaf, field: (name) => freeze(leaf.field(name)) });
    if (leaf.kind === 'list') {
      const entries = leaf.entries.map(({ item, guard }) => ({
        item: { ...item, value: once(() => freeze(item.value())) },
        guard,
      }));
      const list = graph.make({ ...leaf, base: leaf.base && freeze(leaf.base), entries });
      return graph.choose(leaf.isNil?.() ?? graph.false, graph.nil, list);
    }
    const place = places.placeOf(leaf);
    const isGivenMap = leaf.kind === 'input' && types.shape(leaf.type).kind === 'map';
    if (place && (isGivenMap || carrierOf(leaf))) {
      const held = read(place);
      known.set(leaf, leaf);
      return freeze(held);
    }
    if (!place?.cell.born || (place.cell.born.frame.isWiring && leaf.kind === 'pointer')) return leaf;
    const held = freeze(read(place));
    return leaf.kind === 'pointer' ? graph.operation('address', held) : held;
  };
  return freeze(whole);
}
