import { posix } from 'node:path';
import picomatch from 'picomatch';
import { unique } from '../../../core/values.js';
import { isTrueAt, itemsAt, mapping, textAt, type Data, type Mapping } from '../../data/data.js';
import { hasUnknown, partlyKnown, replaceUnknowns } from '../../data/unknown.js';
import { folderOf, type Files } from '../../files.js';
import type { Reading } from '../../format.js';
import { normalize } from '../../languages/template/functions.js';

/** Takes the generator's repository for this one. Where nothing here matches, it must be another. */
export async function gitParameters(generator: Data, setFile: string, { files, attempt }: Reading): Promise<Mapping[]> {
  const prefix = textAt(generator, 'pathParamPrefix');
  const withPath = (content: Data, folder: string, file?: string): Mapping => {
    const path = { path: pathParameters(folder, file) };
    return new Map([...(content instanceof Map ? content : []), ...mapping(prefix ? { [prefix]: path } : path)]);
  };

  const found = matching(itemsAt(generator, 'directories'), false, (base) => foldersUnder(files, base)).map((folder) =>
    withPath([], folder),
  );
  const paths = matching(itemsAt(generator, 'files'), true, (base) => (files.has(base) ? [base] : files.under(base)));
  for (const file of paths) {
    const [content] = await attempt(
      file,
      async () => (await files.documents(file)) ?? [],
      () => [setFile],
    );
    if (content) found.push(...[content].flat().map((item) => withPath(item, folderOf(file), file)));
  }
  return found.length + paths.length > 0 ? found : [partlyKnown(new Map(), 'git generator parameter')];
}

function matching(entries: Data[], areFiles: boolean, candidates: (base: string) => readonly string[]): string[] {
  const patterns = (excluded: boolean): string[] =>
    entries
      .filter((entry) => isTrueAt(entry, 'exclude') === excluded)
      .flatMap((entry) => textAt(entry, 'path')?.replace(/^\.?\/|\/$/g, '') ?? [])
      .filter(Boolean)
      .map((pattern) => (hasUnknown(pattern) ? replaceUnknowns(pattern, () => '*') : pattern));
  // For files, Argo CD's default globbing lets * cross folders.
  const matcher = (pattern: string | string[]): picomatch.Matcher => picomatch(pattern, { dot: true, bash: areFiles });
  const isExcluded = matcher(patterns(true));
  return unique(
    patterns(false).flatMap((pattern) => {
      const matches = matcher(pattern);
      return candidates(picomatch.scan(pattern).base).filter((path) => path && matches(path) && !isExcluded(path));
    }),
  );
}

function foldersUnder(files: Files, base: string): string[] {
  const folders = new Set(files.under(base).map(folderOf));
  for (const folder of folders) folders.add(folderOf(folder));
  return [...folders].sort();
}

function pathParameters(folder: string, file: string | undefined): Record<string, unknown> {
  const basename = posix.basename(folder);
  const filename = file && posix.basename(file);
  return {
    path: folder || '.',
    segments: folder.split('/'),
    basename,
    basenameNormalized: normalize(basename),
    ...(filename && { filename, filenameNormalized: normalize(filename) }),
  };
}
