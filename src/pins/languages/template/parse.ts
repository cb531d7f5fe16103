import { CannotRun } from '../../../core/cannot-run.js';
import { Scalar, type Locator } from '../../data/data.js';
import { plainValue } from '../../data/yaml.js';

export type Term =
  | { kind: 'literal'; value: Scalar }
  | { kind: 'function'; name: string }
  | { kind: 'variable'; name: string; fields: string[] }
  | { kind: 'group'; pipeline: Pipeline; fields: string[] };

export interface Pipeline {
  /** The variables that it declares or assigns. */
  variables: string[];
  assigns: boolean;
  commands: Term[][];
  source: string;
}

export interface Block {
  kind: 'if' | 'with' | 'range';
  pipeline: Pipeline;
  body: Node[];
  otherwise: Node[];
}

export type Node =
  | Block
  | { kind: 'text'; text: string; offset: number }
  | { kind: 'action'; pipeline: Pipeline; offset: number }
  | { kind: 'break' | 'continue' };

export interface Template {
  nodes: Node[];
  defined: Map<string, Template>;
  locator: Locator;
}

export type Delimiters = readonly [opening: string, closing: string];
export const BRACES: Delimiters = ['{{', '}}'];

const MAX_NESTING = 100;
const STRING = /"(?:\\.|[^"\\\n])*"|`[^`]*`|'(?:\\.|[^'\\\n])+'/.source;
const ACTION = `(-\\s)?(?:\\s*/\\*.*?\\*/\\s*?|(?!-?\\s*/\\*)((?:${STRING}|[^"\`'])*?))(\\s-)?`;
const TOKEN = new RegExp(`${STRING}|:=|[=|(,]|\\)[\\p{L}\\w.]*|[^\\s=|(),:"\`']+`, 'gsu');

/** Parses Go's text/template language. */
export function parseTemplate(text: string, locator: Locator, [opening, closing] = BRACES): Template {
  const actions = new RegExp(ACTION + closing.replace(/./g, '\\$&'), 'sy');
  const template: Template = { nodes: [], defined: new Map(), locator };
  // `chained` marks the block of an `else if`, which shares its `end` with the one around it.
  const open: { outer: Node[]; block?: Block; chained?: boolean }[] = [];
  let nodes = template.nodes;

  function enter(body: Node[], frame: { block?: Block; chained?: boolean }): void {
    if (frame.block) nodes.push(frame.block);
    open.push({ outer: nodes, ...frame });
    nodes = body;
  }

  function act(source: string, offset: number): void {
    const [, keyword = '', rest = ''] = /^(\w*)\s*(.*)$/s.exec(source) ?? [];
    const pipeline = (written: string): Pipeline => parsePipeline(written, locator, offset);
    if (open.length > MAX_NESTING) throw syntaxError(`blocks nest deeper than ${MAX_NESTING}`, locator, offset);
    if (keyword === 'if' || keyword === 'with' || keyword === 'range') {
      const block: Block = { kind: keyword, pipeline: pipeline(rest), body: [], otherwise: [] };
      enter(block.body, { block });
    } else if (keyword === 'else') {
      const block = open.at(-1)?.block;
      if (!block) throw syntaxError('an else has no if', locator, offset);
      nodes = block.otherwise;
      if (rest === '') return;
      if (!/^(?:if|with)\b/.test(rest)) throw syntaxError('only if or with may follow else', locator, offset);
      act(rest, offset);
      Object.assign(open.at(-1) ?? {}, { chained: true });
    } else if (keyword === 'end') {
      let frame = open.pop();
      while (frame?.chained) frame = open.pop();
      if (!frame) throw syntaxError('an end closes nothing', locator, offset);
      nodes = frame.outer;
    } else if (keyword === 'define' || keyword === 'block') {
      if (keyword === 'block') act(`template ${rest}`, offset);
      const defined = { ...template, nodes: [] };
      template.defined.set(unquote(rest.match(TOKEN)?.[0] ?? '""'), defined);
      enter(defined.nodes, {});
    } else if (keyword === 'break' || keyword === 'continue') nodes.push({ kind: keyword });
    else nodes.push({ kind: 'action', pipeline: pipeline(source), offset });
  }

  for (let position = 0, trim = false; position < text.length;) {
    const start = text.indexOf(opening, position);
    actions.lastIndex = start + opening.length;
    const action = start < 0 ? undefined : actions.exec(text);
    if (action === null) throw syntaxError('an action is not closed', locator, start);
    const before = text.slice(position, action ? start : undefined);
    const kept = trim ? before.trimStart() : before;
    nodes.push({
      kind: 'text',
      text: action?.[1] ? kept.trimEnd() : kept,
      offset: position + before.length - kept.length,
    });
    if (!action) break;
    position = actions.lastIndex;
    trim = action[3] !== undefined;
    if (action[2]?.trim()) act(action[2].trim(), start);
  }
  if (open.length > 0) throw syntaxError('an end is missing', locator, text.length - 1);
  return template;
}

function parsePipeline(source: string, locator: Locator, offset: number): Pipeline {
  const [declaration = '', names = '', operator] = /^(\$\w*(?:\s*,\s*\$\w*)?)\s*(:?=)/.exec(source) ?? [];
  const root: Pipeline = { variables: names.match(/\$\w*/g) ?? [], assigns: operator === '=', commands: [[]], source };
  const open = [root];
  for (const token of source.slice(declaration.length).match(TOKEN) ?? []) {
    const current = open.at(-1) ?? root;
    if (token === '|') current.commands.push([]);
    else if (token === '(') open.push({ variables: [], assigns: false, commands: [[]], source });
    else if (token.startsWith(')')) {
      open.pop();
      const group: Term = { kind: 'group', pipeline: current, fields: token.split('.').slice(1) };
      open.at(-1)?.commands.at(-1)?.push(group);
    } else current.commands.at(-1)?.push(parseTerm(token, locator, offset));
    if (open.length === 0 || open.length > MAX_NESTING) break;
  }
  if (open.length !== 1) throw syntaxError('parentheses do not match', locator, offset);
  return root;
}

function parseTerm(token: string, locator: Locator, offset: number): Term {
  if (/^["`']/.test(token)) return { kind: 'literal', value: new Scalar(unquote(token), undefined, locator, offset) };
  if (token === 'nil') return { kind: 'literal', value: new Scalar(null) };
  if (/^(?:[-+]?\d|true$|false$)/.test(token)) {
    return { kind: 'literal', value: new Scalar(plainValue(token), token, locator, offset) };
  }
  const [name = '', ...fields] = token.split('.');
  if (!/^[.$]/.test(token)) {
    const call: Term = { kind: 'function', name };
    const pipeline = { variables: [], assigns: false, commands: [[call]], source: name };
    return fields.length === 0 ? call : { kind: 'group', pipeline, fields };
  }
  return { kind: 'variable', name: name || '.', fields: fields.filter(Boolean) };
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

function unquote(token: string): string {
  const inner = token.slice(1, -1);
  return token.startsWith('`') ? inner : inner.replace(/\\(.)/gs, (_, letter: string) => ESCAPES[letter] ?? letter);
}

function syntaxError(reason: string, locator: Locator, offset: number): CannotRun {
  const place = locator(offset);
  return new CannotRun('invalid-file', `${place.file} is not a valid template: ${reason}. Correct it.`, place);
}
