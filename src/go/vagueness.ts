import { SMALL_STEP } from './budget.js';
import type { Evaluator } from './evaluator.js';
import { leavesOf, type Value } from './values.js';

/**
 * A traced value is worth having if constants, settings and inputs explain it. If it hangs on the state of the running
 * program, the trace is a story of plumbing that any release may retell, so the value is named where it is read
 * instead. The settings and keys met on the way are kept.
 */
export function clarified(
  evaluator: Evaluator,
  value: Value,
  unnamed: (via?: Value) => Value,
  isField: boolean,
): Value {
  const { graph } = evaluator;
  const fallback = (part: Value): Value => unnamed(settingsIn(evaluator, part));
  const isVague = (part: Value): boolean => [...partsOf(evaluator, part)].some(isUnexplained);
  const leaves = leavesOf(value);
  if (!leaves.some(isObject)) {
    const isToggled =
      isField &&
      leaves.length > 1 &&
      leaves.every((leaf) => leaf.kind === 'constant' && typeof leaf.value !== 'string');
    const isState =
      isToggled && ![...partsOf(evaluator, value)].some((part) => part.kind === 'source' || part.kind === 'input');
    return value === graph.never || isState || isVague(value) ? fallback(value) : value;
  }
  if (!isVague(value)) return value;
  const vague = leaves.filter((leaf) => !isObject(leaf) && isVague(leaf));
  const clear = leaves.filter((leaf) => !vague.includes(leaf));
  return graph.either('object', vague.length > 0 ? [...clear, fallback(value)] : clear);
}

/** The settings and keys that a value depends on, without the logic between them. */
export function settingsIn(evaluator: Evaluator, value: Value): Value | undefined {
  const kept = [...partsOf(evaluator, value)].filter(isWorthKeeping);
  return kept.length > 0 ? evaluator.graph.operation('among', ...kept) : undefined;
}

function isObject({ kind }: Value): boolean {
  return kind === 'struct' || kind === 'pointer' || kind === 'function' || kind === 'method';
}

function isUnexplained(value: Value): boolean {
  if (value.kind === 'input') return value.role === 'state';
  if (value.kind === 'operation') return /^(?:recursion|\.(?:Store|Add|Put|Insert|Swap))$/.test(value.name);
  return value.kind === 'source' && (value.source === 'lookup' || value.source === 'unresolved');
}

function isWorthKeeping(value: Value): boolean {
  if (value.kind === 'source') return !isUnexplained(value);
  if (value.kind !== 'operation' || (value.name !== 'get' && value.name !== 'has')) return false;
  const [collection, key] = value.args;
  return collection?.kind === 'input' && collection.role === 'object' && key?.kind === 'constant';
}

function partsOf({ memory, budget }: Evaluator, value: Value): Set<Value> {
  const parts = new Set([value]);
  for (const part of parts) {
    budget.spend(SMALL_STEP);
    if (part.kind === 'choice') parts.add(part.when).add(part.then).add(part.otherwise);
    else if (part.kind === 'operation') for (const arg of part.args) parts.add(arg);
    else if (part.kind === 'input' && part.via) parts.add(part.via);
    else if (part.kind === 'map') parts.add(memory.content(part, undefined));
    else if (part.kind === 'list') {
      if (part.base) parts.add(part.base);
      for (const { item, guard } of part.entries) parts.add(guard).add(item.key()).add(item.value());
    }
  }
  return parts;
}
