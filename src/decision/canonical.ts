import { ALWAYS, Formulas, NEVER, type Formula } from './bdd.js';
import { TermList } from './term-list.js';
import { keyMapOf, termAt, type Literal, type Logic, type Term, type TermId } from './terms.js';

/** The things that a term can be, each under its condition. */
type Cases = Map<TermId, Formula>;

/** A number for each thing that a term can mean. Terms of any two decisions that get one number are equal. */
export interface Forms {
  of(id: TermId): number;
  /** For the results, and for whether it fails. */
  ofOutcome(): number[];
}

const MOST_COMBINATIONS = 48;
const COMMUTES = new Set<Term['op']>(['equal', 'add', 'multiply', 'bitAnd', 'bitOr', 'bitXor']);
const TESTS = new Set<Term['op']>(['equal', 'less', 'isNil', 'isEmpty', 'has', 'more']);
const NEVER_NIL = new Set<Term['op']>(['address', 'error']);

/** Gives equal numbers to terms that are written alike, the order of operands aside where it does not count. */
export class LiteralForms {
  protected readonly list = new TermList();

  /** `headOf` gives a term without what does not count in it. */
  reading(logic: Logic, headOf: (id: TermId) => Term): Forms {
    const numbers: TermId[] = [];
    logic.terms.forEach(({ args }, id) =>
      numbers.push(
        this.number(
          headOf(id),
          args.map((arg) => numbers[arg] ?? -1),
        ),
      ),
    );
    const of = (id: TermId): number => numbers[id] ?? -1;
    return { of, ofOutcome: () => [...logic.results, logic.fails ?? -1].map(of) };
  }

  protected number(head: Term, args: TermId[]): TermId {
    const { list } = this;
    if (head.op === 'struct') {
      const names = head.names.toSorted();
      return list.add({ ...head, names, args: names.map((name) => args[head.names.indexOf(name)] ?? -1) });
    }
    // Whether a struct is handed over by value or by pointer is a matter of style.
    if (head.op === 'address' && this.at(args[0]).op === 'struct') return args[0] ?? -1;
    const parts = head.op === 'list' || head.op === 'map' ? args.filter((arg) => this.at(arg).op !== 'skip') : args;
    if (head.op === 'map') return list.add({ ...head, args: this.inKeyOrder(parts) });
    const isUnordered = head.op === 'unknown' ? head.cause === 'among' : COMMUTES.has(head.op);
    return list.add({ ...head, args: isUnordered ? parts.toSorted((a, b) => a - b) : parts });
  }

  protected at(id: TermId | undefined): Term {
    return termAt(this.list, id);
  }

  /** The order of a map's parts counts only where two of them can have one key. */
  private inKeyOrder(parts: readonly TermId[]): TermId[] {
    const keyOf = (part: TermId): TermId => this.at(part).args[0] ?? -1;
    const isKnown = (part: TermId): boolean =>
      ['put', 'delete'].includes(this.at(part).op) && this.at(keyOf(part)).op === 'constant';
    const start = parts.findLastIndex((part) => !isKnown(part)) + 1;
    return [...parts.slice(0, start), ...parts.slice(start).sort((a, b) => keyOf(a) - keyOf(b))];
  }
}

/** Writes each term as its cases, with conditions as decision diagrams: how the code was arranged drops out. */
export class CanonicalForms extends LiteralForms {
  private readonly formulas = new Formulas();
  private readonly truths = new Map<TermId, Formula>();
  /** For each term, when it equals one of the constants of a type that were met so far. It can equal only one. */
  private readonly taken = new Map<string, Formula>();

  override reading(logic: Logic, headOf: (id: TermId) => Term): Forms {
    const known = new Map<TermId, Cases>();
    const cases = (id: TermId): Cases => {
      const found = known.get(id) ?? this.cases(headOf(id), cases);
      known.set(id, found);
      return found;
    };
    const ofOutcome = (): number[] => {
      const failing = logic.fails === undefined ? NEVER : this.truth(cases(logic.fails));
      return [
        ...logic.results.map((id) => this.whole(this.unlessFailing(this.withAbsentKeys(cases(id)), failing))),
        failing,
      ];
    };
    return { of: (id) => this.whole(cases(id)), ofOutcome };
  }

  /** Answering with a key's value is answering with nothing where the key is absent. */
  private withAbsentKeys(cases: Cases): Cases {
    const { formulas } = this;
    const split = [...cases].flatMap(([term, when]): [TermId, Formula][] => {
      const read = this.at(term);
      const map = read.op === 'get' ? this.at(read.args[0]) : undefined;
      if (map?.op !== 'input' || !keyMapOf(map.input)) return [[term, when]];
      const present = this.test('has', read.args);
      return [
        [term, formulas.and(when, present)],
        [this.constant(''), formulas.and(when, formulas.not(present))],
      ];
    });
    return this.merged(split);
  }

  /** What goes with an error is a filler, if it is a constant or came with an error from a library. */
  private unlessFailing(cases: Cases, failing: Formula): Cases {
    const { formulas } = this;
    const accompanied = new Set(this.list.terms.flatMap(({ op, args }) => (op === 'result' ? args.slice(0, 1) : [])));
    const isFiller = (term: TermId): boolean =>
      ['constant', 'struct'].includes(this.at(term).op) || accompanied.has(term);
    return this.merged(
      [...cases].map(([term, when]) => [term, isFiller(term) ? formulas.and(when, formulas.not(failing)) : when]),
    );
  }

