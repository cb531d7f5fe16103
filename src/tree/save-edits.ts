import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, sep } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import { directoryTree } from './directory-tree.js';
import { editedBytes } from './edited-bytes.js';
import { decodeText, leavesRepository, type FileEdit } from './tree.js';

/** Writes each file whole or not at all, and none of them if one was changed since it was read. */
export async function saveEdits(directory: string, edits: readonly FileEdit[]): Promise<void> {
  const tree = directoryTree(directory);
  const root = await realpath(directory);
  const targets: [string, FileEdit][] = [];
  for (const edit of edits) {
    const { path, before } = edit;
    const target = await throughLinks(join(root, path));
    if (!target.startsWith(root.endsWith(sep) ? root : root + sep)) throw leavesRepository(path);
    const original = await tree.read(path);
    if ((original && decodeText(original)) !== before) {
      throw new CannotRun('invalid-file', `${path} was changed while pinledger ran. Run it again.`, { file: path });
    }
    targets.push([target, { ...edit, original }]);
  }
  for (const [target, edit] of targets) await replace(target, edit);
}

async function throughLinks(path: string): Promise<string> {
  return existsSync(path) ? realpath(path) : join(await throughLinks(dirname(path)), basename(path));
}

async function replace(target: string, edit: FileEdit): Promise<void> {
  const { path, before } = edit;
  const temporary = `${target}.${randomUUID()}.tmp`;
  try {
    await mkdir(dirname(target), { recursive: true });
    const mode = before === undefined ? undefined : (await stat(target)).mode;
    await writeFile(temporary, editedBytes(edit), { mode, flush: true });
    await rename(temporary, target);
  } catch (error) {
    if (existsSync(temporary)) await rm(temporary);
    throw new CannotRun('invalid-file', `${path} cannot be written: ${messageOf(error)}.`, { file: path });
  }
}
