// A Go type that users never see can be renamed at will, though its name stands in the ids of its fields.
import { posix } from 'node:path';
import { groupBy } from '../core/values.js';
import { isField, isUnknownFor, termAt, type Logic, type Term } from '../decision/terms.js';
import type { SourceFiles } from '../source/files.js';
import type { Analysis } from './analysis.js';
import type { InputSymbol } from './types.js';

/** The new name of each type, by its old one. */
export type Renames = ReadonlyMap<string, string>;

interface Side {
  logic: Logic;
  source: SourceFiles;
}

/** One type stands for another if it has the fields that were read, and is declared as the other ceases to be. */
export function renamedTypes(before: Side, after: Side): Renames {
  const [older, newer] = [hiddenTypes(before.logic), hiddenTypes(after.logic)];
  const gone = [...older].filter(([name]) => !newer.has(name));
  const come = new Map([...newer].filter(([name]) => !older.has(name)));
  const renames = new Map<string, string>();
  for (const [from, fields] of gone) {
    const shared = (theirs: readonly string[]): number => theirs.filter((field) => fields.includes(field)).length;
    const [to] =
      [...come]
        .filter(([, theirs]) => shared(theirs) > 0)
        .sort(([, a], [, b]) => shared(b) - shared(a))
        .find(([name]) => isOnlyIn(before, after, from) && isOnlyIn(after, before, name)) ?? [];
    if (to !== undefined && come.delete(to)) renames.set(from, to);
  }
  return renames;
}

/** An analysis with the names of a later one. An input that the later one lacks keeps the id that ledgers know. */
export function withRenames(analysis: Analysis, renames: Renames, later: Analysis): Analysis {
  const { decision, logic, otherOrders } = analysis;
  const renamedTerm = (term: Term): Term => {
    if (term.op !== 'input' || !isField(term.input)) return term;
    return { ...term, input: { ...term.input, root: renames.get(term.input.root) ?? term.input.root } };
  };
  const renamedLogic = (each: Logic): Logic => ({ ...each, terms: each.terms.map(renamedTerm) });
  const symbols = decision.symbols.map((symbol) => {
    const renamed = renamedSymbol(symbol, renames);
    return later.decision.symbols.some(({ id }) => id === renamed.id) ? renamed : symbol;
  });
  return {
    ...analysis,
    decision: { ...decision, symbols },
    logic: renamedLogic(logic),
    otherOrders: otherOrders.map(renamedLogic),
  };
}

export function renamedSymbol(symbol: InputSymbol, renames: Renames): InputSymbol {
  const renamed = (path: string): string => path.replace(/^[^.]+/, (root) => renames.get(root) ?? root);
  const { id, kind, name, object } = symbol;
  if (kind === 'field') return { ...symbol, id: `field:${renamed(name)}`, name: renamed(name) };
  if (object === undefined) return symbol;
  return { ...symbol, id: id.replace(`@${object}`, () => `@${renamed(object)}`), object: renamed(object) };
}

/** The fields that are read of each type, but for the kinds of Kubernetes objects, whose names users write. */
function hiddenTypes(logic: Logic): Map<string, string[]> {
  const inputs = logic.terms.flatMap((term) => {
    if (term.op !== 'input' || !isField(term.input)) return [];
    const isDecoded = term.args.some((arg) => isUnknownFor(termAt(logic, arg), 'decoded'));
    return term.input.kind !== 'object' || isDecoded ? [term.input] : [];
  });
  const byType = groupBy(inputs, ({ root }) => root);
  return new Map([...byType].map(([root, all]) => [root, all.map(({ path }) => path.join('.'))]));
}

/** Whether some package declares a type on one side and not on the other. */
function isOnlyIn(side: Side, other: Side, type: string): boolean {
  const theirs = packagesDeclaring(other.source, type);
  return packagesDeclaring(side.source, type).some((directory) => !theirs.includes(directory));
}

function packagesDeclaring(source: SourceFiles, type: string): string[] {
  if (!/^[\p{L}\d_]+$/u.test(type)) return [];
  const declaration = new RegExp(`(?:\\btype\\s+${type}[\\s[]|^\\t${type}(?:\\[.*\\])?\\s+struct\\b)`, 'm');
  const declares = (text: Buffer): boolean => text.includes(type) && declaration.test(text.toString());
  return source.paths
    .filter((path) => path.endsWith('.go') && !path.startsWith('vendor/') && declares(source.read(path)))
    .map((path) => posix.dirname(path));
}
