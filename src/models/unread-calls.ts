import * as library from './library.js';
import { once } from '../core/memo.js';
import { IN_ANOTHER_MODULE } from '../decision/causes.js';
import {
  isContext,
  isOpaque,
  leavesOf,
  likelyName,
  localType,
  looksLike,
  shortName,
  UNKNOWN,
  type Call,
  type Engine,
  type Frame,
  type Outcome,
  type Value,
  type Write,
} from '../go/index.js';
import { accessor, alterations } from './accessors.js';
import { filling } from './binders.js';
import { argument, callName, dataArguments, fullNameOf, guessed, hintOf, pointerArguments, yielding } from './call.js';
import { computation } from './computations.js';
import type { Effects } from './effects.js';
import { decoding, encodedBy } from './encoding.js';
import { errorModel } from './errors.js';
import type { Inputs } from './inputs.js';
import type { Lookups } from './lookups.js';
import { reordering } from './sorting.js';
import { writing } from './writers.js';

/** Calls whose code is not read. Each is a getter, a computation or a lookup, or else it is unresolved. */
export class UnreadCalls {
  constructor(
    private readonly engine: Engine,
    private readonly inputs: Inputs,
    private readonly lookups: Lookups,
    private readonly effects: Effects,
  ) {}

  /** Told from types alone, so that the client need not be traced. */
  isForeignClientCall(call: Call): boolean {
    return looksLike('clientPackage', call.path) && this.isClientCall(call) && !this.isLocal(call);
  }

  outcome(call: Call): Outcome {
    const { path, name, receiver } = call;
    const known =
      accessor(this.engine, this.inputs, call) ??
      errorModel(this.engine, call) ??
      computation(this.engine, call) ??
      decoding(this.engine, this.inputs, call);
    if (known) return known;
    if (library.OUTSIDE_FUNCTION.test(`${path}.${name}`) && !receiver) return this.lookups.outcome(call);
    if (this.isClientCall(call))
      return this.effects.ofKnown(
        call,
        this.callingBack(call, () => this.lookups.outcome(call)),
      );
    const isOnData =
      receiver !== undefined && (path === '' || looksLike('apiPackage', path)) && this.isData(receiver.value());
    if (!receiver && library.INSPECTS.test(`${path}.${name}`))
      return this.unresolved(call, 'reflection is not followed');
    if (
      isOnData ||
      this.isOnUnresolved(call) ||
      library.isPure(path) ||
      (receiver ? looksLike('clientPackage', path) : library.PURE_FUNCTION.test(`${path}.${name}`))
    )
      return this.effects.ofKnown(call, this.pure(call));
    const why = this.isLocal(call) || path === '' ? 'the code behind it was not found' : IN_ANOTHER_MODULE;
    return this.effects.ofUnresolved(call, this.unresolved(call, why));
  }

  private isLocal({ receiver }: Call): boolean {
    return receiver !== undefined && this.engine.types.shape(receiver.type).kind === 'interface';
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
    const isClient = looksLike('clientPackage', path) && !looksLike('apiPackage', path);
    const takesContext = args.some((arg) => isContext(arg.type()));
    if (isClient)
      return (
        takesContext ||
        (receiver !== undefined && looksLike('fetch', name) && (args.length > 0 || name.startsWith('List')))
      );
    const isBlind =
      this.isLocal(call) && args.length > 0 && args.every((arg) => !this.inputs.dataTypes.classify(arg.type()));
    return receiver !== undefined && !library.isPure(path) && (takesContext || isBlind) && looksLike('fetch', name);
  }

  /** A function of its arguments. */
  pure(call: Call): Outcome {
    const { engine } = this;
    const { graph, memory } = engine;
    const { receiver, position, args } = call;
    const isConversion =
      !receiver &&
      args.length === 1 &&
      (/\/types$|^time$|^net$/.test(call.path) || looksLike('apiPackage', call.path)) &&
      this.namesType(call);
    if (isConversion) return { result: () => args[0]?.value() ?? graph.nil };
    return this.callingBack(call, (returned) => {
      const operands = (): Value[] => [
        ...(receiver ? [memory.content(receiver.value(), position)] : []),
        ...dataArguments(engine, call),
        ...encodedBy(engine, call),
        ...returned(),
      ];
      const value = once(() => {
        guessed(engine, call, 'purePackage', call.path);
        return receiver ? graph.apply('method', call.name, operands()) : graph.call(fullNameOf(call), ...operands());
      });
      return {
        ...yielding(engine, value),
        writes: () =>
          reordering(engine, call, returned) ??
          writing(engine, call, value) ?? [...this.changes(call, value), ...this.fills(call, value)],
      };
    });
  }

