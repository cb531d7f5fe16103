import { once, PairMap } from '../../core/memo.js';
import { endOf, nameOf, type CallStep, type Expr, type ExprOf, type Routine } from '../ir/ir.js';
import { shortName, type Declaration } from '../syntax/file.js';
import { receiverType, selectMember, type Selection } from '../types/members.js';
import { pointee, UNKNOWN, type Type } from '../types/types.js';
import { builtin } from './builtins.js';
import type { Alternative, Call, Outcome } from './domain.js';
import { doesWork } from './coarse.js';
import { carrierOf } from './elements.js';
import { renumbered } from './conversions.js';
import type { Machine } from './machine.js';
import { atAnyDepth, isCutOff, runsOf } from './recursion.js';
import { DEEPEST_CALL, notFollowed, tooDeep, unresolved } from './unfollowed.js';
import { Frame, isOpaque, leavesOf, type Position, type Value } from './values.js';

const MOST_IMPLEMENTATIONS = 12;

/** Finds what a call runs. */
export class Calls {
  private readonly resolved = new PairMap<Frame, CallStep, Alternative[]>();

  constructor(private readonly machine: Machine) {}

  resolve(step: CallStep, frame: Frame): Alternative[] {
    return this.resolved.get(frame, step, () => this.alternatives(step, frame), []);
  }

  fold(step: CallStep, frame: Frame, valueOf: (run: Frame | Outcome) => Value): Value {
    const { graph } = this.machine;
    return this.resolve(step, frame).reduceRight(
      (rest, { when, run }) => graph.choose(when, valueOf(run), rest),
      graph.never,
    );
  }

  result(step: CallStep, frame: Frame, index: number): Value {
    return this.fold(step, frame, (run) => ('region' in run ? this.returned(run, index) : run.result(index)));
  }

  returned(frame: Frame, index: number): Value {
    const { graph, memory } = this.machine;
    const { results, flaw, declaration } = frame.routine;
    const result = results[index];
    const value = result ? memory.variable(result, this.end(frame)) : graph.nil;
    if (!flaw) return value;
    const args = (): Value[] => [value, this.machine.asWritten(declaration)];
    return graph.unresolved(shortName(declaration), flaw.why, this.machine.site(flaw, frame), args);
  }

  end(frame: Frame): Position {
    return { frame, point: endOf(frame.routine.body) };
  }

  /** `x.Method` or `T.Method`, where it is not called at once. */
  methodValue(expr: ExprOf<'select'>, frame: Frame): Value | undefined {
    const { graph, typing } = this.machine;
    const selection = typing.selection(expr);
    if (selection?.kind !== 'method' && selection?.kind !== 'abstract') return undefined;
    if (selection.kind === 'method' && typing.denoted(expr.base)) {
      return graph.make({
        kind: 'function',
        routine: typing.lowered(selection.declaration).routine,
        takesReceiver: true,
      });
    }
    const receiver = this.receiver(expr, selection, { frame, point: expr.point });
    return graph.make({ kind: 'method', name: expr.name, receiver, type: selection.owner });
  }

  /** The receiver that a call hands to its method. */
  receiver(expr: ExprOf<'select'>, selection: Selection | undefined, position: Position): Value {
    const { objects, places, graph } = this.machine;
    const byPointer = selection?.kind === 'method' && takesPointer(selection.declaration);
    if (!byPointer) return objects.owner(expr, position);
    const isPointer = this.machine.typing.of(expr.base).kind === 'pointer';
    const base = isPointer ? this.machine.value(expr.base, position.frame) : places.holder(expr.base, position);
    return graph.map(base, (leaf) => objects.embedded(leaf, selection, position));
  }

  private alternatives(step: CallStep, frame: Frame): Alternative[] {
    const { typing } = this.machine;
    const callee = typing.uninstantiated(step.callee);
    const site = this.machine.site(step, frame);
    const call: Call = {
      step,
      site,
      position: { frame, point: step.before },
      path: '',
      name: '',
      args: this.args(step, frame),
    };
    const converted = typing.denoted(callee);
    if (converted)
      return this.only({ result: () => this.converted(renumbered(this.machine, call, converted), converted) });
    const name = typing.builtin(callee);
    if (name !== undefined) return this.only(builtin(this.machine, { ...call, name }));
    if (callee.kind === 'global') {
      const declaration = typing.declarationOf(callee);
      const named = { ...call, path: callee.member.path, name: callee.member.name, declaration };
      if (!declaration) return this.only(this.machine.domain.intercept(named) ?? this.foreign(named));
      if (declaration.kind === 'func') return this.only(this.declared(named, declaration));
    }
    if (callee.kind === 'select' && !typing.denoted(callee.base)) {
      const selection = typing.selection(callee);
      if (selection?.kind !== 'field') {
        const value = once(() => this.receiver(callee, selection, call.position));
        return this.method(call, callee.name, selection?.owner ?? typing.of(callee.base), value);
      }
    }
    return this.each(this.machine.value(callee, frame), (leaf) =>
      this.invoke({ ...call, name: calledName(callee) }, leaf),
    );
  }

