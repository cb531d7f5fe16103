import { constructFromEvents, CORE_SCHEMA, mergeTag, YAMLException, type Schema } from 'js-yaml';
import { CannotRun } from '../core/cannot-run.js';
import type { Code } from '../core/codes.js';
import { parseAsKubernetesDoes, type Parsed } from './events.js';
import { buildNodes, childOf, type Path, type YamlNode } from './nodes.js';

export interface YamlDocument {
  readonly file: string;
  /** Aliases and merge keys are resolved. */
  readonly value: unknown;
  readonly root: YamlNode;
  /** The line on which the value at `path` is written, or failing that its nearest parent. Follows aliases. */
  lineOf(path: Path): number;
  /** A scalar as it was written, so that an unquoted `1.10` stays `1.10`. */
  textOf(path: Path): string | undefined;
}

export interface YamlOptions {
  /** The code under which a syntax error is reported. */
  code?: Code;
  schema?: Schema;
  /** Lets the last of two equal keys win, as most Kubernetes tools do. */
  allowDuplicateKeys?: boolean;
}

const MAX_EXPANDED_NODES = 5_000_000;
const DEFAULT_SCHEMA = CORE_SCHEMA.withTags(mergeTag);

/** Every document of a YAML or JSON text. Empty ones have the value null. */
export function parseYaml(text: string, file: string, options: YamlOptions = {}): YamlDocument[] {
  const { code = 'invalid-file', schema = DEFAULT_SCHEMA, allowDuplicateKeys = false } = options;
  return refusingBadSyntax(text, file, code, () => {
    const parsed = parseAsKubernetesDoes(text);
    const roots = boundedNodes(parsed, file);
    const values = constructFromEvents(parsed.events, { source: parsed.source, schema, json: allowDuplicateKeys });
    const lineAt = lineFinder(text);
    return roots.map((root, index) => ({
      file,
      value: values[index] ?? null,
      root,
      lineOf: (path) => lineAt(offsetOf(root, path)),
      textOf: (path) => scalarText(root, path),
    }));
  });
}

/** The syntax of every document, for a reader that gives scalars their meaning itself. */
export function parseNodes(text: string, file: string): YamlNode[] {
  return refusingBadSyntax(text, file, 'invalid-file', () => boundedNodes(parseAsKubernetesDoes(text), file));
}

function boundedNodes(parsed: Parsed, file: string): YamlNode[] {
  const roots = buildNodes(parsed);
  if (roots.reduce((sum, root) => sum + root.size, 0) > MAX_EXPANDED_NODES) {
    const message = `${file} expands to more than ${MAX_EXPANDED_NODES} values, or without end. Use fewer aliases.`;
    throw new CannotRun('limit-exceeded', message, { file });
  }
  return roots;
}

function refusingBadSyntax<T>(text: string, file: string, code: Code, parse: () => T): T {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // The parser's own complaint is then about a later line, and the cause cannot be seen.
    const unseen = text.search(/^[ -]*(?:[\w./-]+:)?\u00a0/m);
    if (unseen >= 0) {
      const message = `${file} is not valid YAML: it has a no-break space. Put a plain space in its place.`;
      throw new CannotRun(code, message, { file, line: lineFinder(text)(unseen) });
    }
    const line = error.mark && error.mark.line + 1;
    throw new CannotRun(code, `${file} is not valid YAML: ${error.reason}. Correct it.`, { file, line });
  }
}

function offsetOf(root: YamlNode, path: Path): number {
  let node = root;
  let offset = root.start;
  for (const step of path) {
    const child = childOf(node, step);
    if (!child) break;
    node = child.value;
    // A collection is pointed at by its key; a scalar by its own text, which an alias may have put elsewhere.
    const target = node.kind === 'alias' ? node.target : node;
    offset = target?.kind === 'scalar' && target.start >= 0 ? target.start : (child.key ?? node).start;
  }
  return offset;
}

function scalarText(root: YamlNode, path: Path): string | undefined {
  const node = path.reduce<YamlNode | undefined>((parent, step) => parent && childOf(parent, step)?.value, root);
  const target = node?.kind === 'alias' ? node.target : node;
  return target?.kind === 'scalar' ? target.text() : undefined;
}

/** Turns offsets into line numbers. */
export function lineFinder(text: string): (offset: number) => number {
  let starts: number[] | undefined;
  return (offset) => {
    starts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length)];
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  };
}
