// Go visits a map in any order. Where the source spells a map out, its loop is unrolled, so each order is a derivation.
import { areEquivalent } from '../decision/equivalence.js';
import type { Logic } from '../decision/terms.js';
import { ordersOf } from '../decision/map-order.js';

const WIDEST_REORDERED = 4;

const IN_ANY_ORDER: Logic = {
  terms: [{ op: 'unknown', cause: 'iteration', args: [] }],
  loops: [],
  results: [0],
  effects: [],
};

/** What else a decision can be, if it tells one order from its reverse. `widest` counts the keys of its widest map. */
export function otherOrders(usual: Logic, widest: number, inOrder: (order: number) => Logic): Logic[] {
  if (widest < 2) return [];
  const reversed = inOrder(1);
  if (areEquivalent(usual, reversed)) return [];
  if (widest > WIDEST_REORDERED) return [reversed, IN_ANY_ORDER];
  return [reversed, ...Array.from({ length: ordersOf(widest) - 2 }, (_, index) => inOrder(index + 2))];
}
