import {
  entriesOf,
  field,
  get,
  has,
  hasRound,
  itemInRound,
  itemsOf,
  keyIn,
  keyInRound,
  lengthOf,
  repeat,
  slice,
} from './containers.js';
import {
  Failure,
  isLiteral,
  Open,
  OpenKeyMap,
  plain,
  Pointer,
  Results,
  Struct,
  Unknown,
  unknownAmong,
  type Datum,
} from './data.js';
import { Inputs, type Situation } from './inputs.js';
import { modelOf } from './library/index.js';
import { matchesPlainly } from './library/patterns.js';
import type { Run } from './run.js';
import { calculate, concat, equal, format, isEmpty, isNil, less } from './scalars.js';
import { findLoopFree, inputId, loopAt, termAt } from './terms.js';
import type { Literal, Logic, Term, TermId, TermOf } from './terms.js';

const MOST_ROUNDS = 100_000;
/** How many items of an open list are tried. */
const OPEN_ITEMS = 2;

/** One round of a loop, or the whole run. */
interface Scope {
  round: number | Unknown;
  slots: Datum[];
  values: Map<TermId, Datum>;
  /** The rounds in which the loops inside it are, or ended. */
  loops: Map<number, Scope>;
}

const loopFree = new WeakMap<Logic, boolean[]>();

/** Works out the terms of a decision for one run. Only the arm of an `if` that is taken is looked at. */
export class Interpreter {
  private readonly inputs: Inputs;
  private readonly whole: Scope = newScope(0, []);
  private readonly isLoopFree: boolean[];
  private scope = this.whole;
  private carriesState = false;
  private rounds = 0;

  constructor(
    private readonly logic: Logic,
    private readonly situation: Situation,
    private readonly run: Run,
  ) {
    this.inputs = new Inputs(run, situation);
    this.isLoopFree = loopFree.get(logic) ?? findLoopFree(logic);
    loopFree.set(logic, this.isLoopFree);
  }

  value(id: TermId | undefined): Datum {
    const term = termAt(this.logic, id);
    if (term.op === 'constant') return term.value;
    const { values } = this.isLoopFree[id ?? -1] ? this.whole : this.scope;
    let value = values.get(id ?? -1);
    if (value === undefined) values.set(id ?? -1, (value = this.compute(term)));
    return value;
  }

  /** A condition that is not known goes the way that the run takes, and stays so. */
  holds(id: TermId | undefined): boolean {
    const value = this.run.settled(plain(this.value(id)));
    if (typeof value === 'boolean' || value === null) return value === true;
    if (value instanceof Open) return this.run.equals(value, true);
    const { op, args } = termAt(this.logic, id);
    if (op === 'if') return this.holds(args[this.holds(args[0]) ? 1 : 2]);
    const unknown = unknownAmong(value);
    // Two of the orders of a list say nothing of the others.
    if (unknown.cause === 'order') this.run.doubts.push(unknown);
    const way = this.run.guess(unknown);
    (this.isLoopFree[id ?? -1] ? this.whole : this.scope).values.set(id ?? -1, way);
    return way;
  }

  private operand({ args }: Term, index: number): Datum {
    return this.run.settled(plain(this.value(args[index])));
  }

