import { remember } from '../../core/memo.js';
import { holdsData, keepsItsValue } from '../eval/coarse.js';
import type { Makers } from '../eval/engine.js';
import type { Machine } from '../eval/machine.js';
import { isFlag, leavesOf, textOf, type Frame, type Place, type Position, type Value } from '../eval/values.js';
import { pathTo, rootOf, type Expr, type ExprOf, type Point, type Step } from '../ir/ir.js';
import type { Store } from '../ir/usages.js';
import type { Declaration } from '../syntax/file.js';
import { isExported } from '../syntax/syntax.js';
import { fieldsOf } from '../types/members.js';
import { pointee, type Type } from '../types/types.js';
import { withBoundFlags } from './global-flags.js';
import { whenCalled, whenPicked } from './guards.js';
import { hasSettings, isLost, isSettled } from './widening.js';

/** What the source as a whole puts into a field or a package-level variable, in whatever order it runs. */
export class Stores {
  private readonly known = new Map<string, Value>();
  private readonly busy = new Map<Store, string>();

  constructor(private readonly machine: Machine) {}

  ofAny(type: Type, name: string, { constantsFrom = () => true, storesFrom = () => true }: Makers = {}): Value {
    const { usages, graph, isCoarse, types, objects } = this.machine;

    if (isCoarse && holdsData(types, objects.fieldType(type, name))) return graph.never;
    const key = keyOf(type, name);
    const initial = remember(this.known, `initial ${key}`, () => this.initial(type, name, constantsFrom), graph.never);
    const stores = usages
      .storesToField(type, name)
      .filter(({ point }) => storesFrom(point.block.region.routine.declaration));
    const start = this.orTagged(type, name, initial);
    return remember(this.known, key, () => this.merged(key, start, stores), start);
  }

  /** A field of one struct, which holds `value` unless code that was not followed has assigned it. */
  amended(type: Type, name: string, value: Value): Value {
    if (this.machine.isCoarse) return value;
    const stores = this.machine.usages.storesToField(type, name).filter((store) => this.reachesOthers(store));
    if (!leavesOf(value).some(isFlag)) return this.merged(keyOf(type, name), this.orTagged(type, name, value), stores);
    // Its own flag is known, so other flags are those of other structs.
    return this.merged(
      keyOf(type, name),
      value,
      stores.filter(({ step }) => step.kind === 'set'),
      (stored) => !isFlag(stored),
    );
  }

  /** Whether what is read from the field just now lacks some of its stores. */
  isTracing(type: Type, name: string): boolean {
    return [...this.busy.values()].includes(keyOf(type, name));
  }

  ofGlobal(declaration: Declaration, declared: Value): Value {
    if (this.machine.isCoarse && declaration.spec.get('value') && declared !== this.machine.graph.constant(''))
      return declared;
    return this.merged(
      declaration.name,
      withBoundFlags(this.machine, declaration, declared),
      this.machine.usages.storesToGlobal(declaration),
    );
  }

  /** The setting that a field's tag names, beside any other value than zero that the field is given. */
  private orTagged(type: Type, name: string, value: Value): Value {
    const { domain, graph } = this.machine;
    const tagged = domain.tagged(type, name);
    if (!tagged) return value;
    const given = leavesOf(value).filter((leaf) =>
      leaf.kind === 'constant' ? leaf.value : isSettled(this.machine, leaf),
    );
    return graph.either(`tag of ${keyOf(type, name)}`, [tagged, ...given]);
  }

  private initial(type: Type, name: string, wanted: (maker: Declaration) => boolean): Value {
    const { usages, graph, origins, objects, types } = this.machine;
    const position = fieldsOf(types, type).findIndex((field) => field.name === name);
    const literals = usages.literalsOf(type, name);
    const given = ({ elements }: ExprOf<'composite'>): Expr | undefined =>
      elements.find((element, index) => (element.name === undefined ? index === position : element.name === name))
        ?.value;
    const zero = objects.zero(objects.fieldType(type, name), true);
    // An empty literal mostly goes with an error, or only states that an interface is satisfied.
    const made = literals
      .filter(({ elements }) => elements.length > 0)
      .flatMap((literal): { value: Value; frame?: Frame; point: Point }[] => {
        const expr = given(literal);
        const { region } = literal.point.block;
        const found = expr
          ? origins
              .framesOf(region)
              .map((frame) => ({ value: this.machine.value(expr, frame), frame, point: literal.point }))
          : [{ value: zero, point: literal.point }];
        return wanted(region.routine.declaration) ? found : found.filter(({ value }) => value.kind !== 'constant');
      });
    const values = made.map(({ value }) => value);
    const whenGiven = (): Value[] =>
      whenPicked(
        this.machine,
        made.map(({ frame, point }) => frame && { frame, point }),
      );
    const isSetElsewhere = isExported(name) && zero.kind !== 'struct' && usages.storesToField(type, name).length === 0;
    if (values.every((value) => value === zero) && isSetElsewhere && literals.every((literal) => !given(literal)))
      return graph.never;
    return values.length > 0 ? graph.either(`literals of ${keyOf(type, '')}`, values, { whenGiven }) : zero;
  }

