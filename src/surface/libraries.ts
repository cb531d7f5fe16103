// The other modules that a release hands work to, and the words that those spell out.
import { posix } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import { groupBy } from '../core/values.js';
import { Analyser } from '../derive/analyser.js';
import { likelyName, type GoFile, type Program } from '../go/index.js';
import type { Host } from '../host/host.js';
import { isStandard } from '../models/library.js';
import type { ModuleVersion, SourceFiles } from '../source/files.js';
import { openModule } from '../source/module.js';
import { controllerFiles } from './controller-files.js';
import { areRelated } from './modules.js';
import { wordsIn } from './words.js';

/** One file's import of a package of another module. */
export interface LibraryUse {
  file: GoFile;
  path: string;
  module: ModuleVersion;
  /** The package's folder in its module. */
  directory: string;
  isRelated: boolean;
  /** The functions and types that the file names, as `path.Name`. A package that is only imported runs its `init`. */
  members: string[];
}

const MEMBER = /\b(\w+)\.([A-Z]\w*)(?=[([{])|\b(?:var \w+ |new\(|^\t\w* *)\*?(\w+)\.([A-Z]\w*)(?![\w.])/gm;

export function libraryUses(program: Program): LibraryUse[] {
  return controllerFiles(program).flatMap((file) => {
    const named = groupBy([...file.text.matchAll(MEMBER)], (match) => match[1] ?? match[3]);
    return file.imports.flatMap(({ path, alias }) => {
      const place = isStandard(path) ? undefined : program.placeElsewhere(path, file);
      if (!place) return [];
      const names = named.get(alias ?? likelyName(path))?.map((match) => match[2] ?? match[4]) ?? [];
      const members = ['init', ...names].map((name) => `${path}.${name ?? ''}`);
      return { file, path, ...place, members, isRelated: areRelated(place.module.path, program.modulePathOf(file)) };
    });
  });
}

/** The words of the packages that are used, all of one module, and of those that they import from it. */
export async function wordsBehind(
  host: Host,
  uses: readonly [LibraryUse, ...LibraryUse[]],
): Promise<string[] | undefined> {
  let source: SourceFiles;
  try {
    source = await openModule(host, uses[0].module);
  } catch (error) {
    if (error instanceof CannotRun) return undefined;
    throw error;
  }
  const { program } = new Analyser(host, source);
  const [{ path: imported, directory: first }] = uses;
  const root = first === '.' ? imported : imported.slice(0, -first.length - 1);
  const directories = new Set(uses.map(({ directory }) => directory));
  for (const directory of directories) {
    for (const { path } of program.packageIn(directory).files.flatMap(({ imports }) => imports)) {
      if (`${path}/`.startsWith(`${root}/`)) directories.add(path.slice(root.length + 1) || '.');
    }
  }
  const paths = source.paths.filter((path) => directories.has(posix.dirname(path)));
  const part = { id: undefined, paths, read: (path: string) => source.read(path), fingerprint: () => undefined };
  return [...wordsIn(new Analyser(host, part).program)];
}
