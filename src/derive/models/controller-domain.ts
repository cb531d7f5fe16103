import type { Call, Domain, Outcome, Write } from '../../go/domain.js';
import type { Evaluator } from '../../go/evaluator.js';
import { shortName, type Declaration, type Site } from '../../go/file.js';
import type { Frame, Position } from '../../go/frames.js';
import type { TermOf, Variable } from '../../go/ir.js';
import { likelyName, type Member } from '../../go/program.js';
import { UNKNOWN, type Type } from '../../go/types.js';
import { isOpaque, leavesOf, once, type Value } from '../../go/values.js';
import { argument, callName, dataArguments, hintOf, isContext, pointerArguments, yielding } from './call.js';
import { computation } from './computations.js';
import { Settings } from './flags.js';
import { Gates } from './gates.js';
import { Inputs } from './inputs.js';
import * as library from './library.js';
import { Lookups } from './lookups.js';

export interface Reading {
  site: Site;
  position: Position;
}

/** Tells the evaluator what the libraries and the data of a Kubernetes controller mean. */
export class ControllerDomain implements Domain {
  readonly inputs: Inputs;
  /** Where the code reads each input. */
  readonly readings = new Map<Value, Reading[]>();
  /** Points to everything that the decision does outside the process. */
  readonly world: Value;
  private readonly settings: Settings;
  private readonly gates: Gates;
  private readonly lookups: Lookups;

