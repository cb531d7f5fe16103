// A generated program is a tree of nodes, each with `parts` that are Go text or other nodes.
import { EXPRESSIONS } from './expressions.js';

export function nodesOf(node) {
  return [node, ...node.parts.flatMap((part) => (typeof part === 'string' ? [] : nodesOf(part)))];
}

function textOf(node, edited) {
  const text = node.parts.map((part) => (typeof part === 'string' ? part : textOf(part, edited))).join('');
  return node.edit ? edited(text, textOf(node.edit, edited)) : text;
}

/** Go refuses a label that nothing jumps to. */
function tidy(text) {
  const isJumpedTo = (label) => new RegExp(`(break|continue) ${label}\\b`).test(text);
  return text.replace(/(label_\d+):\n/g, (line, label) => (isJumpedTo(label) ? line : ''));
}

export function sourceOf(tree, isEdited = false) {
  return tidy(textOf(tree, (before, after) => (isEdited ? after : before)));
}

/** For a person to read, with the edit as `«before¦after»`. */
export function listing(tree, showsEdit) {
  const lines = tidy(textOf(tree, (before, after) => (showsEdit ? `«${before}¦${after}»` : before))).split('\n');
  let depth = 0;
  return lines
    .filter((line) => line !== '' && !/^[_, ]+ = /.test(line))
    .map((line) => {
      const indent = '\t'.repeat(Math.max(0, depth - Number(/^(}|case |default:)/.test(line))));
      depth += line.split('{').length - line.split('}').length;
      return indent + line;
    })
    .join('\n');
}

export function replaced(node, old, fresh) {
  if (node === old) return fresh;
  return { ...node, parts: node.parts.map((part) => (typeof part === 'string' ? part : replaced(part, old, fresh))) };
}

/** The programs that one step makes of a tree and that still compile, shortest first. */
export function simplerThan(tree) {
  const size = (each) => sourceOf(each).length + sourceOf(each, true).length;
  const trees = nodesOf(tree).flatMap((node) => standInsFor(node).map((fresh) => replaced(tree, node, fresh)));
  return trees
    .filter(declaresItsNames)
    .map((each) => ({ each, size: size(each) }))
    .filter((candidate) => candidate.size < size(tree))
    .sort((a, b) => a.size - b.size)
    .map(({ each }) => each);
}

const STATEMENTS = ['statement', 'update', 'jump'];

function standInsFor(node) {
  const { kind, scope } = node;
  const inner = nodesOf(node).slice(1);
  const bare = (text) => ({ kind, scope, parts: [text] });
  if (kind in EXPRESSIONS) {
    const simplest = { string: ['"a"'], int: ['1'], bool: ['true', 'false'] }[kind] ?? [];
    return [...simplest.map(bare), ...inner.filter((each) => each.kind === kind)];
  }
  if (kind === 'helper' || kind === 'summary') return [bare('')];
  if (!STATEMENTS.includes(kind)) return [];
  const mayMove = (each) =>
    (each.scope.result === scope.result || !/return/.test(sourceOf(each))) &&
    (scope.isInLoop || !/break|continue/.test(sourceOf(each)));
  return [
    bare(''),
    ...inner.filter((each) => (STATEMENTS.includes(each.kind) || each.kind === 'block') && mayMove(each)),
  ];
}

function declaresItsNames(tree) {
  const nodes = nodesOf(tree).flatMap((node) => [node, ...(node.edit ? nodesOf(node.edit) : [])]);
  const declared = new Set(nodes.flatMap(({ declares = [] }) => declares.map(({ name }) => name)));
  const used = (sourceOf(tree) + '\n' + sourceOf(tree, true)).match(/\b[a-z]+_\d+\b/g) ?? [];
  return used.every((name) => declared.has(name));
}
