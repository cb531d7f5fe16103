import {
  closeSync,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  constants,
  type Dirent,
} from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { CannotRun, messageOf, systemCode, unlessCannotRun } from '../core/cannot-run.js';
import { runGit } from '../host/git.js';
import type { Host } from '../host/host.js';
import { insidePath } from './paths.js';
import { leavesRepository, MAX_FILE_BYTES, readEach, SKIPPED_FOLDERS, tooLarge, type Tree } from './tree.js';

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'EISDIR']);

// Reads are synchronous because, for many small files, the thread pool costs several times the read itself.
export function directoryTree(directory: string, host?: Host): Tree {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CannotRun('usage', `${directory} is not a directory. Name the root of a repository.`);
  }
  const root = realpathSync(directory);
  let regularFiles = new Set<string>();
  let listing: string[] | undefined;

  function entriesIn(folder: string): Dirent[] {
    try {
      return readdirSync(join(root, folder), { withFileTypes: true });
    } catch (error) {
      throw unreadable(folder || './', error);
    }
  }

  function list(): string[] {
    const paths: string[] = [];
    const regular = new Set<string>();
    const folders = [''];
    for (const folder of folders) {
      for (const entry of entriesIn(folder)) {
        if (SKIPPED_FOLDERS.has(entry.name)) continue;
        const path = folder + entry.name;
        if (entry.isDirectory()) folders.push(`${path}/`);
        if (entry.isFile()) regular.add(path);
        if (entry.isFile() || entry.isSymbolicLink()) paths.push(path);
      }
    }
    regularFiles = regular;
    return paths.sort();
  }

  function locate(path: string): string {
    if (regularFiles.has(path)) return `${root}${sep}${path}`;
    const real = realpathSync.native(join(root, insidePath(path)));
    const fromRoot = relative(root, real);
    if (fromRoot.split(sep)[0] === '..' || isAbsolute(fromRoot)) throw leavesRepository(path);
    return real;
  }

  function read(path: string): Buffer | undefined {
    let descriptor: number | undefined;
    try {
      // Without O_NONBLOCK, opening a named pipe would wait for ever.
      descriptor = openSync(locate(path), constants.O_RDONLY | constants.O_NONBLOCK);
      const stats = fstatSync(descriptor);
      if (stats.size > MAX_FILE_BYTES) throw tooLarge(path);
      return stats.isFile() ? readFileSync(descriptor) : undefined;
    } catch (error) {
      if (error instanceof CannotRun) throw error;
      if (ABSENT.has(systemCode(error) ?? '')) return undefined;
      throw unreadable(path, error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }

  const tree: Tree = {
    directory: root,
    list: () => Promise.resolve().then(() => (listing ??= list())),
    ignored: host && (() => ignoredIn(root, host)),
    read: (path) => Promise.resolve(path).then(read),
    readMany: (paths) => readEach(tree, paths),
  };
  return tree;
}

/** Only git knows, since a tracked file may match .gitignore. Without git, or outside a checkout, nothing is ignored. */
async function ignoredIn(root: string, host: Host): Promise<string[]> {
  const args = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  const result = await unlessCannotRun(runGit(host, ['-c', 'core.fsmonitor=false', ...args], { cwd: root }));
  return result?.exitCode === 0 ? result.stdout.toString().split('\0').filter(Boolean) : [];
}

function unreadable(path: string, error: unknown): CannotRun {
  return new CannotRun('invalid-file', `${path} cannot be read: ${messageOf(error)}.`, { file: path });
}
