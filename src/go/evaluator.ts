import { looseDigestOf } from './as-written.js';
import { Budget } from './budget.js';
import { Calls } from './calls.js';
import { Collections } from './collections.js';
import type { Domain } from './domain.js';
import type { Declaration, Site } from './file.js';
import { remember, type Frame, type Position } from './frames.js';
import { Graph } from './graph.js';
import type { Exit, Term, TermOf } from './ir.js';
import { Loops } from './loops.js';
import { Memory } from './memory.js';
import { Objects } from './objects.js';
import { operate } from './operators.js';
import { Origins } from './origins.js';
import { Places } from './places.js';
import { Slices } from './slices.js';
import { literalFits, sameNamed, type Types } from './types.js';
import type { Typing } from './typing.js';
import { Usages } from './usages.js';
import { isOpaque, type Value } from './values.js';

/**
 * Evaluates terms symbolically and on demand. Only what a result depends on is ever looked at, so the graph of a
 * result is its backward slice.
 */
export class Evaluator<D extends Domain = Domain> {
  readonly budget = new Budget();
  readonly graph = new Graph(this.budget);
  readonly collections = new Collections(this.graph);
  readonly memory: Memory = new Memory(this);
  readonly places: Places = new Places(this);
  readonly objects: Objects = new Objects(this);
  readonly slices: Slices = new Slices(this);
  readonly loops: Loops = new Loops(this);
  readonly calls: Calls = new Calls(this);
  readonly origins: Origins = new Origins(this);
  readonly domain: D;
  readonly types: Types;
  readonly usages: Usages;
  /** The terms of each declaration that have been evaluated. */
  readonly used = new Map<Declaration, Set<Term>>();
  /** The declarations that run as part of the decision, as opposed to its wiring. */
  readonly deciding = new Set<Declaration>();
  /** How many terms have been evaluated under each function that the entry calls. */
  readonly effort = new Map<Declaration, number>();
  private isRecording = true;
  private wiringDepth = 0;

  constructor(
    readonly typing: Typing,
    createDomain: (evaluator: Evaluator) => D,
  ) {
    this.types = typing.types;
    this.usages = new Usages(typing, this.budget);
    this.domain = createDomain(this);
  }

  get isInWiring(): boolean {
    return this.wiringDepth > 0 || this.budget.isTracing;
  }

  value(term: Term, frame: Frame): Value {
    if (this.isRecording) {
      const { declaration } = frame.routine;
      if (!frame.isWiring) this.deciding.add(declaration);
      this.used.set(declaration, (this.used.get(declaration) ?? new Set<Term>()).add(term));
    }
    if (term.kind === 'constant') return this.graph.constant(term.value);
    return remember(
      frame.values,
      term,
      () => this.budget.nested(() => (frame.isWiring ? this.inWiring(term, frame) : this.compute(term, frame))),
      this.graph.never,
    );
  }

  /** Whether all the branches of a path are taken. */
  condition(path: Exit['path'], frame: Frame): Value {
    const { graph } = this;
    let all = graph.true;
    for (const { condition, holds } of path) {
      if (all === graph.false) break;
      const value = this.value(condition, frame);
      all = graph.and(all, holds ? value : graph.not(value));
    }
    return all;
  }

  /** Does work that is not to count as part of the decision's code. */
  aside<T>(work: () => T): T {
    const was = this.isRecording;
    this.isRecording = false;
    try {
      return work();
    } finally {
      this.isRecording = was;
    }
  }

  /** Stands for code whose meaning is not worked out, so that any edit of it, or of what it names, counts. */
  asWritten(declaration: Declaration): Value {
    const named = this.typing
      .lowered(declaration)
      .references.flatMap((term) => (term.kind === 'global' ? (this.typing.declarationOf(term) ?? []) : []))
      .filter(({ kind, file }) => kind !== 'type' && file.pkg === declaration.file.pkg);
    const all = [...new Set([declaration, ...named])];
    for (const each of all) {
      this.used.set(each, this.used.get(each) ?? new Set());
      this.deciding.add(each);
    }
    return this.graph.constant(all.map(({ syntax }) => looseDigestOf(syntax)).join());
  }

  site({ at }: { at: number }, frame: Frame): Site {
    return { file: frame.routine.declaration.file, offset: at };
  }

  private inWiring(term: Term, frame: Frame): Value {
    this.wiringDepth += 1;
    try {
      return this.givenOrComputed(term, frame);
    } finally {
      this.wiringDepth -= 1;
    }
  }

  /** In the wiring, data is taken as given instead of being traced to where it was fetched or decoded. */
  private givenOrComputed(term: Term, frame: Frame): Value {
    const { domain, typing, graph } = this;
    if (term.kind !== 'local' && term.kind !== 'result' && term.kind !== 'select') return this.compute(term, frame);
    const isPart = term.kind === 'select' && domain.input(typing.of(term.base), 0) !== undefined;
    const input = isPart ? undefined : domain.input(typing.of(term), 0);
    return input ?? graph.map(this.compute(term, frame), (leaf) => domain.detached(leaf));
  }

