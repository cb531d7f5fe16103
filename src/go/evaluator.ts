import { remember } from '../core/memo.js';
import { Budget } from './budget.js';
import { Calls } from './eval/calls.js';
import { CarriedPointers } from './eval/carried-pointers.js';
import { Carried } from './eval/carried.js';
import { isPlainTest } from './eval/coarse.js';
import { Collections } from './eval/collections.js';
import type { Domain } from './eval/domain.js';
import type { Engine } from './eval/engine.js';
import { Graph } from './eval/graph.js';
import { Loops } from './eval/loops.js';
import type { Machine } from './eval/machine.js';
import { Memory } from './eval/memory.js';
import { Objects } from './eval/objects.js';
import { operate } from './eval/operators.js';
import { Places } from './eval/places.js';
import { rangeItem } from './eval/range-items.js';
import { SliceAliases } from './eval/slice-aliases.js';
import { instantiated, scalarFits } from './eval/type-arguments.js';
import { argsOf, isOpaque, type Frame, type Position, type Value } from './eval/values.js';
import { looksLike, type GuessName, type MadeGuess } from './guesses.js';
import type { Exit, Expr, ExprOf } from './ir/ir.js';
import { reachableFrom, withNamed } from './ir/reachable.js';
import type { Typing } from './ir/typing.js';
import { Usages } from './ir/usages.js';
import { looseDigestOf } from './syntax/digest.js';
import type { Declaration, Site } from './syntax/file.js';
import { literalFits, sameNamed, type Types } from './types/types.js';
import { Origins } from './wiring/origins.js';
import { registered } from './wiring/registries.js';
import { Stores } from './wiring/stores.js';

/** The code that an evaluation went through. */
export interface Coverage {
  /** The expressions of each declaration that have been evaluated. */
  readonly used: ReadonlyMap<Declaration, ReadonlySet<Expr>>;
  /** The declarations that run as part of the decision, as opposed to its wiring. */
  readonly deciding: ReadonlySet<Declaration>;
  readonly guesses: ReadonlyMap<string, MadeGuess>;
}

/**
 * Evaluates expressions symbolically and on demand. Only what a result depends on is ever looked at, so the graph of a
 * result is its backward slice.
 */
export class Evaluator<D extends Domain = Domain> implements Machine, Coverage {
  readonly budget = new Budget();
  readonly graph = new Graph(this.budget, () => this.current && this.site(...this.current));
  readonly collections = new Collections(this.graph);
  readonly memory: Memory = new Memory(this);
  readonly places: Places = new Places(this);
  readonly objects: Objects = new Objects(this);
  readonly slices: SliceAliases = new SliceAliases(this);
  readonly loops: Loops = new Loops(this);
  readonly carried: Carried = new Carried(this);
  readonly pointers: CarriedPointers = new CarriedPointers(this);
  readonly calls: Calls = new Calls(this);
  readonly origins: Origins = new Origins(this);
  readonly stores: Stores = new Stores(this);
  readonly domain: D;
  readonly types: Types;
  readonly usages: Usages;
  readonly used = new Map<Declaration, Set<Expr>>();
  readonly deciding = new Set<Declaration>();
  readonly guesses = new Map<string, MadeGuess>();
  /** How many expressions have been evaluated under each function that the entry calls. */
  readonly effort = new Map<Declaration, number>();
  private isRecording = true;
  private pending: [Expr, Frame][] | undefined;
  private wiringDepth = 0;
  private current: [Expr, Frame] | undefined;

  constructor(
    readonly typing: Typing,
    createDomain: (engine: Engine) => D,
    readonly isCoarse = false,
  ) {
    this.types = typing.types;
    this.usages = new Usages(typing, this.budget);
    this.domain = createDomain(this);
  }

  get isInWiring(): boolean {
    return this.wiringDepth > 0 || this.budget.isTracing;
  }

  value(expr: Expr, frame: Frame): Value {
    if (this.isRecording) this.record(expr, frame);
    if (expr.kind === 'constant') return this.graph.constant(expr.value);
    return remember(frame.values, expr, () => this.budget.nested(() => this.located(expr, frame)), this.graph.never);
  }

  condition(path: Exit['path'], frame: Frame): Value {
    const { graph } = this;
    let all = graph.true;
    for (const { condition, holds } of path) {
      if (all === graph.false) break;
      const value = this.test(condition, frame);
      all = graph.and(all, holds ? value : graph.not(value));
    }
    return all;
  }

  test(condition: Expr, frame: Frame): Value {
    if (!this.isCoarse || isPlainTest(this.typing, condition)) return this.value(condition, frame);
    return this.graph.which(frame.routine.declaration.file.path, condition.at);
  }

