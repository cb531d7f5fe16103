/** A table with a row for each pair of objects. */
export class PairMap<A extends object, B, V> {
  private readonly rows = new Map<A, Map<B, V>>();

  row(first: A): Map<B, V> {
    let row = this.rows.get(first);
    if (!row) this.rows.set(first, (row = new Map<B, V>()));
    return row;
  }

  /** While `compute` runs, whatever asks for the same pair gets `meanwhile`. */
  get(first: A, second: B, compute: () => V, meanwhile: V): V {
    return remember(this.row(first), second, compute, meanwhile);
  }
}

export function remember<K, V>(known: Map<K, V>, key: K, compute: () => V, meanwhile: V): V {
  const found = known.get(key);
  if (found !== undefined) return found;
  known.set(key, meanwhile);
  try {
    const value = compute();
    known.set(key, value);
    return value;
  } catch (error) {
    known.delete(key);
    throw error;
  }
}

export function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => (known ??= { value: compute() }).value;
}
