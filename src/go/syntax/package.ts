import type { SourceFiles } from '../../source/files.js';
import { GoFile, shortName, type Declaration, type Package, type PackageOrigin } from './file.js';
import type { Parse } from './parser.js';

const GENERATED = /generated[^/]*$|\.pb\.go$/;

/** Parses only the files that mention a name. */
export class LazyPackage implements Package {
  readonly files: GoFile[];
  /** A name is declared once, so the order only decides the cost: generated files are huge, and rarely the answer. */
  private readonly searchOrder: GoFile[];
  private cachedName?: string;
  private readonly found = new Map<string, Declaration | undefined>();

  constructor(
    readonly importPath: string,
    readonly directory: string,
    readonly origin: PackageOrigin,
    paths: readonly string[],
    source: Pick<SourceFiles, 'read'>,
    readonly parse: Parse,
  ) {
    this.files = paths.map((path) => new GoFile(path, this, () => source.read(path)));
    this.searchOrder = this.files.toSorted((a, b) => Number(GENERATED.test(a.path)) - Number(GENERATED.test(b.path)));
  }

  get name(): string | undefined {
    return (this.cachedName ??= this.files.find((file) => file.packageName !== undefined)?.packageName);
  }

  find(name: string, receiver?: string): Declaration | undefined {
    const key = shortName({ name, receiver });
    if (!this.found.has(key)) this.found.set(key, this.search(name, receiver));
    return this.found.get(key);
  }

  private search(name: string, receiver: string | undefined): Declaration | undefined {
    for (const file of this.searchOrder) {
      for (const section of file.mayDeclare(name, receiver)) {
        const declaration = file.declarations(section).find((each) => each.name === name);
        if (declaration) return declaration;
      }
    }
    return undefined;
  }
}
