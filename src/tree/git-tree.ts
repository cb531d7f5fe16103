import { posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import { gitOutput } from '../host/git.js';
import type { Host } from '../host/host.js';
import { insidePath } from './paths.js';
import { leavesRepository, MAX_FILE_BYTES, SKIPPED_FOLDERS, tooLarge, type Tree } from './tree.js';

interface Blob {
  id: string;
  size: number;
  isLink: boolean;
}

const LINK_MODE = '120000';
const MAX_LINK_HOPS = 40;
const BATCH_BYTES = 64 * 2 ** 20;

/** The files of one commit of a bare repository. Nothing is checked out, so no attribute, filter or hook has a say. */
export async function gitTree(host: Host, gitDir: string, commit: string): Promise<Tree> {
  const git = (args: string[], input?: string): Promise<Buffer> =>
    gitOutput(host, ['--git-dir', gitDir, ...args], { input });
  const blobs = parseListing(await git(['ls-tree', '-r', '-z', '--long', '--end-of-options', commit]));
  const listing = [...blobs.keys()].filter((path) => !path.split('/').some((name) => SKIPPED_FOLDERS.has(name))).sort();

  async function contentsOf(wanted: readonly Blob[]): Promise<Map<string, Buffer>> {
    const ids = unique(wanted.map(({ id }) => id));
    return parseBatch(await git(['cat-file', '--batch', '--buffer'], ids.map((id) => `${id}\n`).join('')));
  }

  let linkTargets: Promise<Map<string, Buffer>> | undefined;
  async function targetOf(link: Blob): Promise<string> {
    linkTargets ??= contentsOf([...blobs.values()].filter(({ isLink, size }) => isLink && size < 4096));
    return (await linkTargets).get(link.id)?.toString() ?? '';
  }

  async function locate(path: string): Promise<Blob | undefined> {
    const blob = await follow(insidePath(path), blobs, targetOf);
    if (blob && blob.size > MAX_FILE_BYTES) throw tooLarge(path);
    return blob;
  }

  return {
    list: () => Promise.resolve(listing),
    async read(path) {
      const blob = await locate(path);
      return blob && (await contentsOf([blob])).get(blob.id);
    },
    async *readMany(paths) {
      const located: [string, Blob][] = [];
      for (const path of paths) {
        const blob = await locate(path).catch(keepRefusal);
        if (blob instanceof CannotRun) yield [path, blob];
        else if (blob) located.push([path, blob]);
      }
      for (const batch of inBatches(located)) {
        const contents = await contentsOf(batch.map(([, blob]) => blob));
        for (const [path, { id }] of batch) yield [path, contents.get(id) ?? Buffer.alloc(0)];
      }
    },
  };
}

/** Walks a path as a file system would, through links to files and to folders. */
async function follow(
  path: string,
  blobs: ReadonlyMap<string, Blob>,
  targetOf: (link: Blob) => Promise<string>,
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
    if (++hops > MAX_LINK_HOPS) return undefined;
    const target = await targetOf(blob);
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

function parseListing(output: Buffer): Map<string, Blob> {
  const rows = output.toString().matchAll(/(?<=^|\0)(\d+) blob (\w+) +(\w+)\t([^\0]+)/g);
  const blobs = new Map<string, Blob>();
  for (const [, mode, id = '', size, path = ''] of rows) {
    // git can store names that it would never check out.
    if (/(^|\/)(\.|\.\.|)(\/|$)/.test(path)) continue;
    blobs.set(path, { id, size: Number(size), isLink: mode === LINK_MODE });
  }
  return blobs;
}

function parseBatch(output: Buffer): Map<string, Buffer> {
  const contents = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length;) {
    const start = output.indexOf('\n', offset) + 1;
    const [id = '', type, size] = output.toString('latin1', offset, start - 1).split(' ');
    if (type !== 'blob') throw new CannotRun('tool-failed', `git has lost ${id}. Try again.`, { transient: true });
    contents.set(id, output.subarray(start, start + Number(size)));
    offset = start + Number(size) + 1;
  }
  return contents;
}

function keepRefusal(error: unknown): CannotRun {
  if (error instanceof CannotRun) return error;
  throw error;
}
