import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { CannotRun } from '../core/cannot-run.js';

/** A repository's files, read-only. Paths are relative to its root and use `/`. */
export interface Tree {
  /** Where it is on disk, if it is. A relative `source` in the configuration starts there. */
  readonly directory?: string | undefined;
  /** Every file, sorted. Links are listed, and are not walked into. */
  list(): Promise<readonly string[]>;
  /** The files and folders, these ending in `/`, that lie in a working tree but that git would not commit. */
  ignored?: (() => Promise<readonly string[]>) | undefined;
  /** Undefined where there is no such file. Follows links inside the repository, and refuses to leave it. */
  read(path: string): Promise<Buffer | undefined>;
  /** Many files at the least cost. One that `read` would refuse comes with the refusal instead of its bytes. */
  readMany(paths: readonly string[]): AsyncIterable<readonly [path: string, content: Buffer | CannotRun]>;
}

/** The whole new text of a file. `editedBytes` gives what to write. */
export interface FileEdit {
  path: string;
  /** Absent where the edit creates the file. */
  before?: string;
  /** The bytes that `before` was read from. */
  original?: Buffer;
  after: string;
}

/** Never worth committing, and full of other people's charts. */
export const SKIPPED_FOLDERS: ReadonlySet<string> = new Set([
  '.git',
  'node_modules',
  '.terraform',
  '.terragrunt-cache',
]);

export const MAX_FILE_BYTES = 32 * 2 ** 20;

export function tooLarge(file: string): CannotRun {
  return new CannotRun('limit-exceeded', `${file} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB. Split it.`, { file });
}

export function leavesRepository(path: string): CannotRun {
  return new CannotRun('not-allowed', `${path} leads outside the repository. Keep the file inside it.`);
}

/** UTF-8, or UTF-16 with a byte order mark, as YAML defines. The mark is dropped, and any other byte reads as U+FFFD. */
export function decodeText(bytes: Buffer): string {
  return legacyHookDecode(bytes);
}

export async function readText(tree: Tree, path: string): Promise<string | undefined> {
  const bytes = await tree.read(path);
  return bytes && decodeText(bytes);
}

/** `readMany` for trees that have nothing faster than one `read` after another. */
export async function* readEach(
  tree: Pick<Tree, 'read'>,
  paths: readonly string[],
): AsyncGenerator<readonly [string, Buffer | CannotRun]> {
  for (const path of paths) {
    const content = await tree.read(path).catch((error: unknown) => {
      if (error instanceof CannotRun) return error;
      throw error;
    });
    if (content) yield [path, content];
  }
}
