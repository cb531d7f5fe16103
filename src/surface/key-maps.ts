import { uniqueBy } from '../core/values.js';
import {
  looksLike,
  nameOf,
  pointee,
  type CallChain,
  type CallStep,
  type Expr,
  type Lowered,
  type Routine,
  type Variable,
} from '../go/index.js';
import { hintOf } from '../models/call.js';
import type { Scan } from './scan.js';

export interface KeyMap {
  kind: 'annotation' | 'label';
  object: string;
  /** Only its name says that it holds keys. */
  isGuessed?: boolean;
}

/** A variable that holds annotations or labels, or one key of them at a time. */
type Held = 'map' | 'key';

/** Tells which maps hold annotations or labels, by following those from the objects into the functions that get them. */
export class KeyMaps {
  private readonly handed = { map: new Map<Variable, KeyMap[]>(), key: new Map<Variable, KeyMap[]>() };

  constructor(private readonly scan: Scan) {}

  /** These functions, and all that they hand a map or a key to. */
  spreadFrom(starts: readonly Lowered[]): Lowered[] {
    const reached = new Set(starts);
    const queue = [...starts];
    for (const { calls, routine } of queue) {
      for (const callee of calls.flatMap((call) => this.handOver(call, routine))) {
        const lowered = this.scan.engine.typing.lowered(callee.declaration);
        reached.add(lowered);
        queue.push(lowered);
      }
    }
    return [...reached];
  }

  /** The maps that an expression may be, or may be a key of. A chain narrows down what a parameter was handed. */
  of(held: Held, expr: Expr, routine: Routine, chain: CallChain = []): KeyMap[] {
    if (expr.kind === 'constant' || (held === 'map' && !this.mayBeMap(expr))) return [];
    const sources = this.scan.flowsIn(routine).sourcesOf(expr, (call) => this.passesOn(call));
    const found = sources.flatMap((source) => {
      if (source.kind === 'local') return this.given(held, source.variable, chain);
      if (held === 'map') return this.onObject(source) ?? [];
      return source.kind === 'item' && source.part === 'key' ? this.of('map', source.over, routine, chain) : [];
    });
    if (found.length > 0 || held === 'key') return distinct(found);
    const names = sources.flatMap((source) => [spokenName(source), hintOf(this.scan.engine.typing.of(source))]);
    return keyMapNamed(names.join(' '));
  }

  private given(held: Held, variable: Variable, chain: CallChain): KeyMap[] {
    const at = chain.findIndex(({ routine }) => routine === variable.declaredAt.block.region.routine);
    const call = chain[at]?.call;
    const operand = call && variable.initial.kind === 'parameter' && operandAt(call, variable.initial.index);
    if (!operand) return this.handed[held].get(variable) ?? [];
    return this.of(held, operand, call.before.block.region.routine, chain.slice(at + 1));
  }

  /** The callees that learn something new from a call. */
  private handOver(call: CallStep, caller: Routine): Routine[] {
    const learners: Routine[] = [];
    for (let index = -1; index < call.args.length; index += 1) {
      const operand = operandAt(call, index);
      for (const held of ['map', 'key'] as const) {
        const maps = operand ? this.of(held, operand, caller) : [];
        for (const callee of maps.length > 0 ? this.scan.calleesOf(call) : []) {
          const parameter = index < 0 ? callee.receiver : callee.parameters[index];
          const known = (parameter && this.handed[held].get(parameter)) ?? [];
          const all = distinct([...known, ...maps]);
          if (!parameter || all.length === known.length) continue;
          this.handed[held].set(parameter, all);
          learners.push(callee);
        }
      }
    }
    return learners;
  }

  /** `obj.Annotations` or `obj.GetLabels()`. */
  private onObject(expr: Expr): KeyMap | undefined {
    const { typing, domain } = this.scan.engine;
    const member = expr.kind === 'result' ? expr.call.callee : expr;
    if (member.kind !== 'select' || !looksLike('keyReader', member.name)) return undefined;
    const { base } = member;
    const isMetadata = base.kind === 'select' && base.name === 'ObjectMeta';
    const type = pointee(typing.of(isMetadata ? base.base : base));
    const isObject = type.kind === 'named' && domain.isApiType(type);
    return {
      kind: member.name.endsWith('Labels') ? 'label' : 'annotation',
      object: (isObject && domain.inputs.dataTypes.classify(type)?.root) || 'Object',
      isGuessed: type.kind === 'named' && !isObject && !isMetadata,
    };
  }

  private mayBeMap(expr: Expr): boolean {
    const { types, typing } = this.scan.engine;
    const shape = types.shape(typing.of(expr));
    if (shape.kind === 'map') return ['basic', 'interface'].includes(types.shape(shape.element).kind);
    return shape.kind === 'foreign' || shape.kind === 'unknown' || shape.kind === 'named';
  }

  /** A conversion or a copy. */
  private passesOn({ callee, args }: CallStep): boolean {
    const isConversion = this.scan.engine.typing.denoted(callee) !== undefined;
    return args.length === 1 && (isConversion || /^(?:Clone|Set|ToLower|TrimSpace)$/.test(nameOf(callee)));
  }
}

/** The map that something of this name is taken to hold. */
export function keyMapNamed(name: string): KeyMap[] {
  const kind = looksLike('annotations', name) ? 'annotation' : looksLike('labels', name) && 'label';
  return kind ? [{ kind, object: 'Object', isGuessed: true }] : [];
}

/** The receiver has the index -1. */
export function operandAt({ callee, args }: CallStep, index: number): Expr | undefined {
  return index >= 0 ? args[index] : callee.kind === 'select' ? callee.base : undefined;
}

function spokenName(expr: Expr): string {
  return expr.kind === 'local' ? expr.variable.name : nameOf(expr.kind === 'result' ? expr.call.callee : expr);
}

function distinct(maps: readonly KeyMap[]): KeyMap[] {
  return uniqueBy(maps, ({ kind, object, isGuessed }) => `${kind} ${object} ${isGuessed === true}`);
}
