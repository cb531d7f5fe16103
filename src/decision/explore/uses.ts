// What a decision does with each place that it reads, from which follows what is worth putting there.
import { remembered } from '../../core/values.js';
import type { Datum, Place } from '../data.js';
import type { Situation } from '../inputs.js';
import { modelOf } from '../library/index.js';
import { Run } from '../run.js';
import {
  closureOf,
  outcomeOf,
  termAt,
  type Literal,
  type Logic,
  type Term,
  type TermOf,
  type ValueType,
} from '../terms.js';
import { EVERY, flowsOf, isConstant, isFixed, joined, KEYS, NO_FLOW, type Flow, type Source } from './flows.js';
import { keyOf } from './places.js';

/** The calls whose samples are all the texts that they tell apart. */
const FULLY_SAMPLED = ['strconv.ParseBool', 'IsZero'];

export interface Use {
  /** Its path may have EVERY and KEYS. */
  place: Place;
  type?: ValueType;
  /** Whether the controller cannot tell absent from zero. */
  isZeroAbsent?: boolean;
  /** What the value itself is compared with. */
  compared: Set<Literal>;
  /** What something worked out from it is compared with, and what the library models suggest. */
  suggested: Set<Literal>;
  /** Texts that it may start with, end with or hold. */
  parts: Set<string>;
  /** The library calls that take it with constants. */
  calls: ((value: Literal) => Datum | undefined)[];
  /** Whether it is used in a way that the above do not capture, so that any two values may differ. */
  isOpaque?: boolean;
  /** Whether a library call may tell apart more than was suggested. */
  isSampled?: boolean;
  /** Whether a call gets all of it, and so whatever lies inside. */
  isPassed?: boolean;
  isMeasured?: boolean;
  /** Whether the answer may be this very value. */
  isReturned?: boolean;
}

export class Uses {
  private readonly byPlace = new Map<string, Use>();

  constructor(logics: readonly Logic[], situation: Situation) {
    for (const logic of logics) {
      const flows = flowsOf(logic, situation);
      const flowAt = (id: number | undefined): Flow => flows[id ?? -1] ?? NO_FLOW;
      for (const id of [...closureOf(logic, outcomeOf(logic))].sort((a, b) => a - b)) {
        const term = termAt(logic, id);
        if (term.op === 'input') this.declare(term, flowAt(id));
        else this.record(term, term.args.map(flowAt));
        if (term.op === 'get') for (const source of flowAt(id).sources) this.of(source);
        if (term.op === 'map') this.distinguish(flowAt(id));
      }
      this.answer(flowAt(logic.results[0]));
    }
  }

  /** The uses of this very place. */
  at(place: Place): Use[] {
    return this.along(place).filter((use) => use.place.path.length === place.path.length);
  }

  /** Those of the places around it that are handed whole to a call. */
  around(place: Place): Use[] {
    return this.along(place).filter((use) => use.isPassed && use.place.path.length < place.path.length);
  }

  below(place: Place): Use[] {
    return this.along(place).filter((use) => use.place.path.length > place.path.length);
  }

  private along({ id, path }: Place): Use[] {
    const fits = (step: string | number, index: number): boolean =>
      index >= path.length || step === path[index] || (step === EVERY && path[index] !== KEYS);
    return [...this.byPlace.values()].filter(({ place }) => place.id === id && place.path.every(fits));
  }

  private of({ id, path }: Place): Use {
    return remembered(this.byPlace, keyOf({ id, path }), () => ({
      place: { id, path },
      compared: new Set<Literal>(),
      suggested: new Set<Literal>(),
      parts: new Set<string>(),
      calls: [],
    }));
  }

  private declare({ input }: TermOf<'input'>, { sources }: Flow): void {
    for (const source of sources.filter(({ isRaw, depth }) => isRaw && depth === 0)) {
      const use = this.of(source);
      if (input.type !== 'any') use.type = input.type;
      use.isZeroAbsent = use.isZeroAbsent !== false && !input.optionalAt.includes(input.path.length);
    }
  }

