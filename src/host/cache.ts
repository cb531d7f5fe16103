import { createHash, randomUUID } from 'node:crypto';
import { closeSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { mkdir, readFile, rename, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { CannotRun, messageOf, systemCode } from '../core/cannot-run.js';
import { withLock } from './cache-lock.js';
import { removeEntry, SCRATCH_SUFFIX } from './cache-prune.js';
import type { Host } from './host.js';

export { pruneCache } from './cache-prune.js';

type Cache = Pick<Host, 'cacheDir' | 'onCacheLookup'>;

/** The kind of entry, which names its folder, then everything that its content depends on. */
export type CacheKey = readonly [kind: string, ...parts: (string | number | undefined)[]];

const LAYOUT = 'v1';
const SEAL = '.seal';
const UNWRITABLE = new Set(['EACCES', 'EPERM', 'EROFS', 'ENOSPC', 'EDQUOT', 'ENOTDIR', 'EEXIST']);

/** A read-only directory, filled once by `build` however many runs ask at a time. A damaged one is built again. */
export async function cachedDirectory(
  cache: Cache,
  key: CacheKey,
  build: (directory: string) => Promise<void>,
): Promise<string> {
  const path = entryPath(cache, key, 'd');
  const hit = await isIntact(path);
  cache.onCacheLookup?.(key[0], hit);
  if (hit) return path;
  await writing(path, () =>
    withLock(path, async () => {
      if (await isIntact(path)) return;
      await withDraft(path, async (draft) => {
        await mkdir(draft);
        await build(draft);
        await writeFile(join(draft, SEAL), inventory(draft));
        await publishDirectory(draft, path);
      });
    }),
  );
  return path;
}

/** The directory that `cachedDirectory` built for `key`, if it is there and whole. */
export async function findDirectory(cache: Cache, key: CacheKey): Promise<string | undefined> {
  const path = entryPath(cache, key, 'd');
  return (await isIntact(path)) ? path : undefined;
}

/** A JSON value, computed once by `build` however many runs ask at a time. A failure is not remembered. */
export async function cachedJson<T>(cache: Cache, key: CacheKey, build: () => Promise<T>): Promise<T> {
  const path = entryPath(cache, key, 'json');
  const stored = await readValue(path);
  if (stored) {
    cache.onCacheLookup?.(key[0], true);
    return stored.value as T;
  }
  return writing(path, () =>
    withLock(path, async () => {
      const storedMeanwhile = await readValue(path);
      cache.onCacheLookup?.(key[0], storedMeanwhile !== undefined);
      if (storedMeanwhile) return storedMeanwhile.value as T;
      const value = await build();
      await storeJson(cache, key, value);
      return value;
    }),
  );
}

/** A value that every run renews from the one before. Runs that ask at the same time share one renewal. */
export async function renewedJson<T>(cache: Cache, key: CacheKey, renew: (old?: T) => Promise<T>): Promise<T> {
  const path = entryPath(cache, key, 'json');
  const find = (): Promise<{ edition: string; content: T } | undefined> => findJson(cache, key);
  const seen = (await find())?.edition;
  return writing(path, () =>
    withLock(path, async () => {
      const stored = await find();
      if (stored && stored.edition !== seen) return stored.content;
      const content = await renew(stored?.content);
      await storeJson(cache, key, { edition: randomUUID(), content });
      return content;
    }),
  );
}

/** What `storeJson` or `cachedJson` last stored under `key`. */
export async function findJson<T>(cache: Cache, key: CacheKey): Promise<T | undefined> {
  return (await readValue(entryPath(cache, key, 'json')))?.value as T | undefined;
}

/** Replaces a value in one step. */
export async function storeJson(cache: Cache, key: CacheKey, value: unknown): Promise<void> {
  const path = entryPath(cache, key, 'json');
  const text = Buffer.from(JSON.stringify({ value }));
  await writing(path, () =>
    withDraft(path, async (draft) => {
      await writeFile(draft, [`${sha256(text)}\n`, text]);
      await rename(draft, path);
    }),
  );
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

function entryPath({ cacheDir }: Cache, [kind, ...parts]: CacheKey, extension: 'd' | 'json'): string {
  return join(cacheDir, LAYOUT, kind, `${sha256(JSON.stringify(parts)).slice(0, 40)}.${extension}`);
}

async function readValue(path: string): Promise<{ value: unknown } | undefined> {
  const bytes = await readFile(path).catch(() => Buffer.alloc(0));
  const lineEnd = bytes.indexOf('\n');
  const text = bytes.subarray(lineEnd + 1);
  if (bytes.toString('latin1', 0, lineEnd) !== sha256(text)) return undefined;
  await markUsed(path);
  return JSON.parse(text.toString()) as { value: unknown };
}

async function isIntact(directory: string): Promise<boolean> {
  try {
    if ((await readFile(join(directory, SEAL), 'utf8')) !== inventory(directory)) return false;
  } catch {
    return false;
  }
  await markUsed(directory);
  return true;
}

/** By content, since a crash can leave a file of the right size and time full of zeros, and a copy changes times. */
function inventory(directory: string): string {
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((name) => name !== SEAL);
  const window = Buffer.allocUnsafe(2 ** 18);
  const rows = files.sort().map((name) => {
    const path = join(directory, name);
    return lstatSync(path).isFile() ? `${name} ${checksum(path, window)}` : name;
  });
  return rows.join('\n');
}

/** Read through one small buffer, since fresh memory for a large file costs more than the sum. */
function checksum(path: string, window: Buffer): number {
  const descriptor = openSync(path, 'r');
  try {
    let sum = 0;
    for (let size; (size = readSync(descriptor, window)) > 0;) sum = crc32(window.subarray(0, size), sum);
    return sum;
  } finally {
    closeSync(descriptor);
  }
}

async function publishDirectory(draft: string, path: string): Promise<void> {
  // A run that lost its lock may have finished first, and others may be reading what it built.
  if (await isIntact(path)) return;
  await removeEntry(path);
  await rename(draft, path).catch(async (error: unknown) => {
    if (!(await isIntact(path))) throw error;
  });
}

/** Gives `work` a path beside `path` to build in, and clears away whatever it leaves there. */
export async function withDraft(path: string, work: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}${SCRATCH_SUFFIX}`;
  try {
    await work(draft);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function markUsed(path: string): Promise<void> {
  const now = new Date();
  // A cache that is mounted read-only is still worth reading.
  await utimes(path, now, now).catch(() => undefined);
}

async function writing<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    return await work();
  } catch (error) {
    if (!UNWRITABLE.has(systemCode(error) ?? '')) throw error;
    const message = `The cache cannot be written: ${messageOf(error)}. Make room, or set PINLEDGER_CACHE_DIR.`;
    throw new CannotRun('tool-failed', message, { cause: error });
  }
}
