import type { Cause } from '../../decision/causes.js';
import type { Operator } from '../../decision/terms.js';
import { SMALL_STEP, type Budget } from '../budget.js';
import type { Literal } from '../ir/ir.js';
import type { Site } from '../syntax/file.js';
import { argsOf, isOp, isOpaque, leavesOf, textOf, type Op, type Shape, type Value, type ValueOf } from './values.js';

const MOST_FOLDED_COMBINATIONS = 64;
const LAST_RUNE = 0x10ffff;

interface Choice {
  /** When each of the values is the one that is given. */
  whenGiven?: () => Value[];
  /** Tells the choice from others in a way that survives a refactoring. */
  label?: string;
}

/** Makes values. Equal parts give the same node, and what can be worked out is. */
export class Graph {
  private count = 0;
  private readonly shared = new Map<string, Value>();
  readonly never: Value;
  readonly true: Value;
  readonly false: Value;
  readonly nil: Value;

  /** `here` gives the code that is being evaluated. */
  constructor(
    readonly budget: Budget,
    private readonly here: () => Site | undefined,
  ) {
    this.never = this.make({ kind: 'never' });
    this.true = this.constant(true);
    this.false = this.constant(false);
    this.nil = this.constant(null);
  }

  make(shape: Shape): Value {
    this.budget.spend();
    return Object.assign(shape, { id: (this.count += 1) });
  }

  /** The one value for `key`. */
  share(key: string, create: () => Value): Value {
    this.budget.spend(SMALL_STEP);
    let value = this.shared.get(key);
    if (!value) this.shared.set(key, (value = create()));
    return value;
  }

  /** Every choice that has been made so far, the earliest first. */
  choices(): ValueOf<'choice'>[] {
    return [...this.shared.values()].filter((value) => value.kind === 'choice');
  }

  constant(value: Literal): Value {
    return this.share(JSON.stringify([value]), () => this.make({ kind: 'constant', value }));
  }

  operation(op: Operator, ...args: Value[]): Value {
    return this.apply(op, '', args);
  }

  /** A function that is not read, by its full name. */
  call(name: string, ...args: Value[]): Value {
    return this.apply('call', name, args);
  }

  method(name: string, receiver: Value, ...args: Value[]): Value {
    return this.apply('method', name, [receiver, ...args]);
  }

  field(name: string, holder: Value): Value {
    return this.apply('field', name, [holder]);
  }

  /** `args` are all that it is known to depend on. */
  unknown(cause: Cause, ...args: Value[]): Value {
    return this.apply('unknown', cause, args);
  }

  apply(op: Op, name: string, args: Value[]): Value {
    return this.share(`${op} ${name}(${args.map(({ id }) => id).join()})`, () =>
      this.make({ kind: 'operation', op, name, args, site: this.here() }),
    );
  }

  unresolved(name: string, why: string, site: Site, args: () => Value[] = () => []): Value {
    return this.make({ kind: 'source', source: 'unresolved', name, why, site, args });
  }

  /** Computes only the arms that `when` allows. */
  branch(when: Value, then: () => Value, otherwise: () => Value): Value {
    if (when.kind === 'constant') return when.value ? then() : otherwise();
    return this.choose(when, then(), otherwise());
  }

  choose(when: Value, ifTrue: Value, ifFalse: Value): Value {
    if (when.kind === 'constant') return when.value ? ifTrue : ifFalse;
    if (when.kind === 'choice' && when.then === this.false && when.otherwise === this.true) {
      return this.choose(when.when, ifFalse, ifTrue);
    }
    const then = ifTrue.kind === 'choice' && ifTrue.when === when ? ifTrue.then : ifTrue;
    const otherwise = ifFalse.kind === 'choice' && ifFalse.when === when ? ifFalse.otherwise : ifFalse;
    if (then === otherwise || otherwise === this.never) return then;
    if (then === this.never) return otherwise;
    // A condition that is still being worked out further up could go either way.
    if (when === this.never) return this.choose(this.unknown('cycle'), then, otherwise);
    if (then === this.true && otherwise === this.false) return when;
    return this.share(`${when.id}?${then.id}:${otherwise.id}`, () =>
      this.make({ kind: 'choice', when, then, otherwise }),
    );
  }

  not(value: Value): Value {
    return this.choose(value, this.false, this.true);
  }

  and(left: Value, right: Value): Value {
    return left === right ? left : this.choose(left, right, this.false);
  }

  or(left: Value, right: Value): Value {
    return left === right ? left : this.choose(left, this.true, right);
  }

  /** A condition that no input explains, such as which caller it was. */
  which(origin: string, index: number): Value {
    return this.unknown('caller', this.constant(origin), this.constant(index));
  }

  /**
   * Any one of `values`. Two calls with one origin, such as for two fields of what several callers pass, are taken to
   * pick the same place in their lists.
   */
  either(origin: string, values: readonly Value[], { whenGiven, label = '' }: Choice = {}): Value {
    const distinct = [...new Set(values)]
      .filter((value) => value !== this.never)
      .sort((a, b) => (rank(a) < rank(b) ? -1 : +(rank(a) > rank(b))));
    if (distinct.length < 2) return distinct[0] ?? this.never;
    // A condition that a value already hangs on would rule out some of what that value can be.
    const taken = conditionsOf(distinct);
    let name = `${origin}|${values.map((value) => distinct.indexOf(value)).join()}|${label}`;
    while (taken.has(this.which(name, 0))) name += "'";
    const given = whenGiven?.() ?? [];
    const guards = distinct.map((value) =>
      values.reduce(
        (some, each, index) => (each === value ? this.or(some, given[index] ?? this.true) : some),
        this.false,
      ),
    );
    const isGuarded = guards.some((guard) => guard !== guards[0]);
    const picked = distinct.reduceRight(
      (rest, value, at) => this.choose(this.which(name, at), value, rest),
      this.never,
    );
    if (!isGuarded) return picked;
    return distinct.reduceRight((rest, value, at) => {
      const guard = guards[at] ?? this.true;
      return guard === this.true ? rest : this.choose(this.and(guard, this.which(name, at)), value, rest);
    }, picked);
  }

