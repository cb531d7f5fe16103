import { CannotRun } from '../core/cannot-run.js';
import { uniqueBy, totalSize } from '../core/values.js';

export interface Blob {
  id: string;
  size: number;
}

/** Reads blobs of one repository, in the order given. */
export type ReadBlobs = (blobs: readonly Blob[]) => Promise<Buffer[]>;

type Batch = Promise<ReadonlyMap<string, Buffer>>;

const MAX_KEPT_BYTES = 64 * 2 ** 20;

/** Starting git costs more than reading a small file, and two commits share most blobs, so what was read is kept. */
export function blobReader(git: (args: string[], input: string) => Promise<Buffer>): ReadBlobs {
  const kept = new Map<string, Batch>();
  let keptBytes = 0;

  function load(blobs: readonly Blob[]): Batch {
    const batch = git(['cat-file', '--batch', '--buffer'], blobs.map(({ id }) => `${id}\n`).join('')).then(parseBatch);
    const bytes = totalSize(blobs);
    if (keptBytes + bytes <= MAX_KEPT_BYTES) {
      keptBytes += bytes;
      for (const { id } of blobs) kept.set(id, batch);
    }
    return batch;
  }

  return (blobs) => {
    const missing = uniqueBy(
      blobs.filter(({ id }) => !kept.has(id)),
      ({ id }) => id,
    );
    const fresh = missing.length > 0 ? load(missing) : undefined;
    return Promise.all(blobs.map(async ({ id }) => (await (kept.get(id) ?? fresh))?.get(id) ?? Buffer.alloc(0)));
  };
}

export function lostObject(id: string): CannotRun {
  return new CannotRun('tool-failed', `git has lost the object ${id}. Try again.`, { transient: true });
}

function parseBatch(output: Buffer): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf('\n', offset) + 1;
    const [id = '', type, size] = output.toString('latin1', offset, start - 1).split(' ');
    if (type !== 'blob') throw lostObject(id);
    contents.set(id, output.subarray(start, start + Number(size)));
    offset = start + Number(size) + 1;
  }
  return contents;
}
