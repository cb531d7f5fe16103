import type { SourceFiles } from '../../source/files.js';
import { GoFile, shortName, type Declaration, type Package, type PackageOrigin } from './file.js';
import type { Section } from './outline.js';
import type { Parse } from './parser.js';

const GENERATED = /generated[^/]*$|\.pb\.go$/;

/** Parses only the files that mention a name. */
export class LazyPackage implements Package {
  readonly files: GoFile[];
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
  }

  get name(): string | undefined {
    return (this.cachedName ??= this.files.find((file) => file.packageName !== undefined)?.packageName);
  }

  find(name: string, receiver?: string): Declaration | undefined {
    const key = shortName({ name, receiver });
    if (!this.found.has(key)) this.found.set(key, this.search(name, receiver));
    return this.found.get(key);
  }

  /** A name is declared once, so the order only decides the cost: generated files are huge, and rarely the answer. */
  private search(name: string, receiver: string | undefined): Declaration | undefined {
    const declares = new RegExp(`(?:^|[(;,]|var|const|\\*/)\\s*${name}(?![\\w.:(])`, 'm');
    const isGenerated = ({ path }: GoFile): number => Number(GENERATED.test(path));
    for (const file of this.files.toSorted((a, b) => isGenerated(a) - isGenerated(b))) {
      if (!file.mentions(name) || !file.mentions(receiver ?? name)) continue;
      const among = (wanted: (section: Section) => boolean): Declaration | undefined => {
        for (const section of file.sections.filter(wanted)) {
          const declaration = file.declarations(section).find((each) => each.name === name);
          if (declaration) return declaration;
        }
        return undefined;
      };
      const found =
        among((section) => section.name === name && section.receiver === receiver) ??
        among((section) => !receiver && section.name === undefined && declares.test(file.textOf(section)));
      if (found) return found;
    }
    return undefined;
  }
}
