// Go visits a map in any order. The rotations of one order and of its reverse have any three keys in all six.

/** How many orders are tried for a map with this many keys. */
export function ordersOf(keys: number): number {
  return keys <= 2 ? keys : 2 * keys;
}

/** Which of a map's keys a round visits. Order 0 is the one given, and order 1 its reverse. */
export function visitedAt(round: number, keys: number, order: number): number {
  const place = ((order >> 1) + round) % keys;
  return order % 2 === 0 ? place : keys - 1 - place;
}
