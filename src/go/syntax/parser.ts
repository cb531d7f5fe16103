import type { Tree } from 'web-tree-sitter';
import { startParser } from '../../core/tree-sitter.js';
import { Syntax } from './syntax.js';

export interface Parsed {
  root: Syntax;
  /** Where the first syntax error is. */
  errorAt?: number;
}

export type Parse = (source: string, start: number, end: number) => Parsed;

const KEYWORDS =
  'break case chan const continue default defer else fallthrough for func go goto if import interface map package range return select struct switch type var';
const DROPPED = new Set(['comment', '\n', '\0', ...'( ) [ ] { } , ; : . ... ~'.split(' '), ...KEYWORDS.split(' ')]);
const LEAVES = new Set(['interpreted_string_literal', 'raw_string_literal']);

/** The grammar takes only a type after `new`, where Go 1.26 also takes a value. Any other name takes a value. */
const NEW_WITH_VALUE = [/\bnew\((?!\[|(?:map|struct|chan|func|interface)\b)/g, /\bnew\(/g];

// WebAssembly memory cannot be given back, so one parser serves the process. It holds nothing between calls.
const parser = await startParser('dist/go/grammar/tree-sitter-go.wasm', 'tree-sitter-go/tree-sitter-go.wasm');

/** Parses one stretch of a file. Offsets in the result count from the start of the file. */
export const parse: Parse = (source, start, end) => {
  const text = `${source.slice(start, end)}\n`;
  let parsed = parseText(text, source, start);
  for (const pattern of NEW_WITH_VALUE) {
    if (parsed.errorAt !== undefined && text.includes('new(')) {
      parsed = parseText(text.replace(pattern, 'NEW('), source, start);
    }
  }
  return parsed;
};

function parseText(text: string, source: string, offset: number): Parsed {
  const tree = parser.parse(text);
  if (!tree) throw new Error('The Go parser has no grammar');
  try {
    const root = copy(tree, source, offset);
    return tree.rootNode.hasError ? { root, errorAt: offset + firstError(tree) } : { root };
  } finally {
    tree.delete();
  }
}

function firstError(tree: Tree): number {
  let node = tree.rootNode;
  for (;;) {
    const faulty = node.children.find((child) => child.hasError);
    if (!faulty) return node.startIndex;
    node = faulty;
  }
}

function copy(tree: Tree, source: string, offset: number): Syntax {
  const cursor = tree.walk();
  const root = new Syntax('source_file', undefined, source, offset, offset + cursor.endIndex);
  const parents = [root];
  try {
    if (!cursor.gotoFirstChild()) return root;
    for (;;) {
      const type = cursor.nodeType;
      // Each question to the cursor is a call into WebAssembly, so most nodes are judged by their type alone.
      if (!DROPPED.has(type)) {
        const node = new Syntax(
          type,
          cursor.currentFieldName ?? undefined,
          source,
          offset + cursor.startIndex,
          offset + cursor.endIndex,
        );
        parents.at(-1)?.children.push(node);
        if (!type.endsWith('identifier') && !LEAVES.has(type) && cursor.gotoFirstChild()) {
          parents.push(node);
          continue;
        }
      }
      while (!cursor.gotoNextSibling()) {
        parents.pop();
        if (parents.length === 0 || !cursor.gotoParent()) return root;
      }
    }
  } finally {
    cursor.delete();
  }
}
