import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import type { SourceFiles } from './files.js';
import { isSourceFile } from './packs.js';

/** A file's times cannot tell two writes apart until the file system's clock has moved on. */
const SETTLED_MS = 2_000;

/** The files as they are on disk, committed or not. Links are left out, as they are from a commit. */
export function openDirectory(root: string): SourceFiles {
  return {
    id: undefined,
    paths: reading(() => listSourceFiles(root)),
    read: (path) => reading(() => readFileSync(join(root, path))),
    fingerprint(path) {
      const stats = statSync(join(root, path), { throwIfNoEntry: false });
      if (!stats || Date.now() - stats.ctimeMs < SETTLED_MS) return undefined;
      return [stats.dev, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join('-');
    },
  };
}

function listSourceFiles(root: string): string[] {
  const paths: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory() && entry.name !== '.git') folders.push(`${path}/`);
      if (entry.isFile() && isSourceFile(path)) paths.push(path);
    }
  }
  return paths.sort();
}

function reading<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new CannotRun('invalid-file', `The source cannot be read: ${messageOf(cause)}. Check your access.`, {
      cause,
    });
  }
}
