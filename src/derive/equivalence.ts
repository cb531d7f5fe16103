import { ALWAYS, Formulas, NEVER, TooComplex, type Formula } from '../decision/bdd.js';
import { isExported } from '../go/index.js';
import { IN_ANY_ORDER, type Slice, type SliceNode } from './analysis.js';

/** The things that a node can be, each under its condition. */
type Cases = Map<number, Formula>;

const MOST_COMBINATIONS = 48;
const STRING_MAP = /\.(?:annotations|labels)#/;
const UNORDERED = new Set(['==', 'struct', 'among', 'sum', '*', '&', '|']);

/** Whether two slices give the same outputs for every input. Where that is too hard to tell, they count as different. */
export function areEquivalent(older: Slice, newer: Slice): boolean {
  const [before, after] = [withoutRenames(older, newer), withoutRenames(newer, older)];
  const terms = new Terms();
  if (literalForm(before, terms) === literalForm(after, terms)) return true;
  const forms = new CanonicalForms(terms);
  try {
    return forms.of(before) === forms.of(after);
  } catch (error) {
    if (error instanceof TooComplex || error instanceof RangeError) return false;
    throw error;
  }
}

/** An unexported field can be renamed at will, so its name counts only if the other slice has it too. */
function withoutRenames(slice: Slice, other: Slice): Slice {
  const namesIn = ({ op, value }: SliceNode): string[] =>
    op === 'field' || op === 'write' ? String(value).split('.') : [];
  const kept = new Set(other.nodes.flatMap(namesIn));
  const nodes = slice.nodes.map((node) => {
    const names = namesIn(node).map((name) => (kept.has(name) || isExported(name) ? name : '_'));
    return names.length > 0 ? { ...node, value: names.join('.') } : node;
  });
  return { ...slice, nodes };
}

/** Numbers terms, so that equal terms have equal numbers. */
class Terms {
  readonly list: SliceNode[] = [];
  private readonly numbers = new Map<string, number>();

  number(op: string, args: number[] = [], value?: SliceNode['value']): number {
    const ordered = UNORDERED.has(op) || value === IN_ANY_ORDER ? args.toSorted((a, b) => a - b) : args;
    const key = JSON.stringify([op, ordered, value]);
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = this.list.push({ op, args: ordered, value }) - 1));
    return number;
  }
}

function literalForm({ nodes, outputs, fails }: Slice, terms: Terms): string {
  const numbers: number[] = [];
  for (const { op, args, value } of nodes)
    numbers.push(
      terms.number(
        op,
        args.map((arg) => numbers[arg] ?? -1),
        value,
      ),
    );
  return [...outputs, fails ?? -1].map((index) => numbers[index]).join();
}

/** Writes each output as its cases, with conditions as decision diagrams: how the code was arranged drops out. */
class CanonicalForms {
  private readonly formulas = new Formulas();
  private readonly truths = new Map<number, Formula>();
  /** For each term, when it equals one of the constants met so far. It can equal only one. */
  private readonly taken = new Map<number, Formula>();
  private readonly true: number;
  private readonly false: number;

  constructor(private readonly terms: Terms) {
    this.true = terms.number('constant', [], true);
    this.false = terms.number('constant', [], false);
  }

  of({ nodes, outputs, fails }: Slice): string {
    const known = new Map<number, Cases>();
    const cases = (index: number): Cases => {
      const found = known.get(index) ?? this.cases(nodes[index] ?? { op: 'absent', args: [] }, cases);
      known.set(index, found);
      return found;
    };
    const failing = fails === undefined ? NEVER : this.truth(cases(fails));
    const forms = outputs.map((index) => ({
      op: nodes[index]?.op,
      form: this.whole(this.unlessFailing(this.withAbsentKeys(cases(index)), failing)),
    }));
    const written = forms.filter(({ op }) => op === 'write').map(({ form }) => form);
    return JSON.stringify([
      failing,
      forms.filter(({ op }) => op !== 'write').map(({ form }) => form),
      written.sort((a, b) => a - b),
    ]);
  }

  /** Answering with a key's value is answering with nothing where the key is absent. */
  private withAbsentKeys(cases: Cases): Cases {
    const { formulas, terms } = this;
    const split = [...cases].flatMap(([term, when]): [number, Formula][] => {
      const read = terms.list[term];
      if (read?.op !== 'get' || !STRING_MAP.test(String(terms.list[read.args[0] ?? -1]?.value))) return [[term, when]];
      const present = this.truthOf(terms.number('has', read.args));
      return [
        [term, formulas.and(when, present)],
        [terms.number('constant', [], ''), formulas.and(when, formulas.not(present))],
      ];
    });
    return merged(split, formulas);
  }

