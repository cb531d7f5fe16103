import type { Node } from 'web-tree-sitter';
import { CannotRun } from '../../../core/cannot-run.js';
import { NULL, Scalar, type Locator, type Primitive } from '../../data/data.js';
import type { Body, Expression } from './syntax.js';

const MAX_DEPTH = 200;
const NOTHING: Expression = { kind: 'literal', value: NULL };
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** How the text between a template's interpolations is read. */
type Cleaning = (text: string, offset: number) => string;

function childrenOf(node: Node | undefined, ...types: string[]): Node[] {
  return (node?.children ?? []).filter(({ type }) => (types.length === 0 ? type !== 'comment' : types.includes(type)));
}

/** Turns tree-sitter's concrete tree into expressions. */
export class Lowering {
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly locator: Locator,
  ) {}

  body(parent: Node): Body {
    return this.nested(parent, () => {
      const body: Body = { attributes: new Map(), blocks: [] };
      for (const node of childrenOf(childrenOf(parent, 'body')[0])) {
        const [type = '', ...labels] = childrenOf(node, 'identifier', 'string_lit').map(({ text }) =>
          text.replaceAll('"', ''),
        );
        if (node.type === 'attribute') body.attributes.set(type, this.inner(node)[0] ?? NOTHING);
        else body.blocks.push({ type, labels, place: this.locator(node.startIndex), ...this.body(node) });
      }
      return body;
    });
  }

  private nested<T>(node: Node, lower: () => T): T {
    if (++this.depth > MAX_DEPTH) {
      const place = this.locator(node.startIndex);
      throw new CannotRun('limit-exceeded', `${place.file} nests deeper than ${MAX_DEPTH} levels. Flatten it.`, place);
    }
    const result = lower();
    this.depth--;
    return result;
  }

  private inner(node: Node | undefined): Expression[] {
    return childrenOf(node, 'expression').map((child) => this.term(child));
  }

  private literal(value: Primitive, offset: number, text?: string): Expression {
    return { kind: 'literal', value: new Scalar(value, text, this.locator, offset) };
  }

  /** A term with its `.name`, `[key]` and `[*]` suffixes, which the grammar gives as siblings. */
  private chain(nodes: readonly Node[], start = NOTHING): Expression {
    return nodes.reduce<Expression>((target, node) => {
      if (node.type === '(' || node.type === ')') return target;
      if (node.type === 'splat') {
        const value = this.chain(childrenOf(node.children[0], 'get_attr', 'index'), { kind: 'variable', name: '*' });
        return { kind: 'for', names: ['*'], collection: target, value };
      }
      if (node.type !== 'get_attr' && node.type !== 'index') return this.term(node);
      const key = this.inner(node.children[0])[0] ?? this.literal(node.text.slice(1).trim(), node.startIndex);
      return { kind: 'access', target, key };
    }, start);
  }

  private term(node: Node): Expression {
    return this.nested(node, () => this.lower(node, childrenOf(node)));
  }

  private lower(node: Node, children: Node[]): Expression {
    switch (node.type) {
      case 'numeric_lit':
        return this.literal(Number(node.text), node.startIndex, node.text);
      case 'bool_lit':
      case 'null_lit':
        return this.literal(JSON.parse(node.text) as Primitive, node.startIndex);
      case 'string_lit':
      case 'quoted_template':
        return this.template(node, node.startIndex + 1, node.endIndex - 1, unescape);
      case 'heredoc_template':
        return this.heredoc(node);
      case 'variable_expr':
        return { kind: 'variable', name: node.text };
      case 'tuple':
        return { kind: 'tuple', items: this.inner(node) };
      case 'object':
        return { kind: 'object', entries: childrenOf(node, 'object_elem').map((entry) => this.entry(entry)) };
      case 'function_call': {
        const [list] = childrenOf(node, 'function_arguments');
        return {
          kind: 'call',
          name: children[0]?.text ?? '',
          args: this.inner(list),
          spread: childrenOf(list, 'ellipsis').length > 0,
        };
      }
      case 'unary_operation':
      case 'binary_operation': {
        const index = children.findIndex(({ isNamed, type }) => !isNamed && type !== '(' && type !== ')');
        const sides = [children.slice(0, index), children.slice(index + 1)].filter((side) => side.length > 0);
        return { kind: 'call', name: children[index]?.type ?? '', args: sides.map((side) => this.chain(side)) };
      }
      case 'conditional':
        return this.conditional(node);
      case 'for_tuple_expr':
      case 'for_object_expr': {
        const [first = NOTHING, second] = this.inner(node);
        const filter = this.inner(childrenOf(node, 'for_cond')[0])[0];
        return { ...this.loop(childrenOf(node, 'for_intro')[0], second ?? first), key: second && first, filter };
      }
      default:
        return this.chain(children);
    }
  }

  private entry(node: Node): [Expression, Expression] {
    const [key = NOTHING, value = NOTHING] = this.inner(node);
    const isBareName = key.kind === 'variable' && !node.text.startsWith('(');
    return [isBareName ? this.literal(key.name, node.startIndex) : key, value];
  }

  /** The grammar reads `a ? b : c ? d : e` from the left, and HCL from the right. */
  private conditional(node: Node): Expression {
    const branches: Node[] = [];
    for (let current: Node | undefined = node; current;) {
      const [test, ...rest] = childrenOf(current, 'expression');
      current = childrenOf(test, 'conditional')[0];
      branches.unshift(...(current || !test ? rest : [test, ...rest]));
    }
    const lowered = branches.map((branch) => this.term(branch));
    let result = lowered.pop() ?? NOTHING;
    while (lowered.length > 0) {
      result = { kind: 'conditional', yes: lowered.pop() ?? NOTHING, test: lowered.pop() ?? NOTHING, no: result };
    }
    return result;
  }

  private loop(intro: Node | undefined, value: Expression): Expression & { kind: 'for' } {
    const names = childrenOf(intro, 'identifier').map(({ text }) => text);
    return { kind: 'for', names, collection: this.inner(intro)[0] ?? NOTHING, value };
  }

  private heredoc(node: Node): Expression {
    const { source } = this;
    const start = source.indexOf('\n', node.startIndex) + 1;
    const end = node.endIndex > source.length ? source.length : source.lastIndexOf('\n', node.endIndex - 1) + 1;
    // Terraform joins the line after a `~}` to the one before, so its indent is neither counted nor removed.
    const lines = source.startsWith('<<-', node.startIndex)
      ? source.slice(start, end).replace(/~\}[ \t]*\r?\n/g, '')
      : '';
    const margin =
      lines.match(/^[ \t]*(?=\S)/gm)?.reduce((least, { length }) => Math.min(least, length), Infinity) ?? 0;
    const indentation = new RegExp(`^[ \\t]{0,${margin}}`, 'gm');
    return this.template(node, start, end, (text, offset) =>
      text.replace(indentation, (blank, index: number) => {
        const isJoined = source.startsWith('~}', offset - 2) && /^[ \t]*\r?\n$/.test(text.slice(0, index));
        return source[offset + index - 1] === '\n' && !isJoined ? '' : blank;
      }),
    );
  }

  /** The grammar drops white space from literal text, so that is cut from the source, between the other parts. */
  private template(node: Node, start: number, end: number, clean: Cleaning): Expression {
    const parts: Expression[] = [];
    let position = start;
    const textUpTo = (limit: number): void => {
      let text = clean(this.source.slice(position, limit), position).replace(/([$%])\1\{/g, '$1{');
      if (this.source.startsWith('~}', position - 2)) text = text.replace(/^[ \t]*(?:\r?\n)?/, '');
      if (this.source.startsWith('{~', limit + 1)) text = text.trimEnd();
      if (text !== '') parts.push(this.literal(text, position));
    };
    for (const child of childrenOf(node, 'template_interpolation', 'template_directive')) {
      const opening = this.source.indexOf('{', child.startIndex) - 1;
      if (opening < start || opening >= end) continue;
      textUpTo(opening);
      const [directive] = childrenOf(child, 'template_if', 'template_for');
      parts.push(
        directive ? this.nested(child, () => this.directive(directive, clean)) : (this.inner(child)[0] ?? NOTHING),
      );
      position = child.endIndex;
    }
    textUpTo(end);
    return { kind: 'template', parts, start: new Scalar('', '', this.locator, start) };
  }

  private directive(node: Node, clean: Cleaning): Expression {
    const marks = childrenOf(node).filter(({ type }) => /_(?:intro|start|end)$/.test(type));
    const [first = NOTHING, second = NOTHING] = marks
      .slice(1)
      .map((mark, index) =>
        this.template(node, marks[index]?.endIndex ?? 0, this.source.indexOf('%{', mark.startIndex), clean),
      );
    if (node.type === 'template_if') {
      return { kind: 'conditional', test: this.inner(marks[0])[0] ?? NOTHING, yes: first, no: second };
    }
    return { kind: 'call', name: 'join', args: [this.literal('', node.startIndex), this.loop(marks[0], first)] };
  }
}

function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, code: string | undefined, letter: string) =>
    code === undefined ? (ESCAPES[letter] ?? letter) : String.fromCharCode(parseInt(code, 16)),
  );
}