  /** Applies `change` to everything that a value can turn out to be. */
  map(value: Value, change: (leaf: Value) => Value): Value {
    if (value.kind !== 'choice') return value === this.never ? value : change(value);
    const done = new Map<Value, Value>([[this.never, this.never]]);
    const visit = (each: Value): Value => {
      this.budget.spend(SMALL_STEP);
      let result = done.get(each);
      result ??=
        each.kind === 'choice' ? this.choose(each.when, visit(each.then), visit(each.otherwise)) : change(each);
      done.set(each, result);
      return result;
    };
    return visit(value);
  }

  /** `map` over several values at once. Where they have too many combinations, `combine` gets them whole. */
  mapAll(values: readonly Value[], combine: (leaves: Value[]) => Value): Value {
    const combinations = values.reduce((product, value) => product * leavesOf(value).length, 1);
    if (combinations === 1 || combinations > MOST_FOLDED_COMBINATIONS) return combine([...values]);
    const visit = (chosen: Value[]): Value => {
      const next = values[chosen.length];
      return next ? this.map(next, (leaf) => visit([...chosen, leaf])) : combine(chosen);
    };
    return visit([]);
  }

  equal(first: Value, second: Value): Value {
    const leads = second.kind === 'choice' || (isOp(second, 'key') && !isOp(first, 'key'));
    const isSwapped = first.kind === 'constant' || (leads && first.kind !== 'choice');
    const [left, right] = isSwapped ? [second, first] : [first, second];
    return this.share(`${left.id}=${right.id}`, () => this.compare(left, right));
  }

  /** Whether an opaque string, slice or map is empty. */
  isBlank(value: Value): Value {
    const blank = this.constant('');
    return value.kind === 'list' ? this.operation('equal', value, blank) : this.equal(value, blank);
  }

  sum(left: Value, right: Value): Value {
    if (left.kind === 'constant' && right.kind === 'constant')
      return this.constant(Number(left.value) + Number(right.value));
    if (left === this.constant(0)) return right;
    return right === this.constant(0) ? left : this.operation('add', left, right);
  }

  difference(left: Value, right: Value): Value {
    if (left.kind === 'constant' && right.kind === 'constant')
      return this.constant(Number(left.value) - Number(right.value));
    return right === this.constant(0) ? left : this.operation('subtract', left, right);
  }

  concat(parts: readonly Value[]): Value {
    return this.mapAll(parts, (leaves) => {
      const joined: Value[] = [];
      for (const part of leaves.flatMap((leaf) => (isOp(leaf, 'concat') ? argsOf(leaf, 'concat') : leaf))) {
        const text = part.kind === 'constant' ? String(part.value ?? '') : undefined;
        const before = textOf(joined.at(-1));
        if (text !== undefined && before !== undefined) joined.splice(-1, 1, this.constant(before + text));
        else if (text !== '') joined.push(text === undefined ? part : this.constant(text));
      }
      return joined.length > 1 ? this.operation('concat', ...joined) : (joined[0] ?? this.constant(''));
    });
  }

  /** The text that a known rune stands for. */
  character(rune: Value): Value | undefined {
    const code = rune.kind === 'constant' ? rune.value : undefined;
    const isRune = typeof code === 'number' && Number.isInteger(code) && code >= 0 && code <= LAST_RUNE;
    return isRune ? this.constant(String.fromCodePoint(code)) : undefined;
  }

  private compare(left: Value, right: Value): Value {
    if (left === right) return this.true;
    if (left.kind === 'constant' && right.kind === 'constant') {
      // nil also stands for the zero value of a type that is not known.
      return this.constant(
        left.value === right.value || ((left === this.nil || right === this.nil) && !left.value && !right.value),
      );
    }
    if (right === this.true || right === this.false) return right === this.true ? left : this.not(left);
    if (left.kind === 'choice') return this.map(left, (leaf) => this.equal(leaf, right));
    if (left === this.never || right === this.never) return this.never;
    const [sliced] = argsOf(left, 'slice');
    if (right === this.nil && sliced?.kind === 'list') return this.equal(sliced, right);
    if (right === this.nil && !isOpaque(left)) {
      if (left.kind === 'list') return left.base ? this.equal(left.base, right) : (left.isNil?.() ?? this.false);
      return (left.kind === 'pointer' ? left.isNil?.() : undefined) ?? this.false;
    }
    return left.kind === 'failure' && right.kind === 'failure' ? this.false : this.operation('equal', left, right);
  }
}

/** Orders alternatives by what they are, so that the order of their code does not count. */
function rank(value: Value): string {
  return value.kind === 'constant' ? `0${String(value.value)}` : value.kind === 'source' ? `1${value.name}` : '2';
}

function conditionsOf(values: readonly Value[]): Set<Value> {
  const parts = new Set(values);
  for (const part of parts) if (part.kind === 'choice') parts.add(part.when).add(part.then).add(part.otherwise);
  return parts;
}