  private cases(head: Term, of: (id: TermId) => Cases): Cases {
    const { formulas } = this;
    if (head.op === 'if') {
      const [condition = -1, then = -1, otherwise = -1] = head.args;
      const when = this.truth(of(condition));
      const under = (id: TermId, guard: Formula): [TermId, Formula][] =>
        guard === NEVER ? [] : [...of(id)].map(([term, formula]) => [term, formulas.and(guard, formula)]);
      return this.merged([...under(then, when), ...under(otherwise, formulas.not(when))]);
    }
    const operands = head.args.map(of);
    const isSmall = operands.reduce((product, each) => product * each.size, 1) <= MOST_COMBINATIONS;
    const combinations = (
      isSmall ? operands : operands.map((each): Cases => new Map([[this.whole(each), ALWAYS]]))
    ).reduce<[TermId[], Formula][]>(
      (partial, operand) =>
        partial
          .flatMap(([chosen, when]) =>
            [...operand].map(([term, formula]): [TermId[], Formula] => [
              [...chosen, term],
              formulas.and(when, formula),
            ]),
          )
          .filter(([, when]) => when !== NEVER),
      [[[], ALWAYS]],
    );
    return this.merged(combinations.map(([chosen, when]) => [this.number(head, chosen), when]));
  }

  /** One term for all the cases together. */
  private whole(cases: Cases): TermId {
    const isBoolean = [...cases.keys()].some(
      (id) => typeof this.literalAt(id) === 'boolean' || TESTS.has(this.at(id).op),
    );
    const sorted = [...cases].sort(([a], [b]) => a - b);
    // A lone term may be a Boolean that the other decision spells out as true and false.
    const isLone = sorted.length === 1 && sorted[0]?.[1] === ALWAYS;
    const name = isBoolean || isLone ? `truth ${this.truth(cases)}` : `cases ${sorted.join(' ')}`;
    return this.list.add({ op: 'call', name, args: [] });
  }

  private truth(cases: Cases): Formula {
    const { formulas } = this;
    return [...cases].reduce((some, [term, when]) => formulas.or(some, formulas.and(when, this.truthOf(term))), NEVER);
  }

  private truthOf(id: TermId): Formula {
    const truth = this.truths.get(id) ?? this.newTruth(id);
    this.truths.set(id, truth);
    return truth;
  }

  private newTruth(id: TermId): Formula {
    const { formulas } = this;
    const { op, args } = this.at(id);
    const [first = -1, second = -1] = args;
    const value = this.literalAt(id);
    if (typeof value === 'boolean') return value ? ALWAYS : NEVER;
    if (op === 'has') return formulas.and(formulas.newVariable(), formulas.not(this.test('isEmpty', [first])));
    if (op === 'more' && this.literalAt(second) === 0) return formulas.not(this.test('isEmpty', [first]));
    if (op === 'isEmpty') return this.equals(first, '');
    if (op === 'isNil') {
      const known = this.literalAt(first);
      return known !== undefined
        ? known
          ? NEVER
          : ALWAYS
        : NEVER_NIL.has(this.at(first).op)
          ? NEVER
          : formulas.newVariable();
    }
    if (op !== 'equal') return formulas.newVariable();
    const [subject, against] = this.literalAt(first) === undefined ? [first, second] : [second, first];
    const literal = this.literalAt(against);
    if (literal === undefined) return formulas.newVariable();
    return literal === null || literal === ''
      ? this.test(literal === null ? 'isNil' : 'isEmpty', [subject])
      : this.equals(subject, literal);
  }

  /** Asked once for each subject and literal. */
  private equals(subject: TermId, literal: NonNullable<Literal>): Formula {
    const { formulas } = this;
    const known = this.literalAt(subject);
    if (known !== undefined) return known === literal || (!known && !literal) ? ALWAYS : NEVER;
    const [key, variable] = [`${subject} ${typeof literal}`, formulas.newVariable()];
    const taken = this.taken.get(key) ?? NEVER;
    this.taken.set(key, formulas.or(taken, variable));
    const equals = formulas.and(variable, formulas.not(taken));
    const read = this.at(subject);
    if (read.op === 'input' && literal === '') return formulas.or(equals, this.test('isNil', [subject]));
    if (read.op !== 'get') return equals;
    // A key that is absent reads as the zero value.
    const present = this.test('has', read.args);
    return literal ? formulas.and(present, equals) : formulas.or(formulas.not(present), equals);
  }

  private test(op: 'has' | 'isNil' | 'isEmpty', args: TermId[]): Formula {
    return this.truthOf(this.list.add({ op, args }));
  }

  private constant(value: Literal): TermId {
    return this.list.add({ op: 'constant', value, args: [] });
  }

  private literalAt(id: TermId): Literal | undefined {
    const term = this.at(id);
    return term.op === 'constant' ? term.value : undefined;
  }

  private merged(entries: readonly (readonly [TermId, Formula])[]): Cases {
    const cases: Cases = new Map();
    for (const [term, when] of entries)
      if (when !== NEVER) cases.set(term, this.formulas.or(cases.get(term) ?? NEVER, when));
    return cases;
  }
}
