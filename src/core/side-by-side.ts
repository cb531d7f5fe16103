import pMap from 'p-map';

/** No work is left running behind a failure, and the failure that is thrown is that of the earliest item. */
export async function mapToTheEnd<T, R>(
  items: readonly T[],
  work: (item: T) => Promise<R>,
  concurrency: number,
): Promise<R[]> {
  const results: Promise<R>[] = [];
  const start = (item: T, index: number): Promise<R> => (results[index] = work(item));
  await Promise.allSettled([pMap(items, start, { concurrency })]);
  await Promise.allSettled(results);
  for (const result of results) await result;
  return Promise.all(results);
}
