import { once, PairMap, remember } from '../../core/memo.js';
import type { Machine } from '../eval/machine.js';
import { holdsData } from '../eval/coarse.js';
import { Frame, type Cell, type Position, type Value } from '../eval/values.js';
import type { Region, Routine } from '../ir/ir.js';
import { shortName, type Declaration } from '../syntax/file.js';
import { fieldsOf, localType } from '../types/members.js';
import { likelyName } from '../types/program.js';
import { pointee, sameNamed, UNKNOWN, type Type } from '../types/types.js';
import { callersOf, type Caller } from './callers.js';
import { anySource, tracedWhole, type Trace } from './trace.js';
import { hasSettings, isLost } from './widening.js';

/** Traces what the decision is handed (parameters, fields and package-level variables) back through the wiring. */
export class Origins {
  private readonly roots = new Map<Region, Frame>();
  private readonly globals = new Map<Declaration, Cell>();
  private readonly instances = new Map<Declaration, Value>();
  private readonly underWay = new Map<string, number>();
  private readonly fields = new PairMap<Value | Cell, string, Value>();

  constructor(private readonly machine: Machine) {}

  open(routine: Routine, isWiring: boolean, lexical?: Frame, from?: Position): Frame {
    const { graph, typing, types } = this.machine;
    const known = new Map<number, Value>();
    const shapes = (): string[] => routine.parameters.map((each) => types.shape(typing.ofVariable(each)).kind);
    // The wiring takes all objects of a kind for one, but two parameters may come from an old and a new one.
    const distinct = (index: number, value: Value): Value => {
      const mayRepeat =
        !isWiring && index > 0 && (value.kind === 'input' || value.kind === 'operation' || value.kind === 'choice');
      const isRepeat =
        mayRepeat &&
        shapes().some(
          (shape, other, all) =>
            other < index && shape === all[index] && this.machine.aside(() => argument(other)) === value,
        );
      if (!isRepeat) return value;
      return value.kind === 'input'
        ? graph.make({ ...value, ordinal: index })
        : graph.unknown('plumbing', value, graph.constant(index));
    };
    const argument = (index: number): Value =>
      remember(known, index, () => distinct(index, this.parameter(routine, index, isWiring)), graph.never);
    return new Frame(routine.body.region, { isWiring, lexical, from, argument });
  }

  framesOf(region: Region): Frame[] {
    const { outer, loop } = region;
    const enclosing = outer ? this.framesOf(outer.block.region) : [];
    const { loops, isCoarse } = this.machine;
    if (loop)
      return enclosing.flatMap((frame) => (isCoarse ? loops.anyRound(loop, frame) : loops.iterations(loop, frame)));
    const frame = this.roots.get(region) ?? this.open(region.routine, true, enclosing[0]);
    this.roots.set(region, frame);
    return [frame];
  }

  global(declaration: Declaration): Cell {
    const { typing, calls, graph } = this.machine;
    const type = (): Type => typing.ofDeclaration(declaration);
    const declared = (): Value =>
      graph.either(
        declaration.name,
        this.framesOf(typing.lowered(declaration).routine.body.region).map((frame) => calls.returned(frame, 0)),
      );
    let known: Value | undefined;
    const initial = (): Value => {
      if (declaration.kind === 'const' || declaration.file.pkg.origin !== 'local') return declared();
      // A store that reads the variable it assigns gets what the other stores give.
      const meanwhile = (): Value => this.machine.stores.ofGlobal(declaration, declared());
      const traced = (): Value => (known ??= this.variable(declaration, type(), declared()));
      const key = `${declaration.file.path} ${declaration.name}`;
      const value = known ?? this.unlessUnderWay(key, 2, (isAgain) => (isAgain ? meanwhile() : traced()));
      return value === graph.never ? declared() : value;
    };
    const cell = this.globals.get(declaration) ?? { type, initial };
    this.globals.set(declaration, cell);
    return cell;
  }

  /** A pointer to any struct of a type: each field is whatever the source ever puts there. */
  instance(type: Type): Value | undefined {
    const named = localType(type);
    if (!named || this.machine.types.shape(named).kind !== 'struct') return undefined;
    const instance = this.instances.get(named.declaration) ?? this.anyOf(named);
    this.instances.set(named.declaration, instance);
    return instance;
  }

  /** An opaque value that the code asserts to be of a type, such as options kept in a context. */
  asserted(value: Value, type: Type): Value {
    const typed = this.machine.domain.typed(value, type);
    const isContextValue = value.kind === 'source' && value.name === 'context.Value';
    return isContextValue ? (this.machine.domain.input(type, 0) ?? this.instance(type) ?? value) : typed;
  }