  /** What goes with an error is a filler, if it is a constant or came with an error from a library. */
  private unlessFailing(cases: Cases, failing: Formula): Cases {
    const { formulas, terms } = this;
    const accompanied = new Set(terms.list.flatMap(({ op, args }) => (op === 'result' ? args.slice(0, 1) : [])));
    const isFiller = (term: number): boolean =>
      terms.list[term]?.op === 'constant' || terms.list[term]?.op === 'struct' || accompanied.has(term);
    return merged(
      [...cases].map(([term, when]) => [term, isFiller(term) ? formulas.and(when, formulas.not(failing)) : when]),
      formulas,
    );
  }

  private cases({ op, args, value }: SliceNode, of: (index: number) => Cases): Cases {
    const { formulas, terms } = this;
    if (op === 'if') {
      const [condition = -1, then = -1, otherwise = -1] = args;
      const when = this.truth(of(condition));
      const under = (index: number, guard: Formula): [number, Formula][] =>
        guard === NEVER ? [] : [...of(index)].map(([term, formula]) => [term, formulas.and(guard, formula)]);
      return merged([...under(then, when), ...under(otherwise, formulas.not(when))], formulas);
    }
    const operands = args.map(of);
    const isSmall = operands.reduce((product, each) => product * each.size, 1) <= MOST_COMBINATIONS;
    const combinations = (
      isSmall ? operands : operands.map((each): Cases => new Map([[this.whole(each), ALWAYS]]))
    ).reduce<[number[], Formula][]>(
      (partial, operand) =>
        partial
          .flatMap(([chosen, when]) =>
            [...operand].map(([term, formula]): [number[], Formula] => [
              [...chosen, term],
              formulas.and(when, formula),
            ]),
          )
          .filter(([, when]) => when !== NEVER),
      [[[], ALWAYS]],
    );
    return merged(
      combinations.map(([chosen, when]) => [
        terms.number(op, op === 'list' ? chosen.filter((term) => terms.list[term]?.op !== 'absent') : chosen, value),
        when,
      ]),
      formulas,
    );
  }

  /** One term for all the cases together. */
  private whole(cases: Cases): number {
    const { terms } = this;
    const isBoolean = [...cases.keys()].some(
      (term) => term === this.true || term === this.false || /^(?:==|has|<)$/.test(terms.list[term]?.op ?? ''),
    );
    if (isBoolean) return terms.number('truth', [], this.truth(cases));
    const sorted = [...cases].sort(([a], [b]) => a - b);
    const [only] = sorted;
    // A lone term may be a Boolean that the other slice spells out as true and false.
    if (only && sorted.length === 1 && only[1] === ALWAYS) return terms.number('truth', [], this.truthOf(only[0]));
    return terms.number('cases', sorted.flat());
  }

  private truth(cases: Cases): Formula {
    const { formulas } = this;
    return [...cases].reduce((some, [term, when]) => formulas.or(some, formulas.and(when, this.truthOf(term))), NEVER);
  }

  private truthOf(term: number): Formula {
    if (term === this.true || term === this.false) return term === this.true ? ALWAYS : NEVER;
    const truth = this.truths.get(term) ?? this.newTruth(term);
    this.truths.set(term, truth);
    return truth;
  }

  private newTruth(term: number): Formula {
    const { formulas, terms } = this;
    const { op, args = [] } = terms.list[term] ?? {};
    const subjects = args.filter((arg) => terms.list[arg]?.op !== 'constant');
    const [subject] = subjects;
    if (op === '==' && subject === undefined) return args[0] === args[1] ? ALWAYS : NEVER;
    const variable = formulas.newVariable();
    if (op === 'has') return formulas.and(variable, formulas.not(this.isEmpty(args[0] ?? -1)));
    const againstNil = args.some((arg) => terms.list[arg]?.value === null);
    if (op !== '==' || subject === undefined || subjects.length > 1 || againstNil) return variable;
    const taken = this.taken.get(subject) ?? NEVER;
    this.taken.set(subject, formulas.or(taken, variable));
    const equals = formulas.and(variable, formulas.not(taken));
    const read = terms.list[subject];
    const isEmptiness = args.some((arg) => terms.list[arg]?.value === '');
    if (read?.op === 'input' && isEmptiness) return formulas.or(equals, this.isNil(subject));
    if (read?.op !== 'get') return equals;
    // A key that is absent reads as the zero value.
    const present = this.truthOf(terms.number('has', read.args));
    const isZero = args.some((arg) => arg !== subject && !terms.list[arg]?.value);
    return isZero ? formulas.or(formulas.not(present), equals) : formulas.and(present, equals);
  }

  /** By its length, which is also 0 where it is nil. */
  private isEmpty(map: number): Formula {
    return this.formulas.or(this.isNil(map), this.equals(map, ''));
  }

  private isNil(term: number): Formula {
    return this.equals(term, null);
  }

  private equals(term: number, value: '' | null): Formula {
    return this.truthOf(this.terms.number('==', [term, this.terms.number('constant', [], value)]));
  }
}

function merged(entries: readonly (readonly [number, Formula])[], formulas: Formulas): Cases {
  const cases: Cases = new Map();
  for (const [term, when] of entries) if (when !== NEVER) cases.set(term, formulas.or(cases.get(term) ?? NEVER, when));
  return cases;
}
