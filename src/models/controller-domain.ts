import * as library from './library.js';
import {
  isOpaque,
  leavesOf,
  looksLike,
  pointee,
  type Call,
  type CallStep,
  type Declaration,
  type Domain,
  type Engine,
  type ExprOf,
  type Frame,
  type Member,
  type Outcome,
  type Position,
  type Site,
  type Type,
  type Value,
  type Variable,
} from '../go/index.js';
import { keptUnderKey } from './binders.js';
import { guessed, hintOf } from './call.js';
import { contextValue } from './contexts.js';
import { Effects } from './effects.js';
import { Settings } from './flags.js';
import { Gates } from './gates.js';
import { Inputs } from './inputs.js';
import { Lookups } from './lookups.js';
import { merging } from './merging.js';
import { schemeModel } from './schemes.js';
import { TaggedSettings } from './tags.js';
import { UnreadCalls } from './unread-calls.js';

export interface Reading {
  site: Site;
  position: Position;
}

/** Tells the evaluator what the libraries and the data of a Kubernetes controller mean. */
export class ControllerDomain implements Domain {
  readonly inputs: Inputs;
  /** Where the code reads each input. */
  readonly readings = new Map<Value, Reading[]>();
  readonly settings: Settings;
  private readonly tags: TaggedSettings;
  private readonly gates: Gates;
  private readonly lookups: Lookups;
  private readonly effects: Effects;
  private readonly unread: UnreadCalls;

  constructor(
    private readonly engine: Engine,
    private readonly entry?: Declaration,
    private readonly opaque: ReadonlySet<Declaration> = new Set(),
    readonly countsSideEffects = false,
  ) {
    this.inputs = new Inputs(engine);
    this.settings = new Settings(engine);
    this.tags = new TaggedSettings(engine, this.inputs);
    this.gates = new Gates(engine);
    this.lookups = new Lookups(engine, this.inputs);
    this.effects = new Effects(engine, countsSideEffects);
    this.unread = new UnreadCalls(engine, this.inputs, this.lookups, this.effects);
  }

  /** Points to everything that the decision does outside the process. */
  get world(): Value {
    return this.effects.world;
  }

  input(type: Type, ordinal: number): Value | undefined {
    return this.inputs.root(type, ordinal);
  }

  isApiType(type: Type): boolean {
    return this.inputs.dataTypes.classify(type)?.role === 'object';
  }

  narrowed(input: Value, given: () => Value[]): Value {
    return this.inputs.narrowed(input, given);
  }

  generalised(value: Value, isUntraceable: boolean): Value | undefined {
    return this.inputs.generalised(value, isUntraceable);
  }

  uncalled(parameter: Variable, type: Type): Value | undefined {
    return this.settings.passedTo(parameter) ?? this.inputs.uncalled(parameter, type);
  }

  typed(value: Value, type: Type): Value {
    return this.inputs.typed(value, type);
  }

  detached(value: Value): Value {
    const plain = this.inputs.detached(value);
    if (!this.readings.has(plain)) this.readings.set(plain, this.readings.get(value) ?? []);
    return plain;
  }

  member(value: Value, name: string): Value {
    return this.inputs.member(value, name);
  }

  tagged(owner: Type, name: string): Value | undefined {
    return this.tags.of(owner, name);
  }

  bound(literal: ExprOf<'composite'>, frame: Frame): Value | undefined {
    return this.settings.declared(literal, frame);
  }

  keptUnderKey(keeper: CallStep | ExprOf<'composite'>, frame: Frame): Value | undefined {
    return keptUnderKey(this.engine, keeper, frame);
  }

  index(keyType: Type, key: () => Value, site: Site): Value | undefined {
    return this.gates.index(keyType, key, site);
  }

  isWorthReading(member: Member): boolean {
    return (
      (!this.engine.isCoarse && library.CONSTANT_PACKAGE.test(member.path)) ||
      this.engine.types.program.isVendored(member)
    );
  }