  /** A field of a struct that the wiring built, which other code may have assigned since. */
  wiredField(holder: Value, name: string, read: () => Value, forDecision: boolean): Value {
    const type = pointee(this.machine.objects.typeOf(holder) ?? UNKNOWN);
    if (!localType(type) || this.machine.domain.isApiType(type)) return read();
    const amended = (): Value => this.machine.stores.amended(type, name, read());
    if (!forDecision) return amended();
    return this.fields.get(
      holder,
      `${name} ${read().id}`,
      () => this.field(type, name, amended),
      this.machine.graph.never,
    );
  }

  private anyOf(type: Type): Value {
    const proxy = this.proxy(type, '', (name) => this.machine.stores.ofAny(type, name));
    return this.machine.objects.allocate(type, () => proxy, undefined);
  }

  private variable(declaration: Declaration, type: Type, declared: Value): Value {
    const { stores } = this.machine;
    const { file, syntax } = declaration;
    const embedded = /\/\/go:embed (.*)\s+(?:var )?$/.exec(
      file.text.slice(Math.max(syntax.start - 200, 0), syntax.start),
    )?.[1];
    if (embedded !== undefined)
      return this.machine.graph.unresolved(embedded, 'an embedded file is not read', { file, offset: syntax.start });
    const name = [likelyName(declaration.file.pkg.importPath), declaration.name] as const;
    const isDecoded =
      declaration.spec.get('value') === undefined || this.machine.usages.storesToGlobal(declaration).length > 0;
    const { domain } = this.machine;
    const isFixedObject = declared.kind !== 'constant' && domain.isApiType(type);
    const input = isDecoded && !isFixedObject ? domain.input(type, 0) : undefined;
    const value =
      input ??
      tracedWhole(this.machine, {
        name,
        type,
        ordinal: 0,
        isField: true,
        sources: () => [{ value: stores.ofGlobal(declaration, declared) }],
      });
    const isUntraced =
      value.kind === 'input' && value.role === 'state' && declared.kind === 'constant' && declared.value;
    return isUntraced ? this.machine.graph.make({ ...value, default: String(declared.value) }) : value;
  }

  private parameter(routine: Routine, index: number, isWiring: boolean): Value {
    const { typing, calls, domain, memory } = this.machine;
    const variable = index < 0 ? routine.receiver : routine.parameters[index];
    const type = variable ? typing.ofVariable(variable) : UNKNOWN;
    const ordinal = routine.parameters
      .slice(0, Math.max(index, 0))
      .filter((each) => sameNamed(typing.ofVariable(each), type)).length;
    const input = domain.input(type, isWiring ? 0 : ordinal);
    const root = isWiring ? shortName(routine.declaration) : 'entry';
    const name = [root, index < 0 ? 'receiver' : `parameter ${index + 1}`] as const;
    const untraced = (): Value => tracedWhole(this.machine, { name, type, ordinal, sources: () => [] });
    const plain = this.machine.types.underlying(type).kind === 'basic' ? index : undefined;
    const found = once(() => this.machine.budget.bounded(() => callersOf(this.machine, routine, plain)));
    const callers = (): Caller[] => found()?.followed ?? [];
    const sources = (): { value: Value; position?: Position }[] => [
      ...callers().map(({ step, frame }) => ({
        value: calls.argumentAt(step, frame, routine, index),
        position: { frame, point: step.before },
      })),
      ...(callers().length > 0 && found()?.hasMore ? [{ value: untraced() }] : []),
    ];
    if (input)
      return isWiring
        ? input
        : domain.narrowed(input, () => sources().map(({ value, position }) => memory.content(value, position)));
    const isStruct = this.instance(type) !== undefined;
    if (this.machine.isCoarse && holdsData(this.machine.types, type)) return untraced();
    if (isStruct && (index < 0 || callers().length === 0)) {
      const any = (isWiring ? this.instance(type) : undefined) ?? this.anyOf(pointee(type));
      return type.kind === 'pointer' ? any : memory.behind(any, undefined);
    }
    if (variable && callers().length === 0) return domain.uncalled(variable, type) ?? untraced();
    const trace = { name, type, ordinal, sources, origin: `callers of ${root}`, decides: !isWiring };
    return isWiring && !isStruct ? anySource(this.machine, trace, (value) => value) : this.traced(trace);
  }

