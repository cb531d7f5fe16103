import { randomUUID } from 'node:crypto';
import { link, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { groupBy, totalSize } from '../core/values.js';
import { runGit } from '../host/git.js';
import type { Host } from '../host/host.js';
import { inRepository } from './location.js';
import { ABSENT, checkSizes, intoPacks, isSourceFile, readIndex, writeIndex, type PackedFile } from './packs.js';

type Blob = Pick<PackedFile, 'path' | 'hash' | 'size'>;

interface Packing {
  repository: string;
  commit: string;
  into: string;
  /** The packs of another commit of the same repository. */
  earlier: string | undefined;
}

const READERS = 2;
/** A pack is shared while this much of it is still wanted. */
const WORTH_SHARING = 0.5;

/** Copies a commit's Go source out of git. Unchanged files are shared with the earlier commit by hard links. */
export async function packCommit(host: Host, { repository, commit, into, earlier }: Packing): Promise<void> {
  const listed = await listBlobs(host, repository, commit);
  const blobs = listed.filter(isPresent);
  // A clone may leave out its largest files. Few vendored ones are ever read, so those fail only if they are.
  const absent = listed
    .filter((blob) => !isPresent(blob))
    .map((blob) => ({ ...blob, pack: ABSENT, offset: 0, size: 0 }));
  if (absent.some(({ path }) => !/(^|\/)vendor\//.test(path))) throw incomplete(repository);
  checkSizes(`commit ${commit}`, blobs);
  const files = earlier ? await sharePacks(blobs, earlier, into) : [];
  const shared = new Set(files.map(({ path }) => path));
  const queue = intoPacks(blobs.filter(({ path }) => !shared.has(path)));
  const readers = Array.from({ length: READERS }, async () => {
    for (let pack = queue.pop(); pack; pack = queue.pop()) {
      for (const file of await writePack(host, repository, pack, into)) files.push(file);
    }
  });
  // Both must have stopped before a failure removes the directory.
  await Promise.allSettled(readers);
  await Promise.all(readers);
  await writeIndex(into, [...files, ...absent]);
}

async function listBlobs(host: Host, repository: string, commit: string): Promise<Blob[]> {
  const listing = await runGit(host, ['ls-tree', '-r', '-l', '-z', commit], inRepository(repository));
  if (listing.exitCode !== 0) throw incomplete(repository);
  const rows = listing.stdout.toString().matchAll(/(?<=^|\0)100\d+ blob (\w+) +(\w+)\t([^\0]+)/g);
  const blobs = Array.from(rows, ([, hash = '', size, path = '']) => ({ path, hash, size: Number(size) }));
  return blobs.filter(({ path }) => isSourceFile(path));
}

/** git gives no size for a file that the clone lacks. */
function isPresent({ size }: Blob): boolean {
  return !Number.isNaN(size);
}

async function sharePacks(blobs: readonly Blob[], earlier: string, into: string): Promise<PackedFile[]> {
  const known = new Map((await readIndex(earlier).catch(() => [])).map((file) => [file.hash, file]));
  const unchanged = blobs.flatMap(({ path, hash }) => {
    const file = known.get(hash);
    return file ? [{ ...file, path }] : [];
  });
  const linked = [...groupBy(unchanged, ({ pack }) => pack)].map(async ([pack, files]) => {
    if (totalSize(files) < (await stat(join(earlier, pack))).size * WORTH_SHARING) return [];
    await link(join(earlier, pack), join(into, pack));
    return files;
  });
  // Where the file system has no hard links, or the earlier commit was just pruned, git has the files too.
  return (await Promise.all(linked.map((files) => files.catch(() => [])))).flat();
}

async function writePack(host: Host, repository: string, blobs: readonly Blob[], into: string): Promise<PackedFile[]> {
  const input = blobs.map(({ hash }) => `${hash}\n`).join('');
  const { stdout } = await runGit(host, ['cat-file', '--buffer', '--batch=%(objecttype)'], {
    ...inRepository(repository),
    input,
  });
  const pack = `${randomUUID()}.pack`;
  // git prints "blob\n", the content and "\n" for each.
  let end = 0;
  const files = blobs.map((blob) => {
    const offset = end + 'blob\n'.length;
    if (stdout.toString('latin1', end, offset) !== 'blob\n') throw incomplete(repository);
    end = offset + blob.size + 1;
    return { ...blob, pack, offset };
  });
  if (end !== stdout.length) throw incomplete(repository);
  await writeFile(join(into, pack), stdout);
  return files;
}

function incomplete(repository: string): CannotRun {
  const message = `${repository} lacks files of that commit, as a partial clone does. Give the source as a URL.`;
  return new CannotRun('fetch-failed', message);
}
