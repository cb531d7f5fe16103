import type { Slice } from './analysis.js';

/** What the order of a slice's symbols is read from. */
interface Consulted<S> {
  symbolsAt(node: number): readonly S[];
  argsOf(node: number): readonly number[];
  isReadBefore(first: S, second: S): boolean;
}

/**
 * Strongest first: a condition comes before what it chooses between, and the outcome for an input that is present
 * comes before the fallback. An early return and a later assignment that overrides have the same shape in a slice.
 */
export function precedence<S>({ nodes }: Slice, roots: readonly number[], consulted: Consulted<S>): S[] {
  const orders: S[][] = [];
  const orderOf = (index: number | undefined): S[] => orders[index ?? -1] ?? [];
  const testsAbsence = (index: number | undefined): boolean => {
    const { op, args } = nodes[index ?? -1] ?? {};
    const against = nodes[args?.[1] ?? -1];
    return op === '==' && against?.op === 'constant' && !against.value;
  };
  const absences: S[][] = [];
  /** The inputs that must all be absent for a condition to hold. */
  const absentIn = (index: number): S[] => {
    const { op, args: [when = -1, then = -1, otherwise = -1] = [] } = nodes[index] ?? {};
    if (op !== 'if') return testsAbsence(index) ? orderOf(index) : [];
    if (nodes[otherwise]?.value === false) return [when, then].flatMap((each) => absences[each] ?? []);
    if (nodes[then]?.value !== false) return [];
    return [...(nodes[when]?.op === 'has' ? orderOf(when) : []), ...(absences[otherwise] ?? [])];
  };
  nodes.forEach(({ op, args }, index) => {
    let parts = consulted.argsOf(index).map(orderOf);
    if (op === 'if') {
      const [when = [], then = [], otherwise = []] = parts;
      // What both outcomes hang on was settled before this condition, if it was read before it.
      const settled = then.filter(
        (symbol) =>
          otherwise.includes(symbol) && when.length > 0 && when.every((each) => consulted.isReadBefore(symbol, each)),
      );
      // An input that wins whenever it is present is stronger than the rest of the condition.
      const winning = otherwise.filter((symbol) => absences[args[0] ?? -1]?.includes(symbol));
      parts = [settled, winning, when, ...(testsAbsence(args[0]) ? [otherwise, then] : [then, otherwise])];
    }
    const own = consulted.symbolsAt(index);
    orders.push([...new Set([...own, ...parts.flat()])]);
    absences.push([...new Set(absentIn(index))]);
  });
  return [...new Set(roots.flatMap(orderOf))];
}
