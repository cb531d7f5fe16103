import type { Node } from 'web-tree-sitter';
import { CannotRun } from '../../../core/cannot-run.js';
import { startParser } from '../../../core/tree-sitter.js';
import { NULL, type Locator } from '../../data/data.js';
import { embeddedLocator, fileLocator } from '../../data/yaml.js';
import { Lowering } from './lowering.js';
import type { Body, HclParser } from './syntax.js';

const parser = await startParser(
  'dist/pins/grammar/tree-sitter-hcl.wasm',
  '@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm',
);

const MAX_LENGTH = 4 * 2 ** 20;
const MARKER = 'END_OF_THE_TEMPLATE';
const OPENING = `template = <<${MARKER}\n`;

export const hcl: HclParser = {
  parseFile: (text, file) => parse(text, fileLocator(file, text)),

  // The grammar has no entry for a bare template, so it is read as a heredoc.
  parseTemplate(holder) {
    if (!/[$%]\{/.test(holder.text)) return { kind: 'literal', value: holder };
    const locator = embeddedLocator(holder);
    const source = `${OPENING}${holder.text}\n${MARKER}\n`;
    const body = parse(
      source,
      (offset) => locator(Math.max(0, offset - OPENING.length)),
      OPENING.length + holder.text.length,
    );
    return body.attributes.get('template') ?? { kind: 'literal', value: NULL };
  },
};

function parse(text: string, locator: Locator, end = text.length): Body {
  const tree = text.length > MAX_LENGTH ? null : parser.parse(text);
  if (!tree) {
    const { file } = locator(0);
    throw new CannotRun('limit-exceeded', `${file} is larger than ${MAX_LENGTH / 2 ** 20} MiB. Split it.`, { file });
  }
  try {
    if (!tree.rootNode.hasError) return new Lowering(text.slice(0, end), locator).body(tree.rootNode);
    const place = locator(firstError(tree.rootNode).startIndex);
    throw new CannotRun('invalid-file', `${place.file} is not valid HCL. Correct it.`, place);
  } finally {
    tree.delete();
  }
}

function firstError(root: Node): Node {
  let node = root;
  for (let faulty: Node | undefined = root; faulty; faulty = node.children.find((child) => child.hasError))
    node = faulty;
  return node;
}