  private merged(
    origin: string,
    initial: Value,
    stores: readonly Store[],
    counts: (stored: Value) => boolean = () => true,
  ): Value {
    const { graph, origins } = this.machine;
    const stored = stores
      .filter((store) => !this.busy.has(store) && !(this.machine.isCoarse && keepsItsValue(store)))
      .flatMap((store) => {
        this.busy.set(store, origin);
        try {
          return origins.framesOf(store.point.block.region).map((frame) => this.stored(store, frame, initial));
        } finally {
          this.busy.delete(store);
        }
      })
      .filter(counts);
    // What a field held before a flag was bound to it is at most that flag's default.
    const isBound = stored.some((value) => leavesOf(value).some(isFlag));
    const kept = isBound
      ? graph.map(initial, (leaf) => (leaf.kind === 'source' || leaf.kind === 'input' ? leaf : graph.never))
      : initial;
    return graph.either(origin, [kept, ...stored]);
  }

  private stored({ step, target, point }: Store, frame: Frame, initial: Value): Value {
    const { graph, memory, places, objects, typing, domain } = this.machine;
    const position = { frame, point };
    const bound = step.kind === 'composite' ? domain.bound(step, frame) : undefined;
    if (bound) return bound;
    if (step.kind === 'set' && step.target === target) {
      const { block } = step.before;
      const isReached = this.machine.condition(pathTo(block), frame);
      if (isReached === graph.false) return initial;
      const value = this.machine.value(step.value, frame);
      // A library may call what the source does not, so what that stores stays possible.
      const uncalled = textOf(value) === undefined ? graph.true : graph.unknown('uncalled');
      const isCalled = whenCalled(this.machine, frame.routine.declaration) ?? uncalled;
      return graph.choose(graph.and(isCalled, isReached), value, initial);
    }
    const isMap = this.machine.types.shape(typing.of(target)).kind === 'map';
    const isWhole =
      step.kind === 'call'
        ? !(step.callee.kind === 'select' && step.callee.base === target) && step.args[0] !== target
        : step.kind === 'composite';
    const pointer = isWhole || !isMap ? places.address(target, position) : places.holder(target, position);
    return graph.map(pointer, (leaf) => {
      const place = places.placeOf(leaf);
      if (!place) return graph.never;
      const last = this.writer(step, position, place);
      const after = last ? memory.after(last, frame, place) : graph.never;
      if (isMap && after.kind === 'list') return objects.map(typing.of(target), after, undefined);
      const kept = step.kind !== 'set' && isLost(this.machine, after) ? domain.keptUnderKey(step, frame) : undefined;
      return kept && hasSettings(this.machine, kept, initial) ? kept : after;
    });
  }

  /** The step that writes `place`. A literal only keeps its address, and so may a call whose result is used later. */
  private writer(step: Store['step'], { frame, point }: Position, place: Place): Step | undefined {
    const writes = (each: Step): boolean => this.machine.memory.overwrites(each, frame, place);
    if (step.kind !== 'composite' && writes(step)) return step;
    const isKept = step.kind === 'composite' || (step.kind === 'call' && !step.discarded);
    return isKept ? point.block.steps.slice(point.index).findLast(writes) : undefined;
  }

  /** A store through a local variable changes a struct whose making was followed step by step anyway. */
  private reachesOthers({ step, target }: Store): boolean {
    const base = target.kind === 'select' ? target.base : target;
    if (step.kind !== 'set' || base.kind !== 'local') return true;
    const { types, typing, usages } = this.machine;
    if (types.underlying(typing.ofVariable(base.variable)).kind === 'struct') return false;
    const { initial, declaredAt } = base.variable;
    if (step.before.block.region.routine !== declaredAt.block.region.routine) return true;
    if (initial.kind !== 'parameter')
      return rootOf(initial).kind !== 'composite' && initial.kind !== 'zero' && initial.kind !== 'result';
    const { routine } = declaredAt.block.region;
    if (routine.isLiteral) return false;
    const calls = usages.callsOf(routine.declaration);
    // What is handed on as a value may run at any time.
    if (usages.referencesTo(routine.declaration).length > calls.length) return true;
    return calls.some(({ callee, args }) => {
      const operand = initial.index < 0 && callee.kind === 'select' ? callee.base : args[initial.index];
      const held = operand?.kind === 'address' ? operand.base : operand;
      return held?.kind !== 'local' || held.variable.initial.kind === 'parameter';
    });
  }
}

function keyOf(type: Type, name: string): string {
  const owner = pointee(type);
  return owner.kind === 'named' ? `${owner.path}.${owner.name}.${name}` : name;
}
