import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { sha256 } from '../host/cache.js';
import { checkSizes, intoPacks, isSourceFile, writeIndex, type PackedFile } from './packs.js';
import { zippedFiles, type ZippedFile } from './zip.js';

/** Checks a module's zip against its go.sum hash, and keeps its Go source. */
export async function packModule(id: string, zip: Buffer, sum: string | undefined, into: string): Promise<void> {
  const hashes = new Map<string, string>();
  const files: PackedFile[] = [];
  for (const [number, batch] of intoPacks(await listFiles(id, zip)).entries()) {
    const pack = `${number}.pack`;
    const kept: Uint8Array[] = [];
    let offset = 0;
    for (const file of batch) {
      const [name, content] = [file.path, inflated(id, file)];
      const hash = sha256(content);
      hashes.set(name, hash);
      if (!isSourceFile(name)) continue;
      files.push({ path: name.slice(id.length + 1), hash, pack, offset, size: content.length });
      kept.push(content);
      offset += content.length;
    }
    await writeFile(join(into, pack), Buffer.concat(kept));
  }
  const actual = directoryHash(hashes);
  if (sum !== undefined && actual !== sum) {
    const message = `The Go module ${id} has the hash ${actual}, but go.sum says ${sum}. Do not trust this GOPROXY.`;
    throw new CannotRun('checksum-mismatch', message);
  }
  await writeIndex(into, files);
}

async function listFiles(id: string, zip: Buffer): Promise<ZippedFile[]> {
  const files = await zippedFiles(zip).catch((cause: unknown) => {
    throw notItsZip(id, cause);
  });
  const stranger = files.find(({ path }) => !path.startsWith(`${id}/`));
  if (stranger) throw notItsZip(id, new Error(`it holds ${stranger.path}`));
  checkSizes(id, files);
  return files;
}

function inflated(id: string, file: ZippedFile): Buffer {
  try {
    return file.read();
  } catch (cause) {
    throw notItsZip(id, cause);
  }
}

function notItsZip(id: string, cause: unknown): CannotRun {
  const message = `What the proxy sent is not the zip of ${id}: ${messageOf(cause)}. Check GOPROXY.`;
  return new CannotRun('fetch-failed', message, { cause });
}

/** Go's `h1:`, the hash of a `sha256sum` listing in the order of the names' bytes. */
function directoryHash(hashes: ReadonlyMap<string, string>): string {
  const rows = [...hashes].map(([name, hash]) => ({ name: Buffer.from(name), text: `${hash}  ${name}\n` }));
  const listing = rows.sort((a, b) => a.name.compare(b.name)).map(({ text }) => text);
  return `h1:${createHash('sha256').update(listing.join('')).digest('base64')}`;
}
