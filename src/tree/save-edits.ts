import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { unique } from '../core/values.js';
import type { Host } from '../host/host.js';
import { directoryTree } from './directory-tree.js';
import { editedBytes } from './edited-bytes.js';
import { withFileLocks } from './file-locks.js';
import { decodeText, leavesRepository, type FileEdit, type Tree } from './tree.js';

/** Each round is won by some process, so this many may edit one file at once. */
const MAX_ATTEMPTS = 100;

/** Saves the edits that `plan` makes. Where someone changed one of their files meanwhile, it plans again. */
export async function editFiles<T extends { edits: readonly FileEdit[] }>(
  directory: string,
  plan: (tree: Tree) => Promise<T>,
  host?: Host,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const planned = await plan(directoryTree(directory, host));
    const changed = await saveUnlessChanged(directory, planned.edits);
    if (changed === undefined) return planned;
    if (attempt === MAX_ATTEMPTS) throw changedMeanwhile(changed);
  }
}

/** Writes each file whole or not at all, and none of them if one was changed since it was read. */
export async function saveEdits(directory: string, edits: readonly FileEdit[]): Promise<void> {
  const changed = await saveUnlessChanged(directory, edits);
  if (changed !== undefined) throw changedMeanwhile(changed);
}

function changedMeanwhile(file: string): CannotRun {
  return new CannotRun('invalid-file', `${file} was changed while pinledger ran. Run it again.`, { file });
}

/** Returns the path of a file that is no longer as it was read, and has then written nothing. */
async function saveUnlessChanged(directory: string, edits: readonly FileEdit[]): Promise<string | undefined> {
  const targets = await Promise.all(edits.map(async (edit) => ({ edit, target: await targetOf(directory, edit) })));
  return withFileLocks(unique(targets.map(({ target }) => target)), async () => {
    const tree = directoryTree(directory);
    const writes: [string, FileEdit][] = [];
    for (const { edit, target } of targets) {
      const original = await tree.read(edit.path);
      if ((original && decodeText(original)) !== edit.before) return edit.path;
      writes.push([target, { ...edit, original }]);
    }
    for (const [target, edit] of writes) await replace(target, edit);
    return undefined;
  });
}

async function targetOf(directory: string, { path }: FileEdit): Promise<string> {
  const root = await realpath(directory);
  const target = await throughLinks(join(root, path));
  if (!target.startsWith(root.endsWith(sep) ? root : root + sep)) throw leavesRepository(path);
  return target;
}

async function throughLinks(path: string): Promise<string> {
  return existsSync(path) ? realpath(path) : join(await throughLinks(dirname(path)), basename(path));
}

async function replace(target: string, edit: FileEdit): Promise<void> {
  const { path, before } = edit;
  const temporary = `${target}.${randomUUID()}.tmp`;
  try {
    const mode = before === undefined ? undefined : (await stat(target)).mode;
    await writeFile(temporary, editedBytes(edit), { mode, flush: true });
    await rename(temporary, target);
  } catch (error) {
    if (existsSync(temporary)) await rm(temporary);
    throw new CannotRun('invalid-file', `${path} cannot be written: ${messageOf(error)}.`, { file: path });
  }
}
