import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unzipSync, type UnzipFileInfo, type Unzipped } from 'fflate';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { sha256 } from '../host/cache.js';
import { checkSizes, intoPacks, isSourceFile, writeIndex, type PackedFile } from './packs.js';

/** Checks a module's zip against its go.sum hash, and keeps its Go source. */
export async function packModule(id: string, zip: Buffer, sum: string | undefined, into: string): Promise<void> {
  const hashes = new Map<string, string>();
  const files: PackedFile[] = [];
  for (const [number, batch] of intoPacks(listEntries(id, zip)).entries()) {
    const names = new Set(batch.map(({ path }) => path));
    const pack = `${number}.pack`;
    const kept: Uint8Array[] = [];
    let offset = 0;
    for (const [name, content] of Object.entries(unzip(id, zip, (entry) => names.has(entry.name)))) {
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

function listEntries(id: string, zip: Buffer): { path: string; size: number }[] {
  const entries: { path: string; size: number }[] = [];
  unzip(id, zip, ({ name, originalSize }) => {
    if (!name.startsWith(`${id}/`)) throw new Error(`it holds ${name}`);
    if (!name.endsWith('/')) entries.push({ path: name, size: originalSize });
    return false;
  });
  checkSizes(id, entries);
  return entries;
}

function unzip(id: string, zip: Buffer, filter: (entry: UnzipFileInfo) => boolean): Unzipped {
  try {
    return unzipSync(zip, { filter });
  } catch (cause) {
    const message = `What the proxy sent is not the zip of ${id}: ${messageOf(cause)}. Check GOPROXY.`;
    throw new CannotRun('fetch-failed', message, { cause });
  }
}

/** Go's `h1:`, the hash of a `sha256sum` listing in the order of the names' bytes. */
function directoryHash(hashes: ReadonlyMap<string, string>): string {
  const rows = [...hashes].map(([name, hash]) => ({ name: Buffer.from(name), text: `${hash}  ${name}\n` }));
  const listing = rows.sort((a, b) => a.name.compare(b.name)).map(({ text }) => text);
  return `h1:${createHash('sha256').update(listing.join('')).digest('base64')}`;
}