  private args(step: CallStep, frame: Frame): Call['args'] {
    const { typing } = this.machine;
    const [only] = step.args;
    const results = step.args.length === 1 && only?.kind === 'result' ? typing.results(only.call) : [];
    const exprs: Expr[] =
      only?.kind === 'result' && results.length > 1 ? results.map((_, index) => ({ ...only, index })) : step.args;
    return exprs.map((expr) => ({ type: () => typing.of(expr), value: () => this.machine.value(expr, frame) }));
  }

  private converted(value: Value, type: Type): Value {
    const { graph } = this.machine;
    if (type.kind !== 'named') return value;
    const hasMethods = (): boolean =>
      type.declaration?.file.sections.some(({ receiver }) => receiver === type.name) === true;
    if (value.kind === 'constant' && typeof value.value !== 'boolean' && hasMethods()) {
      return graph.share(`${type.path}.${type.name} ${JSON.stringify(value.value)}`, () =>
        graph.make({ kind: 'constant', value: value.value, type }),
      );
    }
    return graph.map(value, (leaf) =>
      leaf.kind === 'function' || leaf.kind === 'struct' ? graph.make({ ...leaf, type }) : leaf,
    );
  }

  private invoke(call: Call, callee: Value): Alternative[] {
    if (callee.kind === 'method') return this.method(call, callee.name, callee.type, () => callee.receiver);
    if (callee.kind === 'external') {
      const named = { ...call, path: callee.member.path, name: callee.member.name };
      return this.only(this.machine.domain.intercept(named) ?? this.foreign(named));
    }
    if (callee.kind !== 'function') {
      if (!isOpaque(callee)) return this.only({ result: () => this.machine.graph.unknown('panic') });
      // The first round of the loop has shown which functions it holds.
      if (carrierOf(callee))
        return this.only({ result: (index) => notFollowed(this.machine, 'function', call, index, callee) });
      const outcome = unresolved(this.machine, call, call.name, 'the function that it holds is not known', callee);
      return this.only(this.machine.domain.unknown(call, outcome));
    }
    const { routine, lexical, takesReceiver } = callee;
    if (routine.isLiteral) return this.only(this.enter(call, routine, lexical));
    const { declaration } = routine;
    const named = { ...call, path: declaration.file.pkg.importPath, name: declaration.name };
    const [first, ...rest] = call.args;
    const receiver = first && { type: first.type(), value: () => first.value() };
    return this.only(this.declared(takesReceiver ? { ...named, receiver, args: rest } : named, declaration));
  }

  private method(untargeted: Call, name: string, type: Type, value: () => Value): Alternative[] {
    const { types, domain, objects } = this.machine;
    const owner = pointee(type);
    const call: Call = { ...untargeted, name, path: 'path' in owner ? owner.path : '', receiver: { type, value } };
    const selection = selectMember(types, type, name);
    if (selection?.kind === 'method') return this.only(this.declared(call, selection.declaration));
    const modelled = domain.intercept(call);
    if (modelled) return this.only(modelled);
    return this.each(value(), (leaf) => {
      const dynamic = objects.selection(leaf, name);
      const inner = (): Value => objects.embedded(leaf, dynamic, call.position);
      if (dynamic?.kind === 'field')
        return this.each(objects.field(inner(), name, call.position), (each) => this.invoke(call, each));
      if (
        dynamic &&
        (dynamic.kind === 'method' || dynamic.through.length > 0) &&
        call.position.frame.depth < DEEPEST_CALL &&
        leaf !== inner()
      ) {
        return this.delegated(call, dynamic.owner, inner);
      }
      const onLeaf = { ...call, receiver: { type, value: () => leaf } };
      if (dynamic?.kind === 'method')
        return this.only(
          this.declared({ ...onLeaf, receiver: { type: dynamic.owner, value: () => leaf } }, dynamic.declaration),
        );
      if (selection?.kind !== 'abstract') return this.only(this.foreign(onLeaf));
      return leaf === this.machine.graph.nil ? [] : this.implemented(onLeaf, selection.owner, leaf);
    });
  }

  private delegated(call: Call, type: Type, value: () => Value): Alternative[] {
    this.machine.budget.spend(100);
    return this.method(call, call.name, type, once(value));
  }

