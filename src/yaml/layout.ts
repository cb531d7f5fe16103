import { SCALAR_STYLE } from 'js-yaml';
import { lineFinder } from './document.js';
import type { CollectionNode, ScalarNode, YamlNode } from './nodes.js';

/** Lines `from` up to, but not including, `to`; counted from 0. */
export interface Span {
  from: number;
  to: number;
}

/** The lines of one mapping entry or list item. */
export interface Block {
  /** The comments and blank lines above it. */
  lead: Span;
  body: Span;
  /** The comments below it that are indented to belong to it. */
  tail: Span;
}

/** Which lines and comments of a YAML text belong to which node. */
export class Layout {
  private readonly lines: string[];
  private readonly lineAt: (offset: number) => number;
  /** The same lines with every scalar blotted out, so that any `#` left starts a comment. */
  private readonly skeleton: string[];

  constructor(text: string, root: YamlNode) {
    this.lines = text.split('\n');
    this.lineAt = lineFinder(text);
    let skeleton = '';
    for (const { start, end, event } of scalarsOf(root).filter((node) => node.start >= 0)) {
      const scalar = text.slice(start, end);
      // Blank lines stay blank, since those at the end of a block scalar only set the next entry apart.
      const blotted =
        event.style >= SCALAR_STYLE.LITERAL_BLOCK ? scalar.replace(/\S/g, 'x') : scalar.replace(/#/g, 'x');
      skeleton += text.slice(skeleton.length, start) + blotted;
    }
    this.skeleton = (skeleton + text.slice(skeleton.length)).split('\n');
  }

  get whole(): Span {
    return { from: 0, to: this.lines.length };
  }

  text({ from, to }: Span): string[] {
    return this.lines.slice(from, to);
  }

  lineOf(node: YamlNode): number {
    return this.lineAt(node.start) - 1;
  }

  indentOf(line: number): number {
    return Math.max(0, this.skeleton[line]?.search(/\S/) ?? 0);
  }

  commentOn(line: number): string | undefined {
    const start = this.skeleton[line]?.search(/(?<=^|\s)#/) ?? -1;
    return start < 0 ? undefined : this.lines[line]?.slice(start);
  }

  commentsIn({ from, to }: Span): string[] {
    return this.lines.slice(from, to).flatMap((_, index) => this.commentOn(from + index) ?? []);
  }

  /** Cuts `span` into one block for each entry or item of the block collection in it, and what is left after them. */
  blocksOf(collection: CollectionNode, span: Span): { blocks: Block[]; rest: Span } {
    const starts = collection.kind === 'mapping' ? this.keyLines(collection) : this.dashLines(collection, span);
    const indent = this.indentOf(this.lineOf(collection));
    let from = span.from;
    const blocks = starts.map((start, index) => {
      const limit = starts[index + 1] ?? span.to;
      let end = limit;
      while (end > start + 1 && /^\s*(#|$)|^(---|\.\.\.)(\s|$)/.test(this.skeleton[end - 1] ?? '')) end--;
      let tailEnd = end;
      while (tailEnd < limit && this.indentOf(tailEnd) > indent) tailEnd++;
      const block = { lead: { from, to: start }, body: { from: start, to: end }, tail: { from: end, to: tailEnd } };
      from = tailEnd;
      return block;
    });
    return { blocks, rest: { from, to: span.to } };
  }

  private keyLines({ children }: CollectionNode): number[] {
    return children.filter((_, index) => index % 2 === 0).map((key) => this.lineOf(key));
  }

  private dashLines(sequence: CollectionNode, { to }: Span): number[] {
    const first = this.lineOf(sequence);
    const dash = new RegExp(`^ {${this.indentOf(first)}}-( |$)`);
    return this.skeleton.slice(first, to).flatMap((line, index) => (dash.test(line) ? [first + index] : []));
  }
}

function scalarsOf(node: YamlNode): ScalarNode[] {
  if (node.kind === 'alias') return [];
  return node.kind === 'scalar' ? [node] : node.children.flatMap(scalarsOf);
}