  private record(term: Term, args: readonly Flow[]): void {
    const [first = NO_FLOW, second = NO_FLOW] = args;
    const { op } = term;
    if (op === 'equal' || op === 'less') {
      this.compare(first, second, op === 'less');
      this.compare(second, first, op === 'less');
    } else if (op === 'has' || op === 'get') this.lookUp(first, second);
    else if (op === 'call' || op === 'method') this.call(term, args);
    else if (op === 'length') {
      for (const source of first.sources.filter(isItself)) this.of(source).isMeasured = true;
    } else if (COMPUTING.includes(op)) {
      for (const source of args.flatMap(({ sources }) => sources)) this.of(source).isOpaque = true;
    }
  }

  private compare({ sources }: Flow, other: Flow, isOrdered = false): void {
    for (const source of sources) {
      const use = this.of(source);
      for (const literal of other.literals) (source.isRaw ? use.compared : use.suggested).add(literal);
      // A result of a call is a function of what the call was recorded with.
      if (source.isRaw && (isOrdered || !isConstant(other))) use.isOpaque = true;
    }
  }

  private lookUp(container: Flow, key: Flow): void {
    this.compare(key, container);
    this.compare({ ...container, sources: container.sources.filter(({ depth }) => depth > 0) }, key);
    for (const { id, path } of container.sources.filter(isItself))
      for (const name of key.literals)
        if (typeof name === 'string' && isConstant(key)) this.of({ id, path: [...path, name] });
  }

  /** Whether two values make one key of a map or two depends on both. */
  private distinguish({ sources }: Flow): void {
    const onObject = sources.filter(({ id, depth }) => id === undefined && depth > 0);
    if (onObject.length > 1 || onObject.some(({ path }) => path.includes(EVERY)))
      for (const source of onObject) this.of(source).isOpaque = true;
  }

  private call(term: TermOf<'call' | 'method'>, args: readonly Flow[]): void {
    const model = modelOf(term.op, term.name);
    if (!model) return;
    args.forEach(({ sources }, index) => {
      const others = args.filter((_, at) => at !== index);
      const texts = joined(others).literals.filter((literal) => typeof literal === 'string');
      for (const source of sources) {
        const use = this.of(source);
        // A selector does no more with labels than to compare them with the values that it names.
        if (term.name === 'Matches' && index === 1) {
          for (const text of source.id === undefined ? texts : [])
            this.of({ path: [...source.path, EVERY] }).compared.add(text);
          continue;
        }
        for (const sample of (index === 0 && model.samples) || []) use.suggested.add(sample);
        for (const text of texts) use.parts.add(text);
        use.isPassed = true;
        if (!FULLY_SAMPLED.includes(term.name)) use.isSampled = true;
        if (!source.isRaw) continue;
        if (source.depth > 0 || !others.every(isFixed)) use.isOpaque = true;
        const argsWith = (value: Literal): Literal[] =>
          args.map((arg, at) => (at === index ? value : (arg.literals[0] ?? null)));
        use.calls.push((value) => model.apply(argsWith(value), new Run([], 0)));
      }
    });
  }

  private answer({ sources, literals }: Flow): void {
    for (const source of sources.filter(({ isRaw }) => isRaw)) {
      const use = Object.assign(this.of(source), { isOpaque: true, isReturned: source.depth === 0 });
      // The other answers are likely values for a setting that supplies a default one.
      if (source.id !== undefined) for (const literal of literals) use.compared.add(literal);
    }
  }
}

const COMPUTING: readonly Term['op'][] = [
  ...(['add', 'subtract', 'multiply', 'divide', 'quotient', 'remainder', 'shiftLeft', 'shiftRight'] as const),
  ...(['bitAnd', 'bitOr', 'bitXor', 'bitClear', 'concat', 'format', 'slice', 'repeat'] as const),
];

function isItself({ isRaw, depth }: Source): boolean {
  return isRaw && depth === 0;
}