  /** Where nothing tells which implementation an interface holds, any in the source may run. */
  private implemented(call: Call, wanted: Type, receiver: Value): Alternative[] {
    const { usages, graph, types, origins } = this.machine;
    const isGetter = receiver.kind === 'input' && call.args.length === 0 && call.name.startsWith('Get');
    const methods = isGetter ? [] : usages.implementations(wanted, call.name);
    if (methods.length === 0 || methods.length > MOST_IMPLEMENTATIONS) return this.only(this.foreign(call));
    return methods.map((method, index) => {
      const type = receiverType(types, method) ?? wanted;
      const value = (): Value => origins.instance(type) ?? receiver;
      const when = graph.unknown('implementation', receiver, graph.constant(index));
      return {
        when,
        run: this.declared({ ...call, path: method.file.pkg.importPath, receiver: { type, value } }, method),
      };
    });
  }

  private declared(call: Call, declaration: Declaration): Frame | Outcome {
    const { domain, typing, graph, isCoarse } = this.machine;
    if (isCoarse && doesWork(typing, declaration)) return { result: () => graph.unknown('limit') };
    return domain.intercept({ ...call, declaration }) ?? this.enter(call, typing.lowered(declaration).routine);
  }

  private foreign(call: Call): Frame | Outcome {
    const answer = this.machine.domain.foreign(call);
    return 'result' in answer ? answer : this.enter(call, this.machine.typing.lowered(answer).routine);
  }

  private enter(call: Call, routine: Routine, lexical?: Frame): Frame | Outcome {
    const { graph, budget } = this.machine;
    const { position, step } = call;
    budget.spend(10);
    if (position.frame.depth >= DEEPEST_CALL) return tooDeep(this.machine, call, routine.declaration);
    const running = runsOf(routine, position);
    if (isCutOff(call, running, lexical))
      return {
        result: (index) =>
          notFollowed(this.machine, 'recursion', call, index, this.machine.asWritten(routine.declaration)),
      };
    const argument = (index: number): Value =>
      atAnyDepth(graph, this.argument(call, routine, index), running[0]?.argument?.(index));
    return new Frame(routine.body.region, { lexical, from: position, call: step, argument });
  }

  callBack(call: Call, callee: Value, given: (index: number) => Value): Frame[] {
    const count = callee.kind === 'function' ? callee.routine.parameters.length : 3;
    const args = Array.from({ length: count }, (_, index) => ({ type: () => UNKNOWN, value: () => given(index) }));
    return this.invoke({ ...call, receiver: undefined, args }, callee).flatMap(({ run }) =>
      'region' in run ? [run] : [],
    );
  }

  /** The value that a routine's parameter gets from a call. */
  argument(
    { args, receiver, step, position }: Pick<Call, 'args' | 'receiver' | 'step' | 'position'>,
    routine: Routine,
    index: number,
  ): Value {
    const { graph, memory, collections } = this.machine;
    if (index < 0) {
      const value = receiver?.value() ?? graph.nil;
      return takesPointer(routine.declaration)
        ? value
        : graph.map(value, (leaf) => (leaf.kind === 'pointer' ? memory.behind(leaf, position) : leaf));
    }
    const isRest = routine.variadic && index === routine.parameters.length - 1 && !step.spread;
    return isRest
      ? collections.list(args.slice(index).map((arg) => () => arg.value()))
      : (args[index]?.value() ?? graph.nil);
  }

  /** The value that a call, met by a search of the source, gives to a routine's parameter. */
  argumentAt(step: CallStep, frame: Frame, routine: Routine, index: number): Value {
    const { callee } = step;
    const position = { frame, point: step.before };
    if (index >= 0 || callee.kind !== 'select')
      return this.argument({ step, position, args: this.args(step, frame) }, routine, index);
    return this.receiver(callee, this.machine.typing.selection(callee), position);
  }

  private only(run: Frame | Outcome): Alternative[] {
    return [{ when: this.machine.graph.true, run }];
  }

  private each(value: Value, alternatives: (leaf: Value) => Alternative[]): Alternative[] {
    const { graph } = this.machine;
    return leavesOf(value).flatMap((leaf) => {
      const chosen = graph.map(value, (each) => graph.constant(each === leaf));
      return alternatives(leaf).map(({ when, run }, index, all) => ({
        when: index === all.length - 1 ? chosen : graph.and(chosen, when),
        run,
      }));
    });
  }
}

function takesPointer({ syntax }: Declaration): boolean {
  return syntax.list('receiver')[0]?.get('type')?.type === 'pointer_type';
}

function calledName(callee: Expr): string {
  return nameOf(callee) || ('base' in callee ? calledName(callee.base) : 'function value');
}
