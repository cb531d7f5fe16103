import { unique } from '../core/values.js';
import { TooComplex } from './bdd.js';
import { CanonicalForms, LiteralForms, type Forms } from './canonical.js';
import { nestOf, termAt, type Logic, type Term, type TermId } from './terms.js';

/** Whether two decisions give the same outputs for every input. Where that is too hard to tell, they count as different. */
export function areEquivalent(older: Logic, newer: Logic): boolean {
  if (String(older.pairings) !== String(newer.pairings)) return false;
  const sides = [withFieldsOf(newer, older), newer];
  try {
    return agree(sides, () => new LiteralForms()) || agree(sides, () => new CanonicalForms());
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return false;
    throw error;
  }
}

/**
 * Optimistic value numbering. The variables of loops are first taken to be all alike, and are then told apart by their
 * definitions until no class splits. What stays in one class is equal in every round, by induction.
 */
function agree(logics: readonly Logic[], create: () => LiteralForms): boolean {
  let sides = logics.map(firstClasses);
  for (;;) {
    const numbering = create();
    const read = sides.map((side) => ({ side, forms: numbering.reading(side.logic, (id) => headOf(side, id)) }));
    const names = new Map<string, number>();
    const classOf = (...signature: unknown[]): number => {
      const key = signature.join(' ');
      if (!names.has(key)) names.set(key, names.size);
      return names.get(key) ?? -1;
    };
    const refined = read.map(({ side, forms }) => refine(side, forms, classOf));
    if (countOf(refined) === countOf(sides))
      return new Set(read.map(({ side, forms }) => outputForms(side.logic, forms))).size === 1;
    sides = refined;
  }
}

/** A decision, with a class for each of its loops and of their slots. */
interface Side {
  logic: Logic;
  loops: { round: number | string; slots: (number | string)[] }[];
}

/** Loops start in one class only if neither can see the other: a variable means something else outside its loop. */
function firstClasses(logic: Logic): Side {
  const ranks = ranksOf(logic);
  const loops = logic.loops.map(({ slots }, loop) => {
    const round = nestOf(logic, loop)
      .map((each) => ranks[each])
      .join('.');
    return { round, slots: slots.map(() => `slot of ${round}`) };
  });
  return { logic, loops };
}

function refine({ logic, loops }: Side, forms: Forms, classOf: (...signature: unknown[]) => number): Side {
  const refined = logic.loops.map(({ parent, exit, slots }, index) => {
    const own = loops[index];
    return {
      round: classOf('round', own?.round, loops[parent ?? -1]?.round, forms.of(exit)),
      slots: slots.map(({ initial, next }, slot) =>
        classOf('slot', own?.slots[slot], own?.round, forms.of(initial), forms.of(next)),
      ),
    };
  });
  return { logic, loops: refined };
}

function countOf(sides: readonly Side[]): number {
  return new Set(sides.flatMap(({ loops }) => loops.flatMap(({ round, slots }) => [round, ...slots]))).size;
}

/** A loop ranks above each loop beside it whose variables it uses, itself or in the loops inside it. */
function ranksOf(logic: Logic): number[] {
  const used: number[][] = [];
  for (const term of logic.terms)
    used.push('loop' in term ? [term.loop] : unique(term.args.flatMap((arg) => used[arg] ?? [])));
  const chainOf = (loop: number): number[] => nestOf(logic, loop).reverse();
  const below = logic.loops.map(() => new Set<number>());
  logic.loops.forEach(({ exit, slots }, loop) => {
    const own = chainOf(loop);
    const parts = [exit, ...slots.flatMap(({ initial, next }) => [initial, next])];
    for (const other of unique(parts.flatMap((id) => used[id] ?? [])).map(chainOf)) {
      const fork = own.findIndex((each, depth) => each !== other[depth]);
      const beside = other[fork];
      if (beside !== undefined) below[own[fork] ?? -1]?.add(beside);
    }
  });
  const ranks: number[] = [];
  const rankOf = (loop: number): number =>
    (ranks[loop] ??= Math.max(0, ...[...(below[loop] ?? [])].map((each) => rankOf(each) + 1)));
  return logic.loops.map((_, loop) => rankOf(loop));
}

/** A term without what is no part of the logic. A default is a fact of its symbol, and is compared there. */
function headOf({ logic, loops }: Side, id: TermId): Term {
  const term = termAt(logic, id);
  if (term.op === 'round' || term.op === 'carried') {
    const loop = loops[term.loop];
    return {
      op: 'call',
      name: `variable ${(term.op === 'round' ? loop?.round : loop?.slots[term.slot]) ?? ''}`,
      args: [],
    };
  }
  if (term.op === 'unknown') return { op: 'unknown', cause: term.cause, name: term.name, args: term.args };
  if (term.op !== 'input') return term;
  const { kind, root, ordinal, path, detail } = term.input;
  const name = kind === 'envelope' && path.length === 0 ? '' : root;
  return {
    op: 'input',
    input: { kind, root: name, ordinal, path, detail, type: 'any', optionalAt: [] },
    args: term.args,
  };
}

function outputForms({ effects }: Logic, forms: Forms): string {
  const outcome = forms.ofOutcome();
  return JSON.stringify([outcome, unique(effects.map(({ target, value }) => `${target} ${forms.of(value)}`)).sort()]);
}

/** An unexported field can be renamed at will. Those that only one side has are matched in the order of their use. */
function withFieldsOf(other: Logic, logic: Logic): Logic {
  const [own, theirs] = [unexportedFields(logic), unexportedFields(other)];
  const [gone, come] = [own.filter((name) => !theirs.includes(name)), theirs.filter((name) => !own.includes(name))];
  const renamed = (name: string): string => come[gone.indexOf(name)] ?? name;
  const terms = logic.terms.map((term) => {
    if (term.op === 'struct') return { ...term, names: term.names.map(renamed) };
    return term.op === 'field' ? { ...term, name: renamed(term.name) } : term;
  });
  const effects = logic.effects.map(({ target, value }) => ({
    target: target.replace(/(?<=^given\b.*\.)[^.]+/g, renamed),
    value,
  }));
  return { ...logic, terms, effects };
}

function unexportedFields({ terms, effects }: Logic): string[] {
  const names = [
    ...terms.flatMap((term) => (term.op === 'struct' ? term.names : term.op === 'field' ? [term.name] : [])),
    ...effects.flatMap(({ target }) => (target.startsWith('given.') ? target.split('.').slice(1) : [])),
  ];
  return unique(names).filter((name) => !/^\p{Lu}/u.test(name));
}
