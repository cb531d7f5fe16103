import { constants, inflateRawSync } from 'node:zlib';
import { fromBufferPromise, type Entry } from 'yauzl';

export interface ZippedFile {
  path: string;
  size: number;
  read(): Buffer;
}

/** The files of a zip. Each is inflated in one call, since a stream for each of thousands costs more than its work. */
export async function zippedFiles(zip: Buffer): Promise<ZippedFile[]> {
  const archive = await fromBufferPromise(zip);
  const entries: Entry[] = [];
  for await (const entry of archive.eachEntry()) if (!entry.fileName.endsWith('/')) entries.push(entry);
  return Promise.all(
    entries.map(async (entry) => {
      const { fileDataStart } = await archive.readLocalFileHeaderPromise(entry, { minimal: true });
      const stored = zip.subarray(fileDataStart, fileDataStart + entry.compressedSize);
      return { path: entry.fileName, size: entry.uncompressedSize, read: () => contentOf(entry, stored) };
    }),
  );
}

/** Never gives more than the size that the zip declares, which is what limits are checked against. */
function contentOf({ compressionMethod, uncompressedSize }: Entry, stored: Buffer): Buffer {
  if (compressionMethod === 0) return stored;
  return inflateRawSync(stored, {
    chunkSize: Math.max(constants.Z_MIN_CHUNK, uncompressedSize + 1),
    maxOutputLength: Math.max(1, uncompressedSize),
  });
}
