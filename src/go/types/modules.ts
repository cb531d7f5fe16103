import { posix } from 'node:path';
import type { ModuleVersion, SourceFiles } from '../../source/files.js';

type Sum = [path: string, version: string, sum: string];

interface GoMod {
  directory: string;
  path: string;
  requires: Map<string, string>;
  sums?: Sum[];
  /** By `path` or `path version`. A replacement without a version is a directory. */
  replaces: Map<string, { path: string; version?: string }>;
}

/** Where an imported package is: a directory of this source, or of another module. */
interface PackagePlace {
  directory: string;
  vendored?: boolean;
}

/** Maps import paths to directories and back, by the go.mod, go.work and go.sum files of one source. */
export class Modules {
  private readonly mods: GoMod[];
  private readonly workspace: GoMod | undefined;
  private readonly paths: ReadonlySet<string>;

  constructor(
    private readonly source: SourceFiles,
    private readonly hasPackage: (directory: string) => boolean,
  ) {
    this.paths = new Set(source.paths.filter((path) => /(?:^|\/)go\.(?:mod|sum|work)$/.test(path)));
    this.mods = [...this.paths]
      .filter((path) => path.endsWith('go.mod') && !/(?:^|\/)(?:vendor|testdata)\//.test(path))
      .map((path) => readGoMod(source, path))
      .sort((a, b) => b.directory.length - a.directory.length || b.path.length - a.path.length);
    this.workspace = this.paths.has('go.work') ? readGoMod(source, 'go.work') : undefined;
  }

  importPath(directory: string): string {
    const vendored = /(?:^|\/)vendor\/(.*)/.exec(directory)?.[1];
    const mod = this.owner(directory);
    return vendored ?? (mod ? posix.join(mod.path, posix.relative(`/${mod.directory}`, `/${directory}`)) : directory);
  }

  /** The directory of the module that a directory belongs to. */
  rootOf(directory: string): string {
    return this.owner(directory)?.directory ?? '.';
  }

  /** Undefined for a package that is not in this source. */
  locate(importPath: string, from: string): PackagePlace | undefined {
    const mod = this.owner(from);
    const local = this.localDirectories(importPath, mod).find(this.hasPackage);
    if (local !== undefined) return { directory: local };
    const vendored = [mod?.directory ?? '.', '.'].map((root) => posix.join(root, 'vendor', importPath));
    const directory = vendored.find(this.hasPackage);
    return directory === undefined ? undefined : { directory, vendored: true };
  }

  /** Undefined for the standard library, and for a package that no go.mod accounts for. */
  locateElsewhere(importPath: string, from: string): (PackagePlace & { module: ModuleVersion }) | undefined {
    const mod = this.owner(from);
    return mod && this.required(importPath, mod);
  }

  private owner(directory: string): GoMod | undefined {
    const inside = this.mods.find((mod) => within(directory, mod.directory) !== undefined);
    return inside ?? this.mods.find((mod) => mod.directory === '.');
  }

  private localDirectories(importPath: string, importer: GoMod | undefined): string[] {
    const parts = importPath.split('/');
    // Before modules, a repository's import path was written nowhere in it.
    if (!importer) return parts.map((_, index) => parts.slice(index).join('/')).slice(1);
    const replaced = [this.workspace, importer].flatMap((mod) =>
      [...(mod?.replaces ?? [])]
        .filter(([, to]) => to.version === undefined)
        .map(([from, to]) => ({
          path: from.split(' ')[0] ?? from,
          directory: posix.join(mod?.directory ?? '', to.path),
        })),
    );
    return [...replaced, ...this.mods]
      .sort((a, b) => b.path.length - a.path.length)
      .flatMap(({ path, directory }) => {
        const rest = within(importPath, path);
        return rest === undefined ? [] : [posix.join(directory, rest).replace(/\/$/, '')];
      });
  }

  private required(importPath: string, mod: GoMod): ReturnType<Modules['locateElsewhere']> {
    const sums = (mod.sums ??= this.sums(mod));
    // Before Go 1.17, go.mod left out indirect requirements. go.sum lists them, newest last.
    const listed = [...sums, ...mod.requires].filter(([path]) => within(importPath, path) !== undefined);
    const versions = new Map(listed.map(([path, version]) => [path, version]));
    const owners = [...versions.keys()];
    const [wanted] = owners.sort((a, b) => +mod.requires.has(b) - +mod.requires.has(a) || b.length - a.length);
    if (wanted === undefined) return undefined;
    const asked = { path: wanted, version: versions.get(wanted) };
    const replacements = [this.workspace, mod].flatMap((each) => [
      each?.replaces.get(`${wanted} ${asked.version ?? ''}`),
      each?.replaces.get(wanted),
    ]);
    const { path, version } = replacements.find(Boolean) ?? asked;
    if (version === undefined) return undefined;
    const sum = sums.find((row) => row[0] === path && row[1] === version)?.[2];
    return { directory: within(importPath, wanted) ?? '.', module: { path, version, sum } };
  }

  private sums(mod: GoMod): Sum[] {
    const file = posix.join(mod.directory, 'go.sum');
    const text = this.paths.has(file) ? this.source.read(file).toString() : '';
    return [...text.matchAll(/^(\S+) ([^\s/]+) (\S+)/gm)].map(([, path = '', version = '', sum = '']) => [
      path,
      version,
      sum,
    ]);
  }
}

/** The part of `path` below `root`. */
function within(path: string, root: string): string | undefined {
  if (path === root) return '.';
  return path[root.length] === '/' && path.startsWith(root) ? path.slice(root.length + 1) : undefined;
}

function readGoMod(source: SourceFiles, file: string): GoMod {
  const mod: GoMod = { directory: posix.dirname(file), path: '', requires: new Map(), replaces: new Map() };
  for (const [verb, ...words] of directives(source.read(file).toString())) {
    const [path = '', version = ''] = words;
    if (verb === 'module') mod.path = path;
    if (verb === 'require') mod.requires.set(path, version);
    if (verb === 'replace') {
      const arrow = words.indexOf('=>');
      mod.replaces.set(words.slice(0, arrow).join(' '), { path: words[arrow + 1] ?? '', version: words[arrow + 2] });
    }
  }
  return mod;
}

function* directives(text: string): Generator<string[]> {
  let group: string[] = [];
  for (const line of text.split('\n')) {
    const words = line.replace(/\/\/.*/, '').match(/[^\s"()]+|[()]/g) ?? [];
    if (words.at(-1) === '(') group = words.slice(0, 1);
    else if (words[0] === ')') group = [];
    else if (words.length > 0) yield [...group, ...words];
  }
}