  constructor(
    private readonly evaluator: Evaluator,
    private readonly entry: Declaration,
    private readonly opaque: ReadonlySet<Declaration>,
  ) {
    this.inputs = new Inputs(evaluator);
    this.settings = new Settings(evaluator);
    this.gates = new Gates(evaluator);
    this.lookups = new Lookups(evaluator, this.inputs);
    this.world = evaluator.objects.allocate(UNKNOWN, () => evaluator.graph.nil, undefined);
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

  generalised(value: Value): Value | undefined {
    return this.inputs.generalised(value);
  }

  uncalled(parameter: Variable, type: Type): Value | undefined {
    return this.inputs.uncalled(parameter, type);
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
    return this.inputs.tagged(owner, name);
  }

  bound(literal: TermOf<'composite'>, frame: Frame): Value | undefined {
    return this.settings.declared(literal, frame);
  }

  index(keyType: Type, key: () => Value, site: Site): Value | undefined {
    return this.gates.index(keyType, key, site);
  }

  isWorthReading(member: Member): boolean {
    return library.CONSTANT_PACKAGE.test(member.path) || this.evaluator.types.program.isVendored(member);
  }

  noticed(value: Value, site: Site, position: Position): void {
    for (const leaf of leavesOf(value).filter(isOpaque)) {
      const readings = this.readings.get(leaf) ?? [];
      if (readings.length < 50) this.readings.set(leaf, [...readings, { site, position }]);
    }
  }

  intercept(call: Call): Outcome | undefined {
    const { declaration, name, path, receiver } = call;
    const { graph } = this.evaluator;
    if (declaration && this.opaque.has(declaration))
      return this.unresolved(call, 'the configuration marks it as opaque');
    if (this.onlyObserves(call)) return { result: () => graph.operation('observer') };
    const gate = this.gates.model(call);
    if (gate) return gate;
    if (receiver && name === 'DeepCopy') return { result: () => receiver.value() };
    if (path === 'context' && receiver)
      return { result: () => graph.operation(name === 'Value' ? 'context value' : 'observer') };
    const origin = declaration?.file.pkg.origin;
    if (
      library.GENERATED_CLIENT.test(path) ||
      origin === 'module' ||
      (origin === 'vendor' && !this.isWorthEntering(call))
    )
      return this.modelled(call);
    if (!declaration)
      return (
        this.settings.model(call) ??
        (this.isClientCall(call) && library.CLIENT_PACKAGE.test(path) && !this.isLocal(call)
          ? this.modelled(call)
          : undefined)
      );
    const isElsewhere = origin === 'local' && declaration.file.pkg !== this.entry.file.pkg;
    return isElsewhere && this.lookups.onlyFetches(call, declaration) ? this.lookups.outcome(call) : undefined;
  }

  foreign(call: Call): Outcome | Declaration {
    const { program } = this.evaluator.types;
    const member = { path: call.path, name: call.name, from: call.site.file };
    const isVendored = !call.receiver && program.isVendored(member) && this.isWorthEntering(call);
    const declaration = isVendored ? program.load(member) : undefined;
    return declaration?.kind === 'func' ? declaration : this.modelled(call);
  }

  private modelled(call: Call): Outcome {
    const { path, name, receiver } = call;
    const known = this.getter(call) ?? computation(this.evaluator, call) ?? this.decoding(call);
    if (known) return known;
    if (library.OUTSIDE_FUNCTION.test(`${path}.${name}`) && !receiver) return this.lookups.outcome(call);
    if (this.isClientCall(call))
      return this.acting(
        call,
        this.callingBack(call, () => this.lookups.outcome(call)),
      );
    const isOnData =
      receiver !== undefined && (path === '' || library.API_PACKAGE.test(path)) && this.isData(receiver.value());
    if (!receiver && library.INSPECTS.test(`${path}.${name}`))
      return this.unresolved(call, 'reflection is not followed');
    if (isOnData || this.isOnUnresolved(call) || this.isPure(path) || (receiver && library.CLIENT_PACKAGE.test(path)))
      return this.acting(call, this.pure(call));
    return this.acting(
      call,
      this.unresolved(
        call,
        this.isLocal(call) || path === '' ? 'the code behind it was not found' : 'its code is in another module',
      ),
    );
  }

  private onlyObserves({ path, receiver, declaration, step, args }: Call): boolean {
    const { typing, types } = this.evaluator;
    if (!library.OBSERVER_PACKAGE.test(path) && !library.OBSERVER_TYPE.test(hintOf(receiver?.type))) return false;
    if (!declaration) return true;
    // A package of the source may decide something, whatever it is called.
    const givesData = typing
      .results(step)
      .some((type) => !('path' in types.shape(type)) && !/Log|Scope|Metric|Context/.test(hintOf(type)));
    const mayWrite = step.args.some((arg) => arg.kind === 'address') || args.some((arg) => arg.type().kind === 'func');
    return (step.discarded || !givesData) && !mayWrite && path !== this.entry.file.pkg.importPath;
  }

  private isLocal({ receiver }: Call): boolean {
    return receiver !== undefined && this.evaluator.types.shape(receiver.type).kind === 'interface';
  }

  private isPure(path: string): boolean {
    return library.isStandard(path) || library.PURE_PACKAGE.test(path) || library.API_PACKAGE.test(path);
  }

  private isData(value: Value): boolean {
    return leavesOf(value).every((leaf) => leaf.kind !== 'input' || leaf.role !== 'state');
  }

  /** A chain of calls that cannot be followed is reported once, at its start. */
  private isOnUnresolved({ receiver }: Call): boolean {
    const start = (value: Value): Value => (value.kind === 'operation' && value.args[0] ? start(value.args[0]) : value);
    return (
      receiver !== undefined &&
      leavesOf(receiver.value())
        .map(start)
        .every((leaf) => leaf.kind === 'source' && leaf.source === 'unresolved')
    );
  }

  private isClientCall(call: Call): boolean {
    const { path, name, receiver, args } = call;
    const isClient = library.CLIENT_PACKAGE.test(path) && !library.API_PACKAGE.test(path);
    const takesContext = args.some((arg) => isContext(arg.type()));
    if (isClient)
      return (
        takesContext ||
        (receiver !== undefined && library.FETCHES.test(name) && (args.length > 0 || name.startsWith('List')))
      );
    return receiver !== undefined && !this.isPure(path) && takesContext && library.FETCHES.test(name);
  }

  /** Vendored code is followed where it is handed something to read keys or fields from. */
  private isWorthEntering({ path, args }: Call): boolean {
    const { types } = this.evaluator;
    const isReadable = (type: Type): boolean =>
      types.shape(type).kind === 'map' || type.kind === 'foreign' || this.inputs.dataTypes.classify(type) !== undefined;
    return !this.isPure(path) && !library.CLIENT_PACKAGE.test(path) && args.some((arg) => isReadable(arg.type()));
  }

  /** `GetX()` is the field X. */
  private getter({ name, args, receiver, position, site, path }: Call): Outcome | undefined {
    const field = /^Get(\p{Lu}\w*)$/u.exec(name)?.[1];
    if (!receiver || field === undefined || args.length > 0) return undefined;
    const { objects, graph } = this.evaluator;
    if (!library.METADATA_FIELDS.has(field) && field !== 'ObjectMeta' && library.CLIENT_PACKAGE.test(path))
      return undefined;
    const read = (): Value => {
      const value = objects.field(
        graph.map(receiver.value(), (leaf) => (isOpaque(leaf) ? this.typed(leaf, receiver.type) : leaf)),
        field,
        position,
      );
      this.noticed(value, site, position);
      return value;
    };
    return yielding(this.evaluator, once(read));
  }

  /** `Unmarshal(data, &v)`: the fields of `v` become inputs of their own. */
  private decoding(call: Call): Outcome | undefined {
    if (!library.DECODES.test(call.name) || call.args.length === 0 || call.name.endsWith('String')) return undefined;
    const { graph, objects, types } = this.evaluator;
    const data = once(() =>
      graph.operation(
        'decoded',
        call.receiver && call.args.length === 1 ? call.receiver.value() : argument(this.evaluator, call, 0),
      ),
    );
    const decoded = (pointer: Value): Value => {
      const type = objects.typeOf(pointer) ?? UNKNOWN;
      if (types.shape(type).kind !== 'struct' && !this.inputs.dataTypes.classify(type)) return data();
      if (!call.position.frame.isWiring) return this.inputs.object(types.nameOf(type), data(), type);
      return this.inputs.config(type);
    };
    const targets = (): Value[] =>
      (call.args.length === 1 ? call.args : call.args.slice(1))
        .flatMap((arg) => leavesOf(arg.value()))
        .filter(({ kind }) => kind === 'pointer');
    return {
      result: () => graph.operation('result', data()),
      writes: () => targets().map((pointer) => ({ pointer, value: () => decoded(pointer) })),
    };
  }

  /** A function of its arguments. A method that is called for its effect changes its receiver. */
  private pure(call: Call): Outcome {
    const { evaluator } = this;
    const { graph, memory, places } = evaluator;
    const { receiver, step, position, args } = call;
    const isConversion =
      !receiver &&
      args.length === 1 &&
      (/\/types$|^time$|^net$/.test(call.path) || library.API_PACKAGE.test(call.path)) &&
      this.namesType(call);
    if (isConversion) return { result: () => args[0]?.value() ?? graph.nil };
    return this.callingBack(call, (returned) => {
      const operands = (): Value[] => [
        ...(receiver ? [memory.content(receiver.value(), position)] : []),
        ...dataArguments(evaluator, call),
        ...returned(),
      ];
      const value = once(() => graph.operation(callName(call), ...operands()));
      const changed =
        step.callee.kind === 'select' && step.callee.base.kind === 'local'
          ? step.callee.base
          : /^Fprint/.test(call.name)
            ? step.args[0]
            : undefined;
      const writes = (): Write[] => {
        const isOwn =
          changed && step.discarded && !(changed.kind === 'local' && changed.variable.initial.kind === 'parameter');
        if (!isOwn) return [];
        const held = evaluator.value(changed, position.frame);
        return [
          { pointer: held.kind === 'pointer' || held.kind === 'map' ? held : places.address(changed, position), value },
        ];
      };
      return { ...yielding(evaluator, value), writes };
    });
  }

  private namesType({ path, name, site }: Call): boolean {
    if (!library.CONSTANT_PACKAGE.test(path))
      return !/^(?:Parse|New|Get|Is|Lookup|Split|Join|Sleep|After|Until|Since|Unix|Set)/.test(name);
    return this.evaluator.types.program.load({ path, name, from: site.file })?.kind === 'type';
  }

  private unresolved(call: Call, why: string): Outcome {
    const { evaluator } = this;
    const { graph } = evaluator;
    const { declaration, path, receiver, name } = call;
    const owner = [
      likelyName(declaration?.file.pkg.importPath ?? path),
      declaration ? '' : hintOf(receiver?.type).split('.')[0],
    ];
    const full = [...owner, declaration ? shortName(declaration) : name].filter(Boolean).join('.');
    return this.callingBack(call, (returned) => {
      const held = (): Value[] =>
        receiver && !declaration
          ? leavesOf(receiver.value()).filter((leaf) => isOpaque(leaf) && this.isData(leaf))
          : [];
      const value = once(() =>
        graph.unresolved(full, why, call.site, () => [...held(), ...dataArguments(evaluator, call), ...returned()]),
      );
      const filled = (): Value[] =>
        pointerArguments(call).filter((pointer) => pointer.kind === 'pointer' && pointer.cell.born !== undefined);
      return { ...yielding(evaluator, value), writes: () => filled().map((pointer) => ({ pointer, value })) };
    });
  }

  /** Runs the functions that a call is handed. `outcome` can depend on what they return. */
  private callingBack(call: Call, outcome: (returned: () => Value[]) => Outcome): Outcome {
    const { evaluator } = this;
    const { graph, calls, types } = evaluator;
    const functions = call.args
      .filter((arg) => types.underlying(arg.type()).kind === 'func')
      .flatMap((arg) => leavesOf(arg.value()));
    const given = (): Value =>
      this.isPure(call.path) ? graph.operation('passed', ...dataArguments(evaluator, call)) : plain.result(0);
    const callbacks = functions.flatMap((callee) => calls.callBack(call, callee, given));
    const plain: Outcome = outcome(() => []);
    if (callbacks.length === 0) return plain;
    return {
      ...outcome(() =>
        callbacks.flatMap((frame) => frame.routine.results.map((_, index) => calls.returned(frame, index))),
      ),
      callbacks,
    };
  }

  /** A call that changes something outside the process is part of what a decision does. */
  private acting(call: Call, outcome: Outcome): Outcome {
    const { evaluator } = this;
    const { graph } = evaluator;
    const isOutside = call.receiver !== undefined && !this.isPure(call.path);
    if (call.position.frame.isWiring || !isOutside || !library.ACTS.test(call.name)) return outcome;
    const value = (before: () => Value): Value =>
      graph.operation('effect', before(), graph.constant(call.name), ...dataArguments(evaluator, call));
    return { ...outcome, writes: () => [...(outcome.writes?.() ?? []), { pointer: this.world, value }] };
  }
}
