/** A node of tree-sitter's Go grammar, copied out of the parser's memory. */
export class Syntax {
  readonly children: Syntax[] = [];

  constructor(
    readonly type: string,
    /** Its role in its parent. */
    readonly role: string | undefined,
    private readonly source: string,
    readonly start: number,
    readonly end: number,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  all(role: string): Syntax[] {
    return this.children.filter((child) => child.role === role);
  }

  ofType(...types: string[]): Syntax[] {
    return this.children.filter((child) => types.includes(child.type));
  }

  /** The children of the list in `role`. */
  list(role: string): Syntax[] {
    return this.get(role)?.children ?? [];
  }
}

const ESCAPES: Readonly<Record<string, string>> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The value of a string or rune literal. */
export function unquote(literal: string): string {
  const body = literal.slice(1, -1);
  if (literal.startsWith('`')) return body.replaceAll('\r', '');
  return body.replace(
    /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[0-7]{3}|.)/g,
    (_, code: string) => {
      if (code.length === 1) return ESCAPES[code] ?? code;
      return String.fromCodePoint(/^\d/.test(code) ? parseInt(code, 8) : parseInt(code.slice(1), 16));
    },
  );
}

export function numberOf(literal: string): number {
  const digits = literal.replaceAll('_', '');
  return /^0\d+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
}

export function isExported(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}
