// Comparisons, with the many spellings of "is empty" and "was not found" brought to one.
import type { Graph } from './graph.js';
import { argsOf, isOp, leavesOf, type Value } from './values.js';

export interface Measures {
  graph: Graph;
  collections: { isEmpty(value: Value): Value };
}

export function equal({ graph, collections }: Measures, left: Value, right: Value): Value {
  const notFound = numberOf(right) === -1 ? foundNothing(graph, left) : undefined;
  if (notFound) return notFound;
  const measured = numberOf(right) === 0 ? measuredBy(left) : numberOf(left) === 0 ? measuredBy(right) : undefined;
  return measured ? collections.isEmpty(measured) : graph.equal(left, right);
}

export function less({ graph, collections }: Measures, left: Value, right: Value): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a !== undefined && b !== undefined) return graph.constant(a < b);
  const notFound = b === 0 ? foundNothing(graph, left) : a === -1 ? foundNothing(graph, right) : undefined;
  if (notFound) return b === 0 ? notFound : graph.not(notFound);
  const [leftMeasured, rightMeasured] = [measuredBy(left), measuredBy(right)];
  if (a === 0 && rightMeasured) return graph.not(collections.isEmpty(rightMeasured));
  if (b === 1 && leftMeasured) return collections.isEmpty(leftMeasured);
  // A length is whole, so `n < 3` and `!(2 < n)` are one test.
  if (b !== undefined && leftMeasured) return graph.not(graph.operation('less', graph.constant(b - 1), left));
  return graph.operation('less', left, right);
}

/** If a value is the outcome of a search, an index or else -1, whether it is -1. */
function foundNothing(graph: Graph, value: Value): Value | undefined {
  const isIndex = (leaf: Value): boolean =>
    leaf.kind === 'operation' ? isOp(leaf, 'key', 'identity') : (numberOf(leaf) ?? -2) >= -1;
  const isMiss = (leaf: Value): boolean => numberOf(leaf) === -1;
  const leaves = leavesOf(value);
  return leaves.some(isMiss) && leaves.every(isIndex)
    ? graph.map(value, (leaf) => graph.constant(isMiss(leaf)))
    : undefined;
}

function measuredBy(value: Value): Value | undefined {
  return argsOf(value, 'length')[0];
}

export function numberOf(value: Value): number | undefined {
  return value.kind === 'constant' && typeof value.value === 'number' ? value.value : undefined;
}
