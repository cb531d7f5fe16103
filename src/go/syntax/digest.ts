import { sha256 } from '../../host/cache.js';
import type { Syntax } from './syntax.js';

const WORDING = /^(?:fmt\.Errorf|errors\.(?:New|Wrap|Errorf))/;
const LOGGING = /^(?:[\w.]*[lL]og(?:ger|rus)?\.|fmt\.Print)/;

/** Stands for a piece of code, comments and layout aside. */
export function digestOf(syntax: Syntax): string {
  return digest(nodesIn(syntax, () => true).map(tokenOf));
}

/** The same, with the names of its variables and its log lines and the wording of its errors aside too. */
export function looseDigestOf(syntax: Syntax): string {
  const isLogLine = (node: Syntax): boolean => node.type === 'expression_statement' && LOGGING.test(node.text);
  const isWording = (node: Syntax): boolean => node.type === 'call_expression' && WORDING.test(node.text);
  const nodes = nodesIn(syntax, (node) => !isLogLine(node) && !isWording(node)).filter((node) => !isLogLine(node));
  const locals = [...new Set(nodes.flatMap(declaredBy).map(({ text }) => text))];
  const isLocal = (node: Syntax): boolean => node.type === 'identifier' && locals.includes(node.text);
  return digest(nodes.map((node) => (isLocal(node) ? `$${locals.indexOf(node.text)}` : tokenOf(node))));
}

function declaredBy(node: Syntax): Syntax[] {
  if (node.type === 'parameter_declaration') return node.all('name');
  return node.type === 'short_var_declaration' || node.type === 'range_clause' ? node.list('left') : [];
}

function nodesIn(syntax: Syntax, isEntered: (node: Syntax) => boolean, found: Syntax[] = []): Syntax[] {
  found.push(syntax);
  if (isEntered(syntax)) for (const child of syntax.children) nodesIn(child, isEntered, found);
  return found;
}

function tokenOf(node: Syntax): string {
  return node.children.length === 0 ? node.text : node.type;
}

function digest(tokens: readonly string[]): string {
  return sha256(tokens.join('\n')).slice(0, 16);
}
