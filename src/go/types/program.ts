import { posix } from 'node:path';

import { groupBy } from '../../core/values.js';
import type { ModuleVersion, SourceFiles } from '../../source/files.js';
import { looksLike } from '../guesses.js';
import { isBuiltPath } from '../syntax/build-constraints.js';
import type { Declaration, GoFile, Package } from '../syntax/file.js';
import type { Section } from '../syntax/outline.js';
import { LazyPackage } from '../syntax/package.js';
import type { Parse } from '../syntax/parser.js';
import { WordIndex } from '../syntax/word-index.js';
import { Modules } from './modules.js';

/** Thrown through the analysis, which is synchronous, to a caller that can fetch the module and start again. */
export class ModuleNeeded extends Error {
  constructor(
    readonly module: ModuleVersion,
    readonly member: string,
  ) {
    super(`${member} is in ${module.path}@${module.version}`);
  }
}

/** A name in a package that need not be at hand. */
export interface Member {
  path: string;
  name: string;
  /** The file that refers to it, whose go.mod says where it is. */
  from: GoFile;
}

export interface Match {
  file: GoFile;
  section: Section;
}

const VENDORED = /(?:^|\/)vendor\//;
const GENERATED = /(?:^|\/)zz_generated[^/]*$|\.pb\.go$/;

/** The packages of one source, and of the modules fetched for it. */
export class Program {
  private readonly directories: Map<string, string[]>;
  private readonly modules: Modules;
  private readonly packages = new Map<string, Package>();
  private readonly places = new Map<string, ReturnType<Modules['locate']>>();
  private readonly fetched = new Map<string, SourceFiles>();
  private readonly importers = new Map<Package, GoFile>();
  private readonly searches = new Map<string, Match[]>();
  private words?: WordIndex;
  private cachedFiles?: GoFile[];

  /** `models` holds Go source by import path. What it declares stands in for the library's own code. */
  constructor(
    private readonly source: SourceFiles,
    private readonly models: Readonly<Record<string, string>>,
    private readonly parse: Parse,
  ) {
    this.directories = groupBy(source.paths.filter(isBuiltPath).sort(), (path) => posix.dirname(path));
    this.modules = new Modules(source, (directory) => this.directories.has(directory));
  }

  addModule(module: ModuleVersion, files: SourceFiles): void {
    this.fetched.set(module.path, files);
  }

  packageIn(directory: string): Package {
    let pkg = this.packages.get(directory);
    const origin = VENDORED.test(directory) ? 'vendor' : 'local';
    pkg ??= new LazyPackage(
      this.modules.importPath(directory),
      directory,
      origin,
      this.directories.get(directory) ?? [],
      this.source,
      this.parse,
    );
    this.packages.set(directory, pkg);
    return pkg;
  }

  /** The source's own files, without vendored code, generated copiers, mocks and test support. */
  get files(): GoFile[] {
    return (this.cachedFiles ??= [...this.directories.keys()]
      .filter((directory) => !VENDORED.test(directory))
      .flatMap((directory) => this.packageIn(directory).files)
      .filter(isProduct));
  }

  /** The import path that `name` stands for in `file`. */
  importNamed(name: string, file: GoFile): string | undefined {
    const plain = file.imports.filter(({ alias }) => alias === undefined);
    const found =
      file.imports.find(({ alias }) => alias === name) ??
      plain.find(({ path }) => posix.basename(path) === name && this.localName(path, file, name) === name) ??
      plain.find(({ path }) => likelyName(path) === name && this.localName(path, file, name) === name) ??
      (file.pkg.find(name) ? undefined : plain.find(({ path }) => this.localName(path, file, '') === name));
    return found?.path;
  }

  /** A member of the source's own packages or of a model. Fetches nothing. */
  find({ path, name, from }: Member): Declaration | undefined {
    if (path === from.pkg.importPath) return from.pkg.find(name);
    return (this.localPackage(path, from) ?? this.model(path))?.find(name);
  }

  /** A member of any package but the standard library. Throws ModuleNeeded where that takes a download. */
  load(member: Member): Declaration | undefined {
    const near = this.find(member);
    const place = this.place(member.path, member.from);
    if (near || place) return near ?? (place && this.packageIn(place.directory).find(member.name));
    const key = `module ${member.path}`;
    const pkg = this.packages.get(key) ?? this.fetchedPackage(member);
    if (pkg) this.packages.set(key, pkg);
    return pkg?.find(member.name);
  }

