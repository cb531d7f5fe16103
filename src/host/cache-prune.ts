import { randomUUID } from 'node:crypto';
import { lstat, readdir, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { systemCode } from '../core/cannot-run.js';

/** Ends the names of drafts and locks, which only a killed run leaves behind. */
export const SCRATCH_SUFFIX = '.scratch';

const ENTRY_NAME = /^[0-9a-f]{40}\.(d|json)(\.|$)/;
const IN_USE_MS = 30 * 60_000;
const ABANDONED_MS = 60 * 60_000;

interface Entry {
  path: string;
  bytes: number;
  idleMs: number;
}

/**
 * Removes the least recently used entries until the caches under `directory`, however deep, fit in `maxBytes`.
 * An entry used in the last half hour stays, since a run may be reading it. Returns the bytes that are left.
 */
export async function pruneCache(directory: string, maxBytes: number): Promise<number> {
  const entries = (await entriesUnder(directory)).sort((a, b) => b.idleMs - a.idleMs);
  let total = entries.reduce((sum, { bytes }) => sum + bytes, 0);
  for (const { path, bytes, idleMs } of entries) {
    const expendable = path.endsWith(SCRATCH_SUFFIX) ? idleMs > ABANDONED_MS : total > maxBytes && idleMs > IN_USE_MS;
    if (!expendable) continue;
    await removeEntry(path);
    total -= bytes;
  }
  return Math.max(0, Math.round(total));
}

/** Renames first, so that nobody finds half an entry. */
export async function removeEntry(path: string): Promise<void> {
  const doomed = path.endsWith(SCRATCH_SUFFIX) ? path : `${path}.${randomUUID()}${SCRATCH_SUFFIX}`;
  await rename(path, doomed).catch(ignoreAbsence);
  await rm(doomed, { recursive: true, force: true });
}

async function entriesUnder(path: string): Promise<Entry[]> {
  const stats = await lstat(path).catch(ignoreAbsence);
  if (!stats) return [];
  if (ENTRY_NAME.test(basename(path))) return [{ path, bytes: await sizeOf(path), idleMs: Date.now() - stats.mtimeMs }];
  return stats.isDirectory() ? (await eachChild(path, entriesUnder)).flat() : [];
}

async function sizeOf(path: string): Promise<number> {
  const stats = await lstat(path).catch(ignoreAbsence);
  if (!stats) return 0;
  // Releases share files through hard links, and each pays its part.
  if (!stats.isDirectory()) return stats.size / Math.max(1, stats.nlink);
  return (await eachChild(path, sizeOf)).reduce((sum, bytes) => sum + bytes, 0);
}

async function eachChild<T>(directory: string, visit: (path: string) => Promise<T>): Promise<T[]> {
  const names = (await readdir(directory).catch(ignoreAbsence)) ?? [];
  return Promise.all(names.map((name) => visit(join(directory, name))));
}

function ignoreAbsence(error: unknown): undefined {
  if (systemCode(error) === 'ENOENT') return undefined;
  throw error;
}
