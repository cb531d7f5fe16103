import { closeSync, openSync, readSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { totalSize } from '../core/values.js';
import type { SourceFiles } from './files.js';

// Source is cached as a few packs of files laid end to end, since thousands of small files are slow to write and check.

export interface PackedFile {
  path: string;
  /** A hash of the content. */
  hash: string;
  pack: string;
  offset: number;
  size: number;
}

/** In place of a pack, for a file that the clone did not have. */
export const ABSENT = '';

const INDEX = 'index.json';
const PACK_BYTES = 4 * 2 ** 20;
const MAX_FILE_BYTES = 128 * 2 ** 20;
const MAX_TOTAL_BYTES = 2 * 2 ** 30;

/** Whether the analysis may want this file. */
export function isSourceFile(path: string): boolean {
  if (path.endsWith('.go')) return !path.endsWith('_test.go');
  return /(^|\/)(go\.(mod|sum|work)|vendor\/modules\.txt)$/.test(path);
}

export function checkSizes(name: string, files: readonly { path: string; size: number }[]): void {
  const huge = files.find(({ size }) => size > MAX_FILE_BYTES);
  if (!huge && totalSize(files) <= MAX_TOTAL_BYTES) return;
  const excess = huge
    ? `${huge.path} in ${name} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB`
    : `${name} has more than ${MAX_TOTAL_BYTES / 2 ** 30} GiB of source`;
  throw new CannotRun('limit-exceeded', `${excess}. Check that it is the right source.`);
}

/** Groups files so that little is in memory at a time. */
export function intoPacks<T extends { size: number }>(files: readonly T[]): T[][] {
  const packs: T[][] = [];
  let filled = Infinity;
  for (const file of files) {
    if (filled >= PACK_BYTES) {
      packs.push([]);
      filled = 0;
    }
    packs.at(-1)?.push(file);
    filled += file.size;
  }
  return packs;
}

export async function writeIndex(directory: string, files: readonly PackedFile[]): Promise<void> {
  await writeFile(join(directory, INDEX), JSON.stringify(files.toSorted((a, b) => (a.path < b.path ? -1 : 1))));
}

export async function readIndex(directory: string): Promise<PackedFile[]> {
  return JSON.parse(await readFile(join(directory, INDEX), 'utf8')) as PackedFile[];
}

export async function openPacks(id: string, directory: string): Promise<SourceFiles> {
  const files = new Map((await readIndex(directory)).map((file) => [file.path, file]));
  return {
    id,
    paths: [...files.keys()],
    fingerprint: (path) => files.get(path)?.hash,
    read(path) {
      const file = files.get(path);
      if (!file) throw new Error(`${id} has no file ${path}`);
      if (file.pack === ABSENT) {
        throw new CannotRun('fetch-failed', `The clone lacks ${path}, which is needed. Give the source as a URL.`);
      }
      return readPacked(directory, file);
    },
  };
}

function readPacked(directory: string, { pack, offset, size }: PackedFile): Buffer {
  const content = Buffer.allocUnsafe(size);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(join(directory, pack), 'r');
    if (readSync(descriptor, content, 0, size, offset) < size) throw new Error(`${pack} is cut short`);
    return content;
  } catch (cause) {
    throw new CannotRun('fetch-failed', 'The cache changed while it was in use. Run again.', {
      transient: true,
      cause,
    });
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
