import { unquote } from './syntax.js';

/** One top-level declaration, or parenthesised group of them, found without parsing. */
export interface Section {
  keyword: string;
  start: number;
  end: number;
  /** Known for a function and for a single type. */
  name?: string;
  receiver?: string;
}

export interface Import {
  path: string;
  alias: string | undefined;
}

const IMPORT = /\/\/.*|\/\*[^]*?\*\/|^import\b|(?:([\p{L}\d_]+|\.)[ \t]*)?("[^"\n]*"|`[^`]*`)/gu;
const TOKEN =
  /\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)*'|[{}()]|\b(?:func|type|var|const|import|package)\b/g;
const FUNCTION =
  /func\s*(?:\(\s*(?:[\p{L}\d_]+(?:\s+|(?=\*)))?\*?\s*([\p{L}\d_]+)\s*(?:\[[^\]]*\])?,?\s*\)\s*)?([\p{L}_][\p{L}\d_]*)\s*[([]/uy;
const TYPE = /type\s+([\p{L}_][\p{L}\d_]*)/uy;

/** Cuts a file at its top-level keywords, so that only the declarations that matter need be parsed. */
export function outline(text: string, most = Infinity): Section[] {
  const sections: Section[] = [];
  const tokens = new RegExp(TOKEN);
  let depth = 0;
  for (let match = tokens.exec(text); match && sections.length < most; match = tokens.exec(text)) {
    const first = text.charAt(match.index);
    if (first === '{' || first === '(') depth += 1;
    else if (first === '}' || first === ')') depth = Math.max(0, depth - 1);
    else if (depth === 0 && first >= 'a') {
      const section = sectionAt(text, match[0], match.index);
      if (!section) continue;
      const previous = sections.at(-1);
      if (previous) previous.end = section.start;
      sections.push(section);
    }
  }
  return sections;
}

/** What an `import` section imports. */
export function importsIn(text: string): Import[] {
  return [...text.matchAll(IMPORT)].flatMap(([, alias, path]) => (path ? [{ path: unquote(path), alias }] : []));
}

function sectionAt(text: string, keyword: string, start: number): Section | undefined {
  const section = { keyword, start, end: text.length };
  if (keyword === 'type') return { ...section, name: matchAt(TYPE, text, start)?.[1] };
  if (keyword !== 'func') return section;
  const header = startsStatement(text, start) ? matchAt(FUNCTION, text, start) : null;
  return header ? { ...section, receiver: header[1], name: header[2] } : undefined;
}

function startsStatement(text: string, offset: number): boolean {
  return /(?:^|;|\*\/)\s*$/.test(text.slice(text.lastIndexOf('\n', offset) + 1, offset));
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}