  private compute(term: Term): Datum {
    const { run } = this;
    const [first, second, third] = term.args;
    switch (term.op) {
      case 'constant':
        return term.value;
      case 'input':
        return this.input(term);
      case 'if':
        return this.value(this.holds(first) ? second : third);
      case 'equal':
        return equal(run, this.value(first), this.value(second));
      case 'less':
        return less(this.operand(term, 0), this.operand(term, 1));
      case 'isNil':
        return isNil(run, this.value(first));
      case 'isEmpty':
        return isEmpty(run, this.operand(term, 0));
      case 'add':
      case 'subtract':
      case 'multiply':
      case 'divide':
      case 'quotient':
      case 'remainder':
      case 'shiftLeft':
      case 'shiftRight':
      case 'bitAnd':
      case 'bitOr':
      case 'bitXor':
      case 'bitClear':
        return calculate(term.op, this.operand(term, 0), this.operand(term, 1));
      case 'concat':
        return concat(this.operands(term));
      case 'format':
        return format(this.operand(term, 0), this.operand(term, 1));
      case 'length':
        return lengthOf(run, this.operand(term, 0));
      case 'has':
        return has(run, this.operand(term, 0), this.operand(term, 1));
      case 'get':
        return get(run, this.operand(term, 0), this.operand(term, 1));
      case 'slice':
        return slice(run, this.operand(term, 0), this.operand(term, 1), this.operand(term, 2));
      case 'reversed':
        return reversed(itemsOf(run, this.operand(term, 0)));
      case 'repeat':
        return repeat(this.value(first), this.operand(term, 1));
      case 'key':
      case 'item':
      case 'more':
        return this.inRound(term.op, this.operand(term, 0), this.operand(term, 1));
      case 'address':
        return new Pointer(this.value(first));
      case 'deref':
        return this.operand(term, 0) ?? new Unknown('panic');
      case 'identity':
        return this.value(first);
      case 'result':
        return this.result(term);
      case 'call':
      case 'method':
        return this.call(term);
      case 'field':
        return field(run, this.operand(term, 0), term.name);
      case 'struct':
        return this.struct(term);
      case 'list':
        return this.list(term);
      case 'map':
        return this.map(term);
      case 'spread':
      case 'append':
      case 'put':
      case 'delete':
      case 'skip':
        throw new Error(`A ${term.op} has no value outside a list or a map.`);
      case 'error':
        return new Failure(term.reason);
      case 'round':
        return this.roundOf(term.loop).round;
      case 'carried':
        return this.roundOf(term.loop).slots[term.slot] ?? null;
      case 'unknown':
        return new Unknown(term.cause, term.name, term.at);
    }
  }

  private operands(term: Term): Datum[] {
    return term.args.map((_, index) => this.operand(term, index));
  }

  private input(term: TermOf<'input'>): Datum {
    const { input, args } = term;
    if (input.kind === 'lookup') {
      const answer = this.inputs.read(input, undefined, false);
      // Each round of a loop asks anew.
      const rounds = args.map((arg) => this.value(arg)).filter(isLiteral);
      return answer instanceof Open && rounds.length > 0
        ? new Open(`${answer.name} in round ${rounds.join('.')}`)
        : answer;
    }
    const holder = this.holderOf(term);
    if (holder !== undefined) return this.inputs.read(input, this.value(holder), false);
    return this.inputs.read(
      input,
      undefined,
      args.some((arg) => this.feeds(arg)),
    );
  }

  /** What an input is picked or decoded from, as opposed to the settings that feed it. */
  private holderOf({ input, args: [first] }: TermOf<'input'>): TermId | undefined {
    const isElement = input.path.some((step) => step.endsWith(']'));
    if (first === undefined || !(isElement || input.kind === 'object' || input.kind === 'envelope')) return undefined;
    let id: TermId | undefined = first;
    for (
      let term = termAt(this.logic, id);
      term.op === 'unknown' && term.cause === 'among';
      term = termAt(this.logic, id)
    ) {
      [id] = term.args;
      if (!isElement || id === undefined) return undefined;
    }
    return id;
  }

  /** Whether something may put another value in the place of a setting's default. A setting that is not given does not. */
  private feeds(id: TermId): boolean {
    const term = termAt(this.logic, id);
    if (term.op === 'unknown' && term.cause === 'among') return term.args.some((arg) => this.feeds(arg));
    if (term.op === 'constant') return term.value !== 'locked';
    const { given = {}, open = [] } = this.situation;
    return term.op !== 'input' || Object.hasOwn(given, inputId(term.input)) || open.includes(inputId(term.input));
  }

  private inRound(op: 'key' | 'item' | 'more', over: Datum, round: Datum): Datum {
    if (typeof round !== 'number') return unknownAmong(round);
    if (op !== 'more') return (op === 'key' ? keyInRound : itemInRound)(this.run, over, round);
    if (!(over instanceof Open) || round < OPEN_ITEMS) return hasRound(this.run, over, round);
    // A loop that only searches can end in no way that its first rounds could not.
    if (this.carriesState) this.run.doubts.push(unknownAmong(over));
    return false;
  }

  private result(term: Term): Datum {
    const [call, index] = [termAt(this.logic, term.args[0]), Number(this.operand(term, 1))];
    const value = this.value(term.args[0]);
    if (call.op === 'input' && call.input.kind === 'env') return value !== null;
    if (call.op === 'input' && call.input.kind === 'lookup') return this.inputs.statusOf(call.input, value);
    return value instanceof Results ? (value.all[index] ?? null) : unknownAmong(value);
  }

