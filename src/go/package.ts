import type { SourceFiles } from '../source/files.js';
import { GoFile, shortName, type Declaration } from './file.js';
import type { Section } from './outline.js';

/** `model` is a stand-in for a library, written in Go. */
type PackageOrigin = 'local' | 'vendor' | 'module' | 'model';

export class Package {
  readonly files: GoFile[];
  private cachedName?: string;
  private readonly found = new Map<string, Declaration | undefined>();

  constructor(
    readonly importPath: string,
    readonly directory: string,
    readonly origin: PackageOrigin,
    paths: readonly string[],
    source: Pick<SourceFiles, 'read'>,
  ) {
    this.files = paths.map((path) => new GoFile(path, this, () => source.read(path)));
  }

  get name(): string | undefined {
    return (this.cachedName ??= this.files.find((file) => file.packageName !== undefined)?.packageName);
  }

  /** A package-level name, or with `receiver` a method. */
  find(name: string, receiver?: string): Declaration | undefined {
    const key = shortName({ name, receiver });
    if (!this.found.has(key)) this.found.set(key, this.search(name, receiver));
    return this.found.get(key);
  }

  private search(name: string, receiver: string | undefined): Declaration | undefined {
    const files = this.files.filter((file) => file.mentions(name) && file.mentions(receiver ?? name));
    const among = (wanted: (section: Section, file: GoFile) => boolean): Declaration | undefined => {
      for (const file of files) {
        for (const section of file.sections.filter((each) => wanted(each, file))) {
          const declaration = file.declarations(section).find((each) => each.name === name);
          if (declaration) return declaration;
        }
      }
      return undefined;
    };
    const named = among((section) => section.name === name && section.receiver === receiver);
    if (named || receiver !== undefined) return named;
    const declares = new RegExp(`(?:^|[(;,]|var|const|\\*/)\\s*${name}(?![\\w.:(])`, 'm');
    return among((section, file) => section.name === undefined && declares.test(file.textOf(section)));
  }
}