  private field(owner: Type, name: string, value: () => Value): Value {
    const { objects, types, domain, usages } = this.machine;
    const type = objects.fieldType(owner, name);
    const fields = fieldsOf(types, owner);
    const isData = domain.input(type, 0) !== undefined;
    const earlier = isData
      ? fields.slice(
          0,
          fields.findIndex((field) => field.name === name),
        )
      : [];
    const ordinal = earlier.filter((field) => sameNamed(field.type(), type)).length;
    const sources = once(() => [{ value: value() }]);
    const isEverSet = (): boolean =>
      usages.storesToField(owner, name).length > 0 ||
      usages.literalsOf(owner, name).some(({ elements }) => elements.some((each) => each.name === name));
    const isFilledInCode = (): boolean =>
      fields.every(({ tag }) => !tag) &&
      usages
        .literalsOf(owner, name)
        .some(({ elements }) => elements.some((each) => each.name === name && each.value.kind === 'composite'));
    return (
      domain.input(type, ordinal) ??
      this.traced({
        name: [types.nameOf(owner), name],
        type,
        ordinal,
        sources,
        isField: true,
        decides: true,
        isFilledInCode,
        isEverSet,
      })
    );
  }

  /** A struct is not traced until one of its fields is wanted. */
  private traced(trace: Trace): Value {
    const { graph, objects } = this.machine;
    const { type, name } = trace;
    if (!this.instance(type)) return tracedWhole(this.machine, trace);
    const struct = pointee(type);
    const across = (part: (value: Value, position: Position | undefined) => Value): Value =>
      anySource(this.machine, trace, part);
    const proxy = this.proxy(struct, name.join(), (field) =>
      this.fieldOfOne(struct, field, () =>
        across((value, position) =>
          graph.map(value, (leaf) => (leaf === graph.nil ? graph.never : objects.field(leaf, field, position))),
        ),
      ),
    );
    if (type.kind !== 'pointer') return proxy;
    const sources = (): { value: Value }[] => [{ value: across((value) => graph.equal(value, graph.nil)) }];
    const isNil = (): Value =>
      this.unlessUnderWay(name.join(), 1, () =>
        tracedWhole(this.machine, { ...trace, isField: false, decides: false, sources }),
      );
    return graph.make({ kind: 'pointer', cell: { type: () => struct, initial: () => proxy }, path: [], isNil });
  }

  /** A field of the struct that `trace` leads to, with the help of what is known of every struct of its type. */
  private fieldOfOne(type: Type, name: string, trace: () => Value): Value {
    const { machine } = this;
    const { objects, budget, types, graph } = machine;
    const any = machine.isCoarse ? undefined : this.instance(type);
    const isPlain = ['basic', 'slice', 'map', 'named'].includes(types.underlying(objects.fieldType(type, name)).kind);
    const ofAny = any && isPlain ? budget.trace(() => objects.field(any, name, undefined)) : undefined;
    // The same setting in all of them need not be traced to one.
    if (ofAny?.kind === 'source' || (ofAny?.kind === 'input' && ofAny.role === 'config')) return ofAny;
    if (!ofAny || !hasSettings(machine, ofAny)) return trace();
    // Where the way back to the loader is lost, any loader of the type may be the one.
    const traced = budget.trace(trace) ?? graph.never;
    if (!isLost(machine, traced)) return traced;
    return ofAny.kind === 'input' && ofAny.role === 'state' ? ofAny : graph.either(`any ${name}`, [traced, ofAny]);
  }

  private proxy(type: Type, origin: string, trace: (name: string) => Value): Value {
    const { graph, types, budget } = this.machine;
    const known = new Map<string, Value>();
    const field = (name: string): Value =>
      this.unlessUnderWay([origin, types.nameOf(type), name].join(' '), 2, (isAgain) => {
        // A store that reads the field it assigns gets what the trace has so far.
        if (isAgain) return trace(name);
        const value = budget.nested(() => this.field(type, name, () => trace(name)));
        if (!this.machine.stores.isTracing(type, name)) known.set(name, value);
        return value;
      });
    const names = (): string[] => fieldsOf(types, type).map(({ name }) => name);
    return graph.make({
      kind: 'struct',
      type,
      origin: 'proxy',
      names,
      field: (name) => known.get(name) ?? field(name),
    });
  }

  /** Ends the cycle where a trace comes back to itself. */
  private unlessUnderWay(key: string, most: number, work: (isAgain: boolean) => Value): Value {
    const depth = this.underWay.get(key) ?? 0;
    if (depth >= most) return this.machine.graph.never;
    this.underWay.set(key, depth + 1);
    try {
      return work(depth > 0);
    } finally {
      this.underWay.set(key, depth);
    }
  }
}
