import { termAt, type Logic, type Term, type TermId } from '../decision/terms.js';

/** What the order of a decision's symbols is read from. */
interface Consulted<S> {
  symbolsAt(id: TermId): readonly S[];
  argsOf(id: TermId): readonly TermId[];
  isReadBefore(first: S, second: S): boolean;
}

/**
 * Strongest first: a condition comes before what it chooses between, and the outcome for an input that is present
 * comes before the fallback. An early return and a later assignment that overrides have the same shape as terms.
 */
export function precedence<S>(logic: Logic, roots: readonly TermId[], consulted: Consulted<S>): S[] {
  const orders: S[][] = [];
  const absences: S[][] = [];
  const orderOf = (id: TermId): S[] => orders[id] ?? [];
  const isFalse = (id: TermId): boolean => constantOf(termAt(logic, id)) === false;
  const testsAbsence = (id: TermId | undefined): boolean => {
    const { op, args } = termAt(logic, id);
    return op === 'isNil' || op === 'isEmpty' || (op === 'equal' && constantOf(termAt(logic, args[1])) === 0);
  };
  /** The inputs that must all be absent for a condition to hold. */
  const absentIn = (id: TermId): S[] => {
    const {
      op,
      args: [when = -1, then = -1, otherwise = -1],
    } = termAt(logic, id);
    if (op !== 'if') return testsAbsence(id) ? orderOf(id) : [];
    if (isFalse(otherwise)) return [when, then].flatMap((each) => absences[each] ?? []);
    if (!isFalse(then)) return [];
    return [...(termAt(logic, when).op === 'has' ? orderOf(when) : []), ...(absences[otherwise] ?? [])];
  };
  const partsOf = ({ op, args }: Term, id: TermId): S[][] => {
    const parts = consulted.argsOf(id).map(orderOf);
    if (op !== 'if') return parts;
    const [when = [], then = [], otherwise = []] = parts;
    // What both outcomes hang on was settled before this condition, if it was read before it.
    const settled = then.filter(
      (symbol) =>
        otherwise.includes(symbol) && when.length > 0 && when.every((each) => consulted.isReadBefore(symbol, each)),
    );
    // An input that wins whenever it is present is stronger than the rest of the condition.
    const winning = otherwise.filter((symbol) => absences[args[0] ?? -1]?.includes(symbol));
    return [settled, winning, when, ...(testsAbsence(args[0]) ? [otherwise, then] : [then, otherwise])];
  };
  // The variables of a loop are defined by later terms, so their symbols take several passes to spread.
  for (let isGrowing = true; isGrowing; isGrowing &&= logic.loops.length > 0) {
    isGrowing = false;
    for (const [id, term] of logic.terms.entries()) {
      const order = [...new Set([...consulted.symbolsAt(id), ...partsOf(term, id).flat()])];
      if (orders[id]?.length === order.length) continue;
      orders[id] = order;
      absences[id] = [...new Set(absentIn(id))];
      isGrowing = true;
    }
  }
  return [...new Set(roots.flatMap(orderOf))];
}

function constantOf(term: Term): unknown {
  return term.op === 'constant' ? term.value : undefined;
}