  private compute(term: Term, frame: Frame): Value {
    const { graph, effort } = this;
    const branch = frame.isWiring ? undefined : frame.branch?.declaration;
    if (branch) effort.set(branch, (effort.get(branch) ?? 0) + 1);
    switch (term.kind) {
      case 'constant':
        return graph.constant(term.value);
      case 'local':
        return this.memory.variable(term.variable, { frame, point: term.point });
      case 'global':
        return this.global(term, frame);
      case 'select':
        return this.calls.methodValue(term, frame) ?? this.objects.select(term, frame);
      case 'index':
      case 'has':
        return this.index(term, frame);
      case 'deref':
        return this.memory.behind(this.value(term.base, frame), { frame, point: term.point });
      case 'address':
        return this.places.address(term.base, { frame, point: term.point });
      case 'operation':
        return operate(this, term, frame);
      case 'result':
        return this.calls.result(term.call, frame, term.index);
      case 'composite':
        return this.objects.composite(term, frame);
      case 'closure':
        return graph.make({ kind: 'function', routine: term.routine, lexical: frame });
      case 'assert':
      case 'is':
        return this.assertion(term, frame);
      case 'zero':
      case 'type':
        return this.objects.zero(this.typing.within(term.type(), frame), frame.isWiring);
      case 'parameter':
        return frame.argument?.(term.index) ?? graph.never;
      case 'item':
        return frame.iteration?.entry.item[term.part]() ?? graph.never;
      case 'unknown':
        return this.unknown(term, frame);
    }
  }

  private unknown(term: TermOf<'unknown'>, frame: Frame): Value {
    const { about } = term;
    return this.graph.unresolved(term.name, term.why, this.site(term, frame), () =>
      about ? [this.memory.content(this.value(about.term, frame), { frame, point: about.point })] : [],
    );
  }

  private global(term: TermOf<'global'>, frame: Frame): Value {
    const { member } = term;
    const declaration =
      this.typing.declarationOf(term) ??
      (term.qualified && this.domain.isWorthReading(member) ? this.types.program.load(member) : undefined);
    if (declaration?.kind === 'var') {
      return this.memory.read({ cell: this.origins.global(declaration), path: [] }, { frame, point: term.point });
    }
    if (declaration?.kind === 'const') return this.origins.global(declaration).initial();
    if (
      declaration?.kind === 'func' &&
      declaration.file.pkg.origin !== 'module' &&
      declaration.file.pkg.origin !== 'vendor'
    ) {
      return this.graph.make({ kind: 'function', routine: this.typing.lowered(declaration).routine });
    }
    if (!term.qualified && !declaration && !member.from.imports.some(({ alias }) => alias === '.')) {
      return this.graph.unresolved(member.name, 'no file of the build declares it', this.site(term, frame));
    }
    return this.graph.share(`external ${member.path}.${member.name}`, () =>
      this.graph.make({ kind: 'external', member }),
    );
  }

  private index(term: TermOf<'index' | 'has'>, frame: Frame): Value {
    if (this.typing.uninstantiated(term) !== term) return this.value(term.base, frame);
    const position: Position = { frame, point: term.point };
    const site = this.site(term, frame);
    const key = (): Value => this.value(term.key, frame);
    const shape = this.types.shape(this.typing.of(term.base));
    const modelled = shape.kind === 'map' ? this.domain.index(shape.key, key, site) : undefined;
    if (modelled && term.kind === 'index') return modelled;
    const isTable = modelled && 'element' in shape && shape.element.kind === 'basic';
    if (isTable) return this.graph.operation('listed', modelled);
    const content = this.memory.content(this.value(term.base, frame), position);
    const read = (collection: Value, wanted: Value): Value => {
      const isOwnKey = wanted.kind === 'operation' && wanted.name === 'key' && wanted.args[0] === collection;
      if (isOwnKey) return term.kind === 'has' ? this.graph.true : this.graph.operation('item', ...wanted.args);
      const value = this.graph.operation(term.kind === 'has' ? 'has' : 'get', collection, wanted);
      this.domain.noticed(value, site, position);
      return value;
    };
    if (term.kind === 'has') return this.collections.has(content, key(), read);
    const zero = (): Value =>
      shape.kind === 'slice' ? this.graph.never : this.objects.zero(this.typing.of(term), false);
    return this.collections.get(content, key(), zero, read);
  }

  private assertion(term: TermOf<'assert' | 'is'>, frame: Frame): Value {
    const { graph } = this;
    const wanted = this.typing.within(term.type(), frame);
    return graph.map(this.value(term.base, frame), (leaf) => {
      const fits = leaf.kind === 'constant' ? literalFits(leaf.value, wanted) : undefined;
      if (fits !== undefined && term.kind === 'is') return graph.constant(fits);
      const actual = this.objects.typeOf(leaf);
      const isDecidable = !isOpaque(leaf) && actual && this.types.shape(wanted).kind === 'struct';
      if (isDecidable && !sameNamed(actual, wanted)) return term.kind === 'is' ? graph.false : graph.nil;
      if (term.kind === 'assert') return isOpaque(leaf) ? this.origins.asserted(leaf, wanted) : leaf;
      if (isDecidable || leaf === graph.nil) return graph.constant(leaf !== graph.nil);
      return graph.operation('is', leaf, graph.constant(this.types.nameOf(wanted)));
    });
  }
}
