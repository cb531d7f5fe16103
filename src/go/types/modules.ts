import { posix } from 'node:path';
import compareVersions from 'semver/functions/compare.js';
import validVersion from 'semver/functions/valid.js';
import type { ModuleVersion, SourceFiles } from '../../source/files.js';

type Sum = [path: string, version: string, sum: string];

/** Without a version, `path` is a directory of this source. */
interface Replacement {
  path: string;
  version?: string;
}

interface GoMod {
  directory: string;
  path: string;
  requires: Map<string, string>;
  /** By `path` or `path version`. */
  replaces: Map<string, Replacement>;
  /** In a go.work: the directories of its modules. */
  uses: string[];
}

/** What `go build` goes by in one module. */
interface Build {
  /** The module, or all that share its workspace. */
  mains: GoMod[];
  /** The files whose `replace` lines count, strongest first. */
  replacers: GoMod[];
  /** The highest version that any of the mains asks for. */
  requires: Map<string, string>;
  sums?: Sum[];
}

/** Where an imported package is: a directory of this source, or of another module. */
interface PackagePlace {
  directory: string;
  vendored?: boolean;
}

/** Maps import paths to directories and back, by the go.mod, go.work and go.sum files of one source. */
export class Modules {
  private readonly mods: GoMod[];
  private readonly workspaces: GoMod[];
  private readonly builds = new Map<GoMod, Build>();
  private readonly paths: ReadonlySet<string>;

  constructor(
    private readonly source: SourceFiles,
    private readonly hasPackage: (directory: string) => boolean,
  ) {
    this.paths = new Set(source.paths.filter((path) => /(?:^|\/)go\.(?:mod|sum|work)$/.test(path)));
    const innermostFirst = (name: string): GoMod[] =>
      [...this.paths]
        .filter((path) => path.endsWith(name) && !/(?:^|\/)(?:vendor|testdata)\//.test(path))
        .map((path) => readGoMod(source, path))
        .sort((a, b) => b.directory.length - a.directory.length || b.path.length - a.path.length);
    this.mods = innermostFirst('go.mod');
    this.workspaces = innermostFirst('go.work');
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
    return mod && this.required(importPath, this.buildOf(mod));
  }

  private owner(directory: string): GoMod | undefined {
    return nearest(this.mods, directory);
  }

  private buildOf(mod: GoMod): Build {
    const known = this.builds.get(mod);
    if (known) return known;
    const found = nearest(this.workspaces, mod.directory);
    const workspace = found?.uses.includes(mod.directory) ? found : undefined;
    const mains = [mod, ...this.mods.filter((other) => other !== mod && workspace?.uses.includes(other.directory))];
    const requires = new Map<string, string>();
    for (const [path, version] of mains.flatMap((each) => [...each.requires])) {
      if (isNewer(version, requires.get(path))) requires.set(path, version);
    }
    const build = { mains, replacers: workspace ? [workspace, ...mains] : mains, requires };
    this.builds.set(mod, build);
    return build;
  }

  private localDirectories(importPath: string, importer: GoMod | undefined): string[] {
    const parts = importPath.split('/');
    // Before modules, a repository's import path was written nowhere in it.
    if (!importer) return parts.map((_, index) => parts.slice(index).join('/')).slice(1);
    const build = this.buildOf(importer);
    const named = build.replacers.flatMap(({ replaces }) => [...replaces.keys()].map((key) => key.replace(/ .*/, '')));
    const replaced = named.flatMap((path) => {
      const to = within(importPath, path) === undefined ? undefined : replacementOf(build, path);
      return to && to.version === undefined ? [{ path, directory: to.path }] : [];
    });
    const places = [...replaced, ...this.mods];
    // Lying in the same repository is not enough: a module that is only required is built at the version asked for.
    const isFetched = (mod: GoMod | undefined): boolean =>
      mod !== undefined &&
      !build.mains.includes(mod) &&
      build.requires.has(mod.path) &&
      !replaced.some(({ directory }) => directory === mod.directory);
    return places
      .sort((a, b) => b.path.length - a.path.length)
      .flatMap(({ path, directory }) => {
        const rest = within(importPath, path);
        return rest === undefined ? [] : [inside(directory, rest)];
      })
      .filter((directory) => !isFetched(this.owner(directory)));
  }

  private required(importPath: string, build: Build): ReturnType<Modules['locateElsewhere']> {
    const { requires } = build;
    const sums = (build.sums ??= build.mains.flatMap((mod) => this.sums(mod)));
    // Before Go 1.17, go.mod left out indirect requirements. go.sum lists them, newest last.
    const listed = [...sums, ...requires].filter(([path]) => within(importPath, path) !== undefined);
    const versions = new Map(listed.map(([path, version]) => [path, version]));
    const owners = [...versions.keys()];
    const [wanted] = owners.sort((a, b) => +requires.has(b) - +requires.has(a) || b.length - a.length);
    if (wanted === undefined) return undefined;
    const asked = { path: wanted, version: versions.get(wanted) };
    const { path, version } = replacementOf(build, wanted, asked.version) ?? asked;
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

function nearest(mods: readonly GoMod[], directory: string): GoMod | undefined {
  const enclosing = mods.find((mod) => within(directory, mod.directory) !== undefined);
  return enclosing ?? mods.find((mod) => mod.directory === '.');
}

function replacementOf(build: Build, path: string, version = build.requires.get(path)): Replacement | undefined {
  return build.replacers
    .map(({ replaces }) => replaces.get(`${path} ${version ?? ''}`) ?? replaces.get(path))
    .find(Boolean);
}

function isNewer(version: string, than: string | undefined): boolean {
  return (
    than === undefined || Boolean(validVersion(version) && validVersion(than) && compareVersions(version, than) > 0)
  );
}

function inside(directory: string, path: string): string {
  return posix.join(directory, path).replace(/\/$/, '');
}

/** The part of `path` below `root`. */
function within(path: string, root: string): string | undefined {
  if (path === root) return '.';
  return path[root.length] === '/' && path.startsWith(root) ? path.slice(root.length + 1) : undefined;
}

function readGoMod(source: SourceFiles, file: string): GoMod {
  const directory = posix.dirname(file);
  const mod: GoMod = { directory, path: '', requires: new Map(), replaces: new Map(), uses: [] };
  for (const [verb, ...words] of directives(source.read(file).toString())) {
    const [path = '', version = ''] = words;
    if (verb === 'module') mod.path = path;
    if (verb === 'require') mod.requires.set(path, version);
    if (verb === 'use') mod.uses.push(inside(directory, path));
    if (verb === 'replace') {
      const arrow = words.indexOf('=>');
      const [to = '', at] = words.slice(arrow + 1);
      mod.replaces.set(words.slice(0, arrow).join(' '), { path: at ? to : inside(directory, to), version: at });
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
