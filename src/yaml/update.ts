import { CannotRun } from '../core/cannot-run.js';
import { mergeOrders } from '../core/order.js';
import { isRecord, valueAt } from '../core/values.js';
import { parseYaml, type YamlDocument, type YamlOptions } from './document.js';
import { emitYaml } from './emit.js';
import { Layout, type Block, type Span } from './layout.js';
import { entriesOf, keyText, type CollectionNode, type Path, type YamlNode } from './nodes.js';

type Mapping = Record<string, unknown>;

export interface UpdateOptions extends YamlOptions {
  /** Where the order of keys carries meaning. Elsewhere the order that a person chose stays. */
  ordered?: (path: Path) => boolean;
}

/** `text` changed as little as possible so that it holds `wanted`. Every comment survives, and so do its line ends. */
export function updateYaml(text: string, file: string, wanted: Mapping, options: UpdateOptions = {}): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const plain = text.replace(/\r\n?/g, '\n');
  const document = contentOf(plain, file, options);
  const layout = document && new Layout(plain, document.root);

  // An edit can change what an alias stands for, or move it above its anchor. Then the aliases are spelt out.
  for (const keepAliases of [true, false]) {
    if (!layout) break;
    const updated = new Rewriter(layout, options, keepAliases).document(document, wanted).join('\n');
    if (updated === plain && sameValue(document.value, wanted)) return text;
    if (holds(updated, file, wanted, options)) return updated.replaceAll('\n', lineEnd);
  }
  const message = `${file} is laid out in a way that cannot be edited safely. Write it as plain block YAML.`;
  throw new CannotRun(options.code ?? 'invalid-file', message, { file });
}

function contentOf(text: string, file: string, options: YamlOptions): YamlDocument | undefined {
  return parseYaml(text, file, options).find(({ value }) => value !== null);
}

function holds(text: string, file: string, wanted: Mapping, options: YamlOptions): boolean {
  try {
    return sameValue(contentOf(text, file, options)?.value, wanted);
  } catch (error) {
    if (error instanceof CannotRun) return false;
    throw error;
  }
}

function keysOf(mapping: Mapping): string[] {
  return Object.keys(mapping).filter((key) => mapping[key] !== undefined && mapping[key] !== null);
}

/** Scalars are compared as text, and a key without a value counts as absent. */
function sameValue(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameValue(item, b[index]));
  }
  if (isRecord(a) && isRecord(b)) {
    return keysOf(a).length === keysOf(b).length && keysOf(a).every((key) => sameValue(a[key], valueAt(b, key)));
  }
  const isScalar = (value: unknown): value is string | number | boolean =>
    typeof value !== 'object' && value !== undefined;
  return isScalar(a) && isScalar(b) && String(a) === String(b);
}

function isBlock(node: YamlNode, kind: CollectionNode['kind']): node is CollectionNode {
  return node.kind === kind && !node.flow;
}

function usesAlias(node: YamlNode): boolean {
  return node.kind === 'alias' || (node.kind !== 'scalar' && node.children.some(usesAlias));
}

function emitLines(value: unknown, indent: number): string[] {
  const lines = emitYaml(value).replace(/\n$/, '').split('\n');
  return lines.map((line) => (line === '' ? line : ' '.repeat(indent) + line));
}

class Rewriter {
  constructor(
    private readonly layout: Layout,
    private readonly options: UpdateOptions,
    private readonly keepAliases: boolean,
  ) {}

  document({ root, value }: YamlDocument, wanted: Mapping): string[] {
    const { whole } = this.layout;
    if (isBlock(root, 'mapping')) return this.mapping(root, whole, value, wanted, []);
    if (sameValue(value, wanted)) return this.layout.text(whole);
    return [...this.layout.commentsIn(whole), ...emitLines(wanted, 0), ''];
  }

  private mapping(node: CollectionNode, span: Span, present: unknown, wanted: Mapping, path: Path): string[] {
    const { blocks, rest } = this.layout.blocksOf(node, span);
    const indent = this.layout.indentOf(this.layout.lineOf(node));
    const entries = new Map(
      entriesOf(node).map(({ key, value }, index) => [keyText(key) ?? '', { value, block: blocks[index] }]),
    );
    const merges = this.keepAliases && entries.has('<<');
    const order = this.options.ordered?.(path)
      ? mergeOrders(keysOf(wanted), [...entries.keys()])
      : mergeOrders([...entries.keys()], keysOf(wanted));

    const lines = order.flatMap((key) => {
      const { value: child, block } = entries.get(key) ?? {};
      const [before, after] = [valueAt(present, key), valueAt(wanted, key)];
      if (!child || !block) return merges && sameValue(before, after) ? [] : emitLines({ [key]: after }, indent);
      const kept = key === '<<' ? merges : before === null && after === undefined;
      if (kept) return this.surrounded(block, this.layout.text(block.body));
      if (after === undefined) return this.removed(block, indent);
      return this.surrounded(block, this.entry(child, block.body, before, after, [...path, key]));
    });
    return [...lines, ...this.layout.text(rest)];
  }

  private entry(node: YamlNode, body: Span, before: unknown, after: unknown, path: Path): string[] {
    const keyLine = this.layout.text({ from: body.from, to: body.from + 1 });
    const below = { from: body.from + 1, to: body.to };
    if (isBlock(node, 'mapping') && isRecord(after) && keysOf(after).length > 0) {
      return [...keyLine, ...this.mapping(node, below, before, after, path)];
    }
    if (this.unchanged(node, before, after)) return this.layout.text(body);
    if (isBlock(node, 'sequence') && Array.isArray(after) && after.length > 0) {
      return [...keyLine, ...this.sequence(node, below, before, after)];
    }
    const indent = this.layout.indentOf(body.from);
    const [first = '', ...others] = emitLines({ [String(path.at(-1))]: after }, indent);
    const comment = this.layout.commentOn(body.from);
    return [...this.commentLines(below, indent), comment ? `${first} ${comment}` : first, ...others];
  }

  private sequence(node: CollectionNode, span: Span, present: unknown, wanted: unknown[]): string[] {
    const { blocks, rest } = this.layout.blocksOf(node, span);
    const indent = this.layout.indentOf(this.layout.lineOf(node));
    const unused = new Set(blocks);
    const lines = wanted.flatMap((item) => {
      const block = blocks.find((each, index) => {
        const child = node.children[index];
        return unused.has(each) && child && this.unchanged(child, valueAt(present, index), item);
      });
      if (!block) return emitLines([item], indent);
      unused.delete(block);
      return this.surrounded(block, this.layout.text(block.body));
    });
    return [...[...unused].flatMap((block) => this.removed(block, indent)), ...lines, ...this.layout.text(rest)];
  }

  private unchanged(node: YamlNode, before: unknown, after: unknown): boolean {
    return sameValue(before, after) && (this.keepAliases || !usesAlias(node));
  }

  private surrounded({ lead, tail }: Block, body: string[]): string[] {
    return [...this.layout.text(lead), ...body, ...this.layout.text(tail)];
  }

  /** What a removed entry leaves behind. */
  private removed({ lead, body, tail }: Block, indent: number): string[] {
    return [...this.layout.text(lead), ...this.commentLines({ from: body.from, to: tail.to }, indent)];
  }

  private commentLines(span: Span, indent: number): string[] {
    return this.layout.commentsIn(span).map((comment) => ' '.repeat(indent) + comment);
  }
}
