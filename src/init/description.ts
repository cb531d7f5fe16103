// What a function is for, as far as its signature and its makers' comment tell.
import type { SourceLine } from '../derive/types.js';
import { isError, type Declaration, type Type, type Typing } from '../go/index.js';

export interface Description {
  at: SourceLine;
  /** The first sentence of its doc comment. */
  comment?: string;
  /** Its answer, in words. */
  gives?: string;
}

const LONGEST_COMMENT = 160;
const PLAIN: Readonly<Record<string, string>> = { bool: 'yes or no', string: 'text' };

export function describe(typing: Typing, declaration: Declaration): Description {
  const { file, syntax } = declaration;
  const type = typing.ofDeclaration(declaration);
  const [answer] = type.kind === 'func' ? type.results() : [];
  return {
    at: { file: file.path, line: file.line(syntax.start) },
    comment: commentBefore(file.text, syntax.start),
    gives: answer && inWords(typing, answer),
  };
}

function commentBefore(text: string, offset: number): string | undefined {
  const lines = text.slice(0, offset).split('\n').slice(0, -1);
  const comment = lines.slice(lines.findLastIndex((line) => !line.startsWith('//')) + 1);
  // Directives and markers have no space after the slashes, or start with a plus.
  const prose = comment.flatMap((line) => /^\/\/\s+([^+\s].*)/.exec(line)?.[1] ?? []).join(' ');
  const [sentence = ''] = prose.split(/(?<=\.)\s+(?=[A-Z])/);
  return sentence.length > LONGEST_COMMENT ? `${sentence.slice(0, LONGEST_COMMENT)}…` : sentence || undefined;
}

function inWords({ types }: Typing, type: Type): string {
  if (isError(type)) return 'success or an error';
  const name = types.nameOf(type);
  if (type.kind === 'interface') return 'a value of any type';
  if (type.kind === 'slice' || type.kind === 'map') return `a ${type.kind === 'map' ? 'map' : 'list'} of ${name}`;
  return type.kind === 'basic' ? (PLAIN[name] ?? 'a number') : `${/^[aeiou]/i.test(name) ? 'an' : 'a'} ${name}`;
}