  private call(term: TermOf<'call' | 'method'>): Datum {
    const matches = this.matches(term);
    if (matches !== undefined) return matches;
    const model = modelOf(term.op, term.name);
    const args = model ? this.operands(term) : [];
    const result = model?.apply(args, this.run);
    if (result !== undefined && !(result instanceof Unknown && result.cause === 'type')) return result;
    const unknown = unknownAmong(...args);
    return unknown.cause === 'type' ? new Unknown('library', term.name, term.at) : unknown;
  }

  /** It is no model, since it answers for too few patterns to sort an input's values by. */
  private matches(term: TermOf<'call' | 'method'>): boolean | undefined {
    if (term.name !== 'Match' && term.name !== 'MatchString') return undefined;
    const compiled = termAt(this.logic, term.args[0]);
    if (compiled.op !== 'call' || compiled.name !== 'regexp.MustCompile') return undefined;
    return matchesPlainly(this.operand(compiled, 0), this.operand(term, 1));
  }

  /** Inside a loop its fields are worked out at once, since they belong to the round. */
  private struct({ names, args }: TermOf<'struct'>): Datum {
    const fields = names.map((name, index): [string, () => Datum] => {
      const id = args[index];
      if (this.isLoopFree[id ?? -1]) return [name, () => this.value(id)];
      const value = this.value(id);
      return [name, () => value];
    });
    return new Struct(new Map(fields), true);
  }

  /** The parts of a list or a map, each with its condition decided. */
  private parts({ args }: Term): Term[] {
    return args.map((id) => {
      let part = termAt(this.logic, id);
      while (part.op === 'if') part = termAt(this.logic, part.args[this.holds(part.args[0]) ? 1 : 2]);
      return part;
    });
  }

  private list(term: Term): Datum {
    let list: Datum[] = [];
    for (const part of this.parts(term)) {
      if (part.op === 'append') list.push(this.value(part.args[0]));
      else if (part.op === 'spread') {
        const items = itemsOf(this.run, this.operand(part, 0));
        if (items instanceof Unknown) return items;
        list = list.concat(items);
      } else if (part.op === 'put') {
        const index = this.operand(part, 0) ?? 0;
        if (typeof index !== 'number') return unknownAmong(index);
        if (index < 0 || index >= list.length) return new Unknown('panic');
        list[index] = this.value(part.args[1]);
      }
    }
    return list;
  }

  private map(term: Term): Datum {
    const map = new Map<Literal, Datum>();
    const parts = this.parts(term).filter(({ op }) => op !== 'skip');
    for (const part of parts) {
      const first = this.operand(part, 0);
      if (part.op === 'put' && first instanceof Open && map.size === 0 && part === parts.at(-1))
        return new OpenKeyMap(first);
      if (part.op === 'spread') {
        const entries = entriesOf(this.run, first);
        if (entries instanceof Unknown) return entries;
        for (const [key, value] of entries) map.set(key, value);
      } else if (!isLiteral(first)) return unknownAmong(first);
      else if (part.op === 'put') map.set(keyIn(map, first), this.value(part.args[1]));
      else map.delete(keyIn(map, first));
    }
    return map;
  }

  /** The round that a loop is in. One that has not started is run to its end first. */
  private roundOf(index: number): Scope {
    const { parent, exit, slots } = loopAt(this.logic, index);
    const home = parent === undefined ? this.whole : this.roundOf(parent);
    const known = home.loops.get(index);
    if (known) return known;
    const { scope, carriesState } = this;
    this.scope = home;
    let current = newScope(
      1,
      slots.map(({ initial }) => this.value(initial)),
    );
    for (let round = 2; ; round += 1) {
      home.loops.set(index, (this.scope = current));
      this.carriesState = slots.length > 0;
      if (current.round instanceof Unknown || this.holds(exit)) break;
      const endless = (this.rounds += 1) > MOST_ROUNDS ? new Unknown('limit') : undefined;
      current = newScope(
        endless ?? round,
        slots.map(({ next }) => endless ?? this.value(next)),
      );
    }
    [this.scope, this.carriesState] = [scope, carriesState];
    return current;
  }
}

function newScope(round: Scope['round'], slots: Datum[]): Scope {
  return { round, slots, values: new Map(), loops: new Map() };
}

function reversed(items: Datum[] | Unknown): Datum {
  return items instanceof Unknown ? items : items.toReversed();
}
