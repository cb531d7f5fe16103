/** One order for the items of all lists. The first list keeps its own; a later one's items fill the gaps in it. */
export function mergeOrders<T>(...lists: readonly (readonly T[])[]): T[] {
  const merged: T[] = [];
  for (const list of lists) {
    let next = 0;
    for (const item of list) {
      if (!merged.includes(item)) {
        const following = merged.findIndex((other, index) => index >= next && list.includes(other));
        merged.splice(following < 0 ? merged.length : following, 0, item);
      }
      next = merged.indexOf(item) + 1;
    }
  }
  return merged;
}

export function sameSet<T>(a: readonly T[], b: readonly T[]): boolean {
  return a.every((item) => b.includes(item)) && b.every((item) => a.includes(item));
}