  aside<T>(work: () => T): T {
    const was = this.isRecording;
    this.isRecording = false;
    try {
      return work();
    } finally {
      this.isRecording = was;
    }
  }

  tentatively<T>(work: () => T): { value: T; keep(): void } {
    const outer = this.pending;
    const pending: [Expr, Frame][] = [];
    this.pending = pending;
    try {
      return { value: work(), keep: () => pending.forEach((each) => this.record(...each)) };
    } finally {
      this.pending = outer;
    }
  }

  guess(guess: GuessName, name: string, site?: Site): boolean {
    if (!looksLike(guess, name)) return false;
    const key = `${guess} ${name}`;
    if (this.isRecording && !this.guesses.has(key))
      this.guesses.set(key, { guess, name, site: site ?? (this.current && this.site(...this.current)) });
    return true;
  }

  asWritten(declaration: Declaration): Value {
    return this.standIn(withNamed(this.typing, declaration));
  }

  asWrittenThroughout(declaration: Declaration): Value {
    return this.standIn(reachableFrom(this.typing, this.usages, declaration));
  }

  site({ at }: { at: number }, frame: Frame): Site {
    return { file: frame.routine.declaration.file, offset: at };
  }

  private standIn(declarations: Iterable<Declaration>): Value {
    const digests = new Map<Declaration, string>();
    for (const each of declarations) {
      this.budget.spend(10);
      this.used.set(each, this.used.get(each) ?? new Set());
      this.deciding.add(each);
      digests.set(each, looseDigestOf(each.syntax));
    }
    return this.graph.constant([...digests.values()].join());
  }

  private record(expr: Expr, frame: Frame): void {
    if (this.pending) {
      this.pending.push([expr, frame]);
      return;
    }
    const { declaration } = frame.routine;
    if (!frame.isWiring) this.deciding.add(declaration);
    this.used.set(declaration, (this.used.get(declaration) ?? new Set<Expr>()).add(expr));
  }

  private located(expr: Expr, frame: Frame): Value {
    const outer = this.current;
    if (frame.routine.declaration.file.pkg.origin !== 'model') this.current = [expr, frame];
    try {
      return frame.isWiring ? this.inWiring(expr, frame) : this.compute(expr, frame);
    } finally {
      this.current = outer;
    }
  }

  private inWiring(expr: Expr, frame: Frame): Value {
    this.wiringDepth += 1;
    try {
      return this.givenOrComputed(expr, frame);
    } finally {
      this.wiringDepth -= 1;
    }
  }

  /** In the wiring, data is taken as given instead of being traced to where it was fetched or decoded. */
  private givenOrComputed(expr: Expr, frame: Frame): Value {
    const { domain, typing, graph } = this;
    if (expr.kind !== 'local' && expr.kind !== 'result' && expr.kind !== 'select') return this.compute(expr, frame);
    const isPart = expr.kind === 'select' && domain.input(typing.of(expr.base), 0) !== undefined;
    const input = isPart ? undefined : domain.input(typing.of(expr), 0);
    return input ?? graph.map(this.compute(expr, frame), (leaf) => domain.detached(leaf));
  }

  private compute(expr: Expr, frame: Frame): Value {
    const { graph, effort } = this;
    const branch = frame.isWiring ? undefined : frame.branch?.declaration;
    if (branch) effort.set(branch, (effort.get(branch) ?? 0) + 1);
    switch (expr.kind) {
      case 'constant':
        return graph.constant(expr.value);
      case 'local':
        return this.memory.variable(expr.variable, { frame, point: expr.point });
      case 'global':
        return this.global(expr, frame);
      case 'select':
        return this.calls.methodValue(expr, frame) ?? this.objects.select(expr, frame);
      case 'index':
      case 'has':
        return this.index(expr, frame);
      case 'deref':
        return this.dereferenced(expr, frame);
      case 'address':
        return this.places.address(expr.base, { frame, point: expr.point });
      case 'operation':
        return operate(this, expr, frame);
      case 'result':
        return this.calls.result(expr.call, frame, expr.index);
      case 'composite':
        return this.objects.composite(expr, frame);
      case 'closure':
        return graph.make({ kind: 'function', routine: expr.routine, lexical: frame });
      case 'assert':
      case 'is':
        return this.assertion(expr, frame);
      case 'zero':
      case 'type':
        return this.objects.zero(instantiated(this.typing, expr.type(), frame), frame.isWiring);
      case 'parameter':
        return frame.argument?.(expr.index) ?? graph.never;
      case 'item':
        return rangeItem(this, expr, frame);
      case 'unknown':
        return this.unknown(expr, frame);
    }
  }