  /** A call that is made for its effect changes its receiver. */
  private changes(call: Call, value: () => Value): Write[] {
    const { step, position, receiver } = call;
    const { places } = this.engine;
    const target = receiver && step.callee.kind === 'select' ? step.callee.base : undefined;
    const isOwn =
      target?.kind === 'local' ? target.variable.initial.kind !== 'parameter' : guessed(this.engine, call, 'store');
    if (!target || !isOwn || !step.discarded || target.kind === 'result') return [];
    const held = target.kind === 'local' ? this.engine.value(target, position.frame) : undefined;
    return [
      { pointer: held?.kind === 'pointer' || held?.kind === 'map' ? held : places.address(target, position), value },
    ];
  }

  /** A library may write into a buffer or a plain variable that it is pointed at. Objects it only reads, or copies. */
  private fills(call: Call, value: () => Value): Write[] {
    const { types, objects } = this.engine;
    const copied = call.name === 'DeepCopyInto' ? call.receiver : undefined;
    const isFilled = (pointer: Value): boolean => {
      const type = objects.typeOf(pointer) ?? UNKNOWN;
      const isBuffer =
        !localType(type) && !this.inputs.dataTypes.classify(type) && types.shape(type).kind !== 'unknown';
      return pointer.kind === 'pointer' && pointer.cell.born !== undefined && (isBuffer || copied !== undefined);
    };
    const content = copied ? () => this.engine.memory.content(copied.value(), call.position) : value;
    return pointerArguments(call)
      .filter(isFilled)
      .map((pointer) => ({ pointer, value: content }));
  }

  private namesType({ path, name, site }: Call): boolean {
    if (!library.CONSTANT_PACKAGE.test(path)) return !looksLike('plainFunction', name);
    return this.engine.types.program.load({ path, name, from: site.file })?.kind === 'type';
  }

  unresolved(call: Call, why: string): Outcome {
    const { engine } = this;
    const { graph } = engine;
    const { declaration, path, receiver, name } = call;
    const owner = [
      likelyName(declaration?.file.pkg.importPath ?? path),
      declaration ? '' : hintOf(receiver?.type).split('.')[0],
    ];
    const full = [...owner, declaration ? shortName(declaration) : name].filter(Boolean).join('.');
    return this.callingBack(call, (returned) => {
      const held = (): Value[] =>
        receiver && !declaration
          ? leavesOf(receiver.value()).filter((leaf) => (isOpaque(leaf) ? this.isData(leaf) : leaf.kind === 'list'))
          : [];
      const value = once(() =>
        graph.unresolved(full, why, call.site, () => [...held(), ...dataArguments(engine, call), ...returned()]),
      );
      const filled = (): Value[] =>
        pointerArguments(call).filter((pointer) => pointer.kind === 'pointer' && pointer.cell.born !== undefined);
      const writes = (): Write[] => [
        ...filled().map((pointer) => ({ pointer, value: () => filling(engine, call, pointer, value()) })),
        ...alterations(engine, call, () => graph.unresolved(full, why, call.site)),
      ];
      return { ...yielding(engine, value), writes };
    });
  }

  /** Runs the functions that a call is handed. `outcome` can depend on what they return. */
  private callingBack(call: Call, outcome: (returned: () => Value[]) => Outcome): Outcome {
    const { engine } = this;
    const { graph, calls, types } = engine;
    const functions = call.args
      .filter((arg) => types.underlying(arg.type()).kind === 'func')
      .flatMap((arg) => leavesOf(arg.value()));
    const passed = (index: number): Value =>
      graph.unknown(
        'passed',
        graph.constant(index),
        ...(library.isPure(call.path) ? dataArguments(engine, call) : [plain.result(0)]),
      );
    const given = (index: number): Value =>
      library.COMPARES_ITEMS.test(callName(call))
        ? engine.collections.get(
            argument(engine, call, 0),
            passed(index),
            () => graph.never,
            (items, key) => graph.operation('get', items, key),
          )
        : passed(index);
    const callbacks = functions.flatMap((callee) => calls.callBack(call, callee, given));
    const plain: Outcome = outcome(() => []);
    if (callbacks.length === 0) return plain;
    return {
      ...outcome(() => callbacks.flatMap((frame) => this.leftBy(frame, call))),
      callbacks,
    };
  }

  /** What a callback returns, and what it has changed in the things that the call is pointed at. */
  private leftBy(callback: Frame, call: Call): Value[] {
    const { calls, memory } = this.engine;
    const changed = pointerArguments(call).flatMap((pointer) => {
      const after = memory.content(pointer, calls.end(callback));
      return after === memory.content(pointer, call.position) ? [] : [after];
    });
    return [...callback.routine.results.map((_, index) => calls.returned(callback, index)), ...changed];
  }
}
