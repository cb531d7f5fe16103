import picomatch from 'picomatch';
import { CannotRun } from '../core/cannot-run.js';
import { pathIfInside } from '../tree/paths.js';
import { decodeText, readText, type Tree } from '../tree/tree.js';
import type { Data, Scalar } from './data/data.js';
import { hasUnknown } from './data/unknown.js';
import { fileScalar, parseDocuments } from './data/yaml.js';

const IN_TESTS = /(?:^|\/)(?:[\w.-]*[-_.])?(?:tests?|testing|testdata|e2e|fixtures?|smoke)(?:[-_][\w.-]*)?(?:\/|$)/i;

/** Gives a file's text at once, or undefined where there is no such file. */
export type ReadNow = (path: string) => string | undefined;

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The path that a file in `folder` means, or undefined for a URL or a path outside the repository. */
export function resolvePath(folder: string, path: string): string | undefined {
  return path.includes('://') ? undefined : pathIfInside(path, folder);
}

export function inFolder(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** What a template's or Terraform's file function gives for a path that is relative to `folder`. */
export function fileContent(read: ReadNow, folder: string, name: string): Scalar {
  const path = hasUnknown(name) ? undefined : resolvePath(folder, name);
  return fileScalar(path ?? name, path ? read(path) : undefined);
}

/** A tree's files, each read and parsed at most once. */
export class Files {
  private readonly texts = new Map<string, string | undefined>();
  private readonly parsed = new Map<string, Data[]>();

  constructor(
    private readonly tree: Tree,
    /** Sorted. */
    readonly paths: readonly string[],
    /** Whether a path installs nothing by itself. Others may still use it. */
    readonly isExcluded: (path: string) => boolean = () => false,
  ) {}

  /** Whether `user` accounts for `used`, which is then no installation of its own. A test never does for production. */
  supersedes(user: string, used: string): boolean {
    return !this.isExcluded(user) && (!IN_TESTS.test(user) || IN_TESTS.test(used));
  }

  has(path: string): boolean {
    return this.paths[this.firstFrom(path)] === path;
  }

  /** Every file below a folder, however deep. */
  under(folder: string): readonly string[] {
    // "0" is the character after "/".
    return folder === '' ? this.paths : this.paths.slice(this.firstFrom(`${folder}/`), this.firstFrom(`${folder}0`));
  }

  /** The file at a path, or else those that it matches as a glob. */
  matching(pattern: string): string[] {
    if (this.has(pattern)) return [pattern];
    const { isGlob, base } = picomatch.scan(pattern);
    if (!isGlob) return [];
    const matches = picomatch(pattern);
    return this.under(base).filter((path) => matches(path));
  }

  /** Reads many files and keeps the texts that are `wanted`. Returns the tree's refusals. */
  async load(
    paths: readonly string[],
    wanted: (path: string, text: string) => boolean,
  ): Promise<Map<string, CannotRun>> {
    const refused = new Map<string, CannotRun>();
    for await (const [path, content] of this.tree.readMany(paths)) {
      if (content instanceof CannotRun) {
        refused.set(path, content);
        continue;
      }
      const text = withoutMark(decodeText(content));
      if (isNotText(text)) refused.set(path, notText(path));
      else if (wanted(path, text)) this.texts.set(path, text);
    }
    return refused;
  }

  /** The text of a file that has been read before. */
  loaded(path: string): string | undefined {
    return this.texts.get(path);
  }

  async text(path: string): Promise<string | undefined> {
    if (!this.texts.has(path)) {
      const text = await readText(this.tree, path);
      this.texts.set(path, text && withoutMark(text));
    }
    return this.texts.get(path);
  }

  async documents(path: string): Promise<Data[] | undefined> {
    await this.text(path);
    return this.loadedDocuments(path);
  }

  /** The documents of a file that has been read before. */
  loadedDocuments(path: string): Data[] | undefined {
    const text = this.texts.get(path);
    if (text === undefined) return undefined;
    const documents = this.parsed.get(path) ?? parseDocuments(text, path);
    this.parsed.set(path, documents);
    return documents;
  }

  /** The bytes of many files, all of which must be readable. */
  async contents(paths: readonly string[]): Promise<Map<string, Buffer>> {
    const contents = new Map<string, Buffer>();
    for await (const [path, content] of this.tree.readMany(paths)) {
      if (content instanceof CannotRun) throw content;
      contents.set(path, content);
    }
    return contents;
  }

  /** For interpreters, which learn what files they need as they go: runs `work` again until it has had them all. */
  async reading<T>(work: (read: ReadNow) => T): Promise<T> {
    for (;;) {
      const missed = new Set<string>();
      try {
        const result = work((path) => {
          if (!this.texts.has(path)) missed.add(path);
          return this.texts.get(path);
        });
        if (missed.size === 0) return result;
      } catch (error) {
        if (missed.size === 0) throw error;
      }
      for (const path of missed) await this.text(path);
    }
  }

  private firstFrom(path: string): number {
    let low = 0;
    let high = this.paths.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.paths[middle] ?? '') < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function isNotText(text: string): boolean {
  return text.includes('\0') || text.startsWith('version https://git-lfs.');
}

function notText(file: string): CannotRun {
  const message = `${file} cannot be decoded: it is binary, encrypted, in Git LFS, or in another encoding. Save it as UTF-8.`;
  return new CannotRun('invalid-file', message, { file });
}

/** Files that were joined have one at the start of each part. */
function withoutMark(text: string): string {
  return text.includes('\uFEFF') ? text.replace(/^\uFEFF/gm, '') : text;
}