  /** A struct is reached through its fields, so only a pointer to a scalar needs to be told from its target. */
  private dereferenced({ base, point }: ExprOf<'deref'>, frame: Frame): Value {
    const { graph, types, memory } = this;
    return graph.map(this.value(base, frame), (pointer) => {
      const isOptional =
        pointer.kind === 'input' && pointer.type.kind === 'pointer' && types.shape(pointer.type).kind === 'basic';
      if (!isOptional) return memory.behind(pointer, { frame, point });
      const held = memory.read({ cell: memory.cellOf(pointer), path: [] }, { frame, point });
      return graph.map(held, (leaf) => (leaf === pointer ? graph.operation('deref', pointer) : leaf));
    });
  }

  private unknown(expr: ExprOf<'unknown'>, frame: Frame): Value {
    const { about } = expr;
    return this.graph.unresolved(expr.name, expr.why, this.site(expr, frame), () =>
      about ? [this.memory.content(this.value(about.expr, frame), { frame, point: about.point })] : [],
    );
  }

  private global(expr: ExprOf<'global'>, frame: Frame): Value {
    const { member } = expr;
    const declaration =
      this.typing.declarationOf(expr) ??
      (expr.qualified && this.domain.isWorthReading(member) ? this.types.program.load(member) : undefined);
    if (declaration?.kind === 'var') {
      return this.memory.read({ cell: this.origins.global(declaration), path: [] }, { frame, point: expr.point });
    }
    if (declaration?.kind === 'const') return this.origins.global(declaration).initial();
    if (
      declaration?.kind === 'func' &&
      declaration.file.pkg.origin !== 'module' &&
      declaration.file.pkg.origin !== 'vendor'
    ) {
      return this.graph.make({ kind: 'function', routine: this.typing.lowered(declaration).routine });
    }
    if (!expr.qualified && !declaration && !member.from.imports.some(({ alias }) => alias === '.')) {
      return this.graph.unresolved(member.name, 'no file of the build declares it', this.site(expr, frame));
    }
    return this.graph.share(`external ${member.path}.${member.name}`, () =>
      this.graph.make({ kind: 'external', member }),
    );
  }

  private index(expr: ExprOf<'index' | 'has'>, frame: Frame): Value {
    if (this.typing.uninstantiated(expr) !== expr) return this.value(expr.base, frame);
    const position: Position = { frame, point: expr.point };
    const site = this.site(expr, frame);
    const key = (): Value => this.value(expr.key, frame);
    const shape = this.types.shape(this.typing.of(expr.base));
    const modelled = shape.kind === 'map' ? this.domain.index(shape.key, key, site) : undefined;
    if (modelled && expr.kind === 'index') return modelled;
    const isTable = modelled && 'element' in shape && shape.element.kind === 'basic';
    if (isTable) return this.graph.unknown('wired', modelled);
    const entry = expr.kind === 'index' ? registered(this, expr, position) : undefined;
    if (entry) return entry;
    const content = this.memory.content(this.value(expr.base, frame), position);
    const read = (collection: Value, wanted: Value): Value => {
      const isOwnKey = argsOf(wanted, 'key')[0] === collection;
      if (isOwnKey)
        return expr.kind === 'has' ? this.graph.true : this.graph.operation('item', ...argsOf(wanted, 'key'));
      const value = this.graph.operation(expr.kind === 'has' ? 'has' : 'get', collection, wanted);
      this.domain.noticed(value, site, position);
      return value;
    };
    if (expr.kind === 'has') return this.collections.has(content, key(), read);
    const zero = (): Value =>
      shape.kind === 'slice' ? this.graph.never : this.objects.zero(this.typing.of(expr), false);
    return this.collections.get(content, key(), zero, read);
  }

  private assertion(expr: ExprOf<'assert' | 'is'>, frame: Frame): Value {
    const { graph } = this;
    const wanted = instantiated(this.typing, expr.type(), frame);
    const fitsAsWritten = scalarFits(this.typing, expr.base, frame, wanted);
    return graph.map(this.value(expr.base, frame), (leaf) => {
      const fits = fitsAsWritten ?? (leaf.kind === 'constant' ? literalFits(leaf.value, wanted) : undefined);
      if (fits !== undefined && expr.kind === 'is') return graph.constant(fits);
      const actual = this.objects.typeOf(leaf);
      const isKnown = leaf.kind === 'failure' || (!isOpaque(leaf) && actual !== undefined);
      const isDecidable = isKnown && this.types.shape(wanted).kind === 'struct';
      if (isDecidable && !(actual && sameNamed(actual, wanted))) return expr.kind === 'is' ? graph.false : graph.nil;
      if (expr.kind === 'assert') return isOpaque(leaf) ? this.origins.asserted(leaf, wanted) : leaf;
      if (isDecidable || leaf === graph.nil) return graph.constant(leaf !== graph.nil);
      return graph.unknown('type', leaf, graph.constant(this.types.nameOf(wanted)));
    });
  }
}
