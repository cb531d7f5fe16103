import { groupBy } from '../../core/values.js';
import { isBuiltHeader } from './build-constraints.js';
import { importsIn, outline, type Import, type Section } from './outline.js';
import type { Parse } from './parser.js';
import type { Syntax } from './syntax.js';

export interface Declaration {
  kind: 'func' | 'type' | 'var' | 'const';
  name: string;
  receiver?: string;
  file: GoFile;
  syntax: Syntax;
  /** For a constant, the spec whose type and values it repeats. Otherwise `syntax`. */
  spec: Syntax;
  /** Which of the spec's names it is. */
  index: number;
  iota: number;
  errorAt?: number;
}

export interface Site {
  file: GoFile;
  offset: number;
}

/** `model` is a stand-in for a library, written in Go. */
export type PackageOrigin = 'local' | 'vendor' | 'module' | 'model';

export interface Package {
  readonly importPath: string;
  readonly directory: string;
  readonly origin: PackageOrigin;
  readonly files: GoFile[];
  readonly name: string | undefined;
  readonly parse: Parse;
  /** A package-level name, or with `receiver` a method. */
  find(name: string, receiver?: string): Declaration | undefined;
}

/** One Go file, read and parsed piece by piece as it is asked about. */
export class GoFile {
  private cachedBytes?: Buffer;
  private cachedText?: string;
  private cachedSections?: Section[];
  private cachedImports?: Import[];
  private sectionsByName?: Map<string | undefined, Section[]>;
  private readonly parsed = new Map<Section, Declaration[]>();

  constructor(
    readonly path: string,
    readonly pkg: Package,
    private readonly read: () => Buffer,
  ) {}

  get bytes(): Buffer {
    return (this.cachedBytes ??= this.read());
  }

  get text(): string {
    return (this.cachedText ??= this.bytes.toString());
  }

  /** Empty for a file that a linux/amd64 build leaves out. */
  get sections(): Section[] {
    if (!this.cachedSections) {
      const sections = outline(this.text);
      this.cachedSections = isBuiltHeader(this.text.slice(0, sections[0]?.start)) ? sections : [];
    }
    return this.cachedSections;
  }

  get packageName(): string | undefined {
    const [clause] = outline(this.text, 1);
    const isBuilt = clause && isBuiltHeader(this.text.slice(0, clause.start));
    return isBuilt ? /^package\s+([\p{L}\d_]+)/u.exec(this.textOf(clause))?.[1] : undefined;
  }

  get imports(): Import[] {
    return (this.cachedImports ??= this.sections
      .filter((section) => section.keyword === 'import')
      .flatMap((section) => importsIn(this.textOf(section))));
  }

  mentions(text: string): boolean {
    return this.bytes.includes(text);
  }

  /** The sections that may declare a package-level name, or with `receiver` a method. */
  mayDeclare(name: string, receiver: string | undefined): Section[] {
    if (!this.sectionsByName && !(this.mentions(name) && this.mentions(receiver ?? name))) return [];
    this.sectionsByName ??= groupBy(
      this.sections.filter(({ keyword }) => keyword !== 'import' && keyword !== 'package'),
      (section) => section.name,
    );
    const named = (this.sectionsByName.get(name) ?? []).filter((section) => section.receiver === receiver);
    const groups = receiver === undefined ? (this.sectionsByName.get(undefined) ?? []) : [];
    return [...named, ...groups.filter((section) => mayList(this.textOf(section), name))];
  }

  textOf(section: Section): string {
    return this.text.slice(section.start, section.end);
  }

  declarations(section: Section): Declaration[] {
    let found = this.parsed.get(section);
    if (!found) this.parsed.set(section, (found = this.parseSection(section)));
    return found;
  }

  line(offset: number): number {
    let line = 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < offset; at = this.text.indexOf('\n', at + 1)) line += 1;
    return line;
  }

  private parseSection(section: Section): Declaration[] {
    if (section.keyword === 'import' || section.keyword === 'package') return [];
    const { root, errorAt } = this.pkg.parse(this.text, section.start, section.end);
    const syntax = root.children[0] ?? root;
    if (section.keyword !== 'func') return declarationsIn(syntax, this).map((each) => ({ ...each, errorAt }));
    const { name = '', receiver } = section;
    return [{ kind: 'func', name, receiver, file: this, syntax, spec: syntax, index: 0, iota: 0, errorAt }];
  }
}

/** What a `type`, `var` or `const` statement declares. */
export function declarationsIn(statement: Syntax, file: GoFile): Declaration[] {
  const kind = (['type', 'const'] as const).find((each) => statement.type === `${each}_declaration`) ?? 'var';
  let spec = statement;
  return specsOf(statement).flatMap((syntax, iota) => {
    if (kind !== 'const' || syntax.get('value')) spec = syntax;
    return syntax.all('name').map((name, index) => ({ kind, name: name.text, file, syntax, spec, index, iota }));
  });
}

/** Whether a name stands in a `var`, `const` or `type` statement where it could be declared. */
function mayList(text: string, name: string): boolean {
  return text.includes(name) && new RegExp(`(?:^|[(;,]|var|const|\\*/)\\s*${name}(?![\\w.:(])`, 'm').test(text);
}

function specsOf(statement: Syntax): Syntax[] {
  return statement.children.flatMap((child) => (child.type.endsWith('_list') ? child.children : [child]));
}

/** `Function` or `Receiver.Method`. */
export function shortName({ receiver, name }: Pick<Declaration, 'receiver' | 'name'>): string {
  return receiver === undefined ? name : `${receiver}.${name}`;
}

/** The way an entry is written. */
export function fullName(declaration: Declaration): string {
  return `${declaration.file.pkg.directory}:${shortName(declaration)}`;
}
