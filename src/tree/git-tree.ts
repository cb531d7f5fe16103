import { posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { totalSize } from '../core/values.js';
import { gitOutput } from '../host/git.js';
import type { Host } from '../host/host.js';
import { blobReader, lostObject, type Blob, type ReadBlobs } from './git-blobs.js';
import { insidePath } from './paths.js';
import { leavesRepository, MAX_FILE_BYTES, SKIPPED_FOLDERS, tooLarge, type Tree } from './tree.js';

interface Entry extends Blob {
  isLink: boolean;
}

const LINK_MODE = '120000';
const MAX_LINK_HOPS = 40;
const MAX_LINK_BYTES = 4096;
const BATCH_BYTES = 32 * 2 ** 20;
/** A commit this small is read in one go, which is quicker than starting git for a few of its files. */
const SMALL_COMMIT_BYTES = 2 * 2 ** 20;

/** Opens commits of a bare repository. Nothing is checked out, so no attribute, filter or hook has a say. */
export function gitTrees(host: Host, gitDir: string): (commit: string) => Promise<Tree> {
  const git = (args: string[], input?: string): Promise<Buffer> =>
    gitOutput(host, ['--git-dir', gitDir, ...args], { input });
  const readBlobs = blobReader(git);
  return async (commit) => {
    const entries = parseListing(await git(['ls-tree', '-r', '-z', '--long', '--end-of-options', commit]));
    const all = [...entries.values()];
    const isSmall = totalSize(all) <= SMALL_COMMIT_BYTES;
    await readBlobs(isSmall ? all : all.filter(({ isLink, size }) => isLink && size <= MAX_LINK_BYTES));
    return treeOf(entries, readBlobs);
  };
}

function treeOf(entries: ReadonlyMap<string, Entry>, readBlobs: ReadBlobs): Tree {
  const listing = [...entries.keys()]
    .filter((path) => !path.split('/').some((name) => SKIPPED_FOLDERS.has(name)))
    .sort();

  async function locate(path: string): Promise<Blob | undefined> {
    const blob = await follow(insidePath(path), entries, readBlobs);
    if (blob && blob.size > MAX_FILE_BYTES) throw tooLarge(path);
    return blob;
  }

  return {
    list: () => Promise.resolve(listing),
    async read(path) {
      const blob = await locate(path);
      return blob && (await readBlobs([blob]))[0];
    },
    async *readMany(paths) {
      const located: [string, Blob][] = [];
      for (const path of paths) {
        const blob = await locate(path).catch(keepRefusal);
        if (blob instanceof CannotRun) yield [path, blob];
        else if (blob) located.push([path, blob]);
      }
      for (const batch of inBatches(located)) {
        const contents = await readBlobs(batch.map(([, blob]) => blob));
        for (const [index, [path]] of batch.entries()) yield [path, contents[index] ?? Buffer.alloc(0)];
      }
    },
  };
}

/** Walks a path as a file system would, through links to files and to folders. */
async function follow(
  path: string,
  blobs: ReadonlyMap<string, Entry>,
  readBlobs: ReadBlobs,
): Promise<Blob | undefined> {
  const direct = blobs.get(path);
  if (direct && !direct.isLink) return direct;
  const steps = path.split('/');
  let reached = '.';
  let hops = 0;
  for (let step = steps.shift(); step !== undefined; step = steps.shift()) {
    const next = posix.join(reached, step);
    if (next === '..') throw leavesRepository(path);
    const blob = blobs.get(next);
    if (!blob?.isLink) {
      reached = next;
      continue;
    }
    if (++hops > MAX_LINK_HOPS || blob.size > MAX_LINK_BYTES) return undefined;
    const target = String((await readBlobs([blob]))[0]);
    if (posix.isAbsolute(target)) throw leavesRepository(path);
    steps.unshift(...target.split('/'));
  }
  return blobs.get(reached);
}

function* inBatches(files: readonly [string, Blob][]): Generator<[string, Blob][]> {
  let batch: [string, Blob][] = [];
  let bytes = 0;
  for (const file of files) {
    batch.push(file);
    bytes += file[1].size;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

function parseListing(output: Buffer): Map<string, Entry> {
  const rows = output.toString().matchAll(/(?<=^|\0)(\d+) blob (\w+) +(\w+)\t([^\0]+)/g);
  const blobs = new Map<string, Entry>();
  for (const [, mode, id = '', size, path = ''] of rows) {
    if (size === 'BAD') throw lostObject(id);
    // git can store names that it would never check out.
    if (/(^|\/)(\.|\.\.|)(\/|$)/.test(path)) continue;
    blobs.set(path, { id, size: Number(size), isLink: mode === LINK_MODE });
  }
  return blobs;
}

function keepRefusal(error: unknown): CannotRun {
  if (error instanceof CannotRun) return error;
  throw error;
}