  noticed(value: Value, site: Site, position: Position): void {
    for (const leaf of leavesOf(value).filter(isOpaque)) {
      const readings = this.readings.get(leaf) ?? [];
      if (readings.length < 50) this.readings.set(leaf, [...readings, { site, position }]);
    }
  }

  intercept(call: Call): Outcome | undefined {
    const { declaration, name, path, receiver } = call;
    const { engine } = this;
    const { graph } = engine;
    if (declaration && this.opaque.has(declaration))
      return this.unread.unresolved(call, 'the configuration marks it as opaque');
    if (this.onlyObserves(call)) {
      if (!guessed(engine, call, 'observerPackage', path))
        guessed(engine, call, 'observerType', hintOf(receiver?.type));
      return { result: () => graph.unknown('observer') };
    }
    const gate = this.gates.model(call);
    if (gate) return gate;
    if (receiver && guessed(engine, call, 'copier'))
      return call.args.length === 0 ? { result: () => receiver.value() } : this.unread.pure(call);
    if (path === 'context' && receiver && name === 'Value') return contextValue(this.engine, call);
    if (path === 'context' && receiver) return { result: () => graph.unknown('observer') };
    if (receiver && /^(?:Now|Since|Until)$/.test(name) && guessed(engine, call, 'clockPackage', path))
      return this.lookups.clock(call);
    const copied = schemeModel(this.engine, call) ?? merging(this.engine, call);
    if (copied) return copied;
    const origin = declaration?.file.pkg.origin;
    if (
      looksLike('generatedClient', path) ||
      origin === 'module' ||
      (origin === 'vendor' && !this.isWorthEntering(call))
    )
      return this.unread.outcome(call);
    if (!declaration)
      return (
        this.settings.model(call) ?? (this.unread.isForeignClientCall(call) ? this.unread.outcome(call) : undefined)
      );
    const isElsewhere = origin === 'local' && declaration.file.pkg !== this.entry?.file.pkg;
    return isElsewhere && this.lookups.onlyFetches(call, declaration) ? this.lookups.outcome(call) : undefined;
  }

  foreign(call: Call): Outcome | Declaration {
    const { program } = this.engine.types;
    const owner = call.receiver && pointee(call.receiver.type);
    const member = { path: call.path, name: owner?.kind === 'named' ? owner.name : call.name, from: call.site.file };
    const isVendored = owner?.kind !== 'foreign' && program.isVendored(member) && this.isWorthEntering(call);
    const loaded = isVendored ? program.load(member) : undefined;
    const declaration = owner ? loaded?.file.pkg.find(call.name, loaded.name) : loaded;
    return declaration?.kind === 'func' ? declaration : this.unread.outcome(call);
  }

  unknown(call: Call, outcome: Outcome): Outcome {
    return this.effects.ofUnresolved(call, outcome);
  }

  private onlyObserves({ path, receiver, declaration, step, args }: Call): boolean {
    const { typing, types } = this.engine;
    if (!looksLike('observerPackage', path) && !looksLike('observerType', hintOf(receiver?.type))) return false;
    if (!declaration) return !looksLike('apiPackage', path);
    // A package of the source may decide something, whatever it is called.
    const givesData = typing
      .results(step)
      .some((type) => !('path' in types.shape(type)) && !looksLike('observerResult', hintOf(type)));
    const mayWrite = step.args.some((arg) => arg.kind === 'address') || args.some((arg) => arg.type().kind === 'func');
    return (step.discarded || !givesData) && !mayWrite && path !== this.entry?.file.pkg.importPath;
  }

  /** Vendored code is followed where it is handed something to read keys or fields from. */
  private isWorthEntering({ path, args }: Call): boolean {
    const { types } = this.engine;
    const isReadable = (type: Type): boolean =>
      types.shape(type).kind === 'map' || type.kind === 'foreign' || this.inputs.dataTypes.classify(type) !== undefined;
    return !library.isPure(path) && !looksLike('clientPackage', path) && args.some((arg) => isReadable(arg.type()));
  }
}