  /** The other module that an import is in, vendored or not. */
  placeElsewhere(path: string, from: GoFile): ReturnType<Modules['locateElsewhere']> {
    return this.localPackage(path, from) ? undefined : this.modules.locateElsewhere(path, from.pkg.directory);
  }

  modulePathOf({ pkg }: GoFile): string {
    return this.modules.importPath(this.modules.rootOf(pkg.directory));
  }

  isVendored({ path, from }: Member): boolean {
    return this.place(path, from)?.vendored === true;
  }

  /** The sections, in `files`, whose text has `word` and matches `pattern`. */
  search(word: string, pattern: RegExp, files = this.files): Match[] {
    return this.select(
      `${pattern.source} ${files[0]?.path ?? ''} ${files.length}`,
      () => this.mentioning(word, files).filter((file) => pattern.test(file.text)),
      (section, file) => pattern.test(file.textOf(section)),
    );
  }

  /** Every function and method of this name. */
  functionsNamed(name: string): Match[] {
    return this.select(
      name,
      () => this.mentioning(` ${name}`, this.files),
      (section) => section.keyword === 'func' && section.name === name,
    );
  }

  /** The files in which a name, or each word of a text, stands as a whole word. Some others may be among them. */
  mentioning(text: string, files = this.files): GoFile[] {
    const candidates = files === this.cachedFiles ? (this.words ??= new WordIndex(files)).filesWith(text) : files;
    return candidates.filter((file) => file.mentions(text));
  }

  private select(key: string, files: () => GoFile[], wanted: (section: Section, file: GoFile) => boolean): Match[] {
    const matches =
      this.searches.get(key) ??
      files().flatMap((file) =>
        file.sections.filter((section) => wanted(section, file)).map((section) => ({ file, section })),
      );
    this.searches.set(key, matches);
    return matches;
  }

  private fetchedPackage({ path, name, from }: Member): Package | undefined {
    const importer = this.importer(from);
    const place = this.modules.locateElsewhere(path, importer.pkg.directory);
    if (!place) return undefined;
    const files = this.fetched.get(place.module.path);
    if (!files) throw new ModuleNeeded(place.module, `${path}.${name}`);
    const pkg = new LazyPackage(path, place.directory, 'module', pathsIn(files, place.directory), files, this.parse);
    this.importers.set(pkg, importer);
    return pkg;
  }

  private localName(path: string, from: GoFile, otherwise: string): string {
    return this.localPackage(path, from)?.name ?? otherwise;
  }

  private localPackage(path: string, from: GoFile): Package | undefined {
    const place = this.place(path, from);
    return place && !place.vendored ? this.packageIn(place.directory) : undefined;
  }

  private model(path: string): Package | undefined {
    const text = Object.hasOwn(this.models, path) ? this.models[path] : undefined;
    if (text === undefined) return undefined;
    const files = { read: () => Buffer.from(`package model\n${text}`) };
    const pkg = this.packages.get(`model ${path}`) ?? new LazyPackage(path, path, 'model', [path], files, this.parse);
    this.packages.set(`model ${path}`, pkg);
    return pkg;
  }

  /** The main module's go.mod decides every version, also for a dependency's own imports. */
  private importer(file: GoFile): GoFile {
    return this.importers.get(file.pkg) ?? file;
  }

  private place(path: string, from: GoFile): ReturnType<Modules['locate']> {
    const directory = this.modules.rootOf(this.importer(from).pkg.directory);
    const key = `${directory} ${path}`;
    if (!this.places.has(key)) this.places.set(key, this.modules.locate(path, directory));
    return this.places.get(key);
  }
}

/** Whether a file is more than test support or a generated copier. */
export function isProduct({ path }: GoFile): boolean {
  return !looksLike('testSupport', path) && !GENERATED.test(path);
}

function pathsIn(files: SourceFiles, directory: string): string[] {
  const start = directory === '.' ? '' : `${directory}/`;
  return files.paths
    .filter((path) => path.startsWith(start) && !path.includes('/', start.length) && isBuiltPath(path))
    .sort();
}

/** A package's name by the conventions for import paths: `yaml` for `gopkg.in/yaml.v3` and `x/go-yaml/v2`. */
export function likelyName(importPath: string): string {
  const last = posix.basename(importPath.replace(/[./]v\d+$/, ''));
  return last.replace(/^go-|[-.]go$/g, '').replace(/\W/g, '');
}
