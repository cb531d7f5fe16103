// The ways in which Go code uses an annotation or label key.
import {
  looksLike,
  nameOf,
  pointee,
  type CallChain,
  type CallStep,
  type Expr,
  type ExprOf,
  type Lowered,
  type Point,
  type Routine,
} from '../go/index.js';
import { KEY_TESTS, MEMBER_TEST, SELECTORS } from '../models/library.js';
import { keyMapNamed, operandAt, type KeyMap, type KeyMaps } from './key-maps.js';
import type { Scan } from './scan.js';

export interface KeyUse {
  point: Point;
  /** The key, or with `isTable` a collection of keys. */
  key: Expr;
  isTable?: boolean;
  /** Where the key stands in a family of keys, as in `%*`. */
  family?: string;
  maps(chain: CallChain): KeyMap[];
  writes?: boolean;
  /** The expression that gives the key's value. */
  read?: Expr;
}

const ANY_LABELS: KeyMap[] = [{ kind: 'label', object: 'Object', isGuessed: true }];

export class KeyUses {
  private readonly routine: Routine;

  constructor(
    private readonly scan: Scan,
    private readonly maps: KeyMaps,
    private readonly lowered: Lowered,
  ) {
    this.routine = lowered.routine;
  }

  all(): KeyUse[] {
    const { references, calls, composites, sets } = this.lowered;
    const assigned = new Set(sets.map(({ target }) => target));
    const scansKeys = /\brange\b|\bstring\b/.test(this.routine.declaration.syntax.text);
    return [
      ...references.flatMap((expr) => (expr.kind === 'index' ? this.indexed(expr, assigned.has(expr)) : [])),
      ...calls.flatMap((call) => this.called(call)),
      ...composites.flatMap((literal) => this.listed(literal)),
      ...sets.flatMap(({ target, value }) => this.filled(this.maps.of('map', target, this.routine), value)),
      ...(scansKeys ? [...this.scan.flowsIn(this.routine).exprs].flatMap((expr) => this.compared(expr)) : []),
    ].filter((use) => use.maps([]).length > 0);
  }

  /** `annotations[key]`, and `table[key]` for each key of the annotations. */
  private indexed(expr: ExprOf<'index' | 'has'>, writes: boolean): KeyUse[] {
    const { base, key, point } = expr;
    if (this.maps.of('key', key, this.routine).length === 0)
      return [{ point, key, maps: this.holding('map', base), writes, read: expr }];
    const isTable = !writes && this.isSpelledOut(base);
    return isTable ? [{ point, key: base, isTable, maps: this.holding('key', key) }] : [];
  }

  private compared(expr: Expr): KeyUse[] {
    if (expr.kind !== 'operation' || !/^[=!]=$/.test(expr.name)) return [];
    return [expr.args, expr.args.toReversed()].flatMap(([subject, key]) =>
      subject?.kind === 'local' && key ? [{ point: expr.point, key, maps: this.holding('key', subject) }] : [],
    );
  }

  private called(call: CallStep): KeyUse[] {
    const { callee, args, before: point } = call;
    const [first, second] = args;
    const name = nameOf(callee);
    const fullName = callee.kind === 'global' ? `${callee.member.path}.${name}` : '';
    if (!first) return [];
    if (second && this.scan.engine.typing.builtin(callee) === 'delete')
      return [{ point, key: second, maps: this.holding('map', first), writes: true }];
    const family = KEY_TESTS.get(fullName);
    if (second && family) return [{ point, key: second, family, maps: this.holding('key', first) }];
    if (second && SELECTORS.test(fullName)) return [{ point, key: first, maps: () => ANY_LABELS }];
    const table = MEMBER_TEST.test(name) ? operandAt(call, args.length - 2) : undefined;
    const tested = second ?? first;
    if (table && this.maps.of('key', tested, this.routine).length > 0 && this.isSpelledOut(table))
      return [{ point, key: table, isTable: true, maps: this.holding('key', tested) }];
    return this.handedToLibrary(call);
  }

  /** `metav1.HasAnnotation(meta, key)`, `labels.Get(key)` and their like. */
  private handedToLibrary(call: CallStep): KeyUse[] {
    const { typing } = this.scan.engine;
    const { callee, args, before: point, at } = call;
    const name = nameOf(callee);
    if (args.length > 3 || looksLike('report', name) || typing.builtin(callee) !== undefined) return [];
    const operands = [-1, 0].flatMap((index) => operandAt(call, index) ?? []);
    const given = operands.flatMap((operand) => this.maps.of('map', operand, this.routine));
    const maps = (given.length > 0 ? given : keyMapNamed(name)).map((map) => ({ ...map, isGuessed: true }));
    if (maps.length === 0 || this.scan.calleesOf(call).length > 0) return [];
    const key = args.find((arg) => this.mayBeText(arg) && this.maps.of('map', arg, this.routine).length === 0);
    const writes = looksLike('alteration', name) || looksLike('action', name);
    return key ? [{ point, key, maps: () => maps, writes, read: { kind: 'result', call, index: 0, at } }] : [];
  }

  /** A selector reads the keys that it lists. The metadata of a new object only has them written. */
  private listed(literal: ExprOf<'composite'>): KeyUse[] {
    const { elements, point } = literal;
    const type = pointee(literal.type());
    const fullName = type.kind === 'named' ? `${type.path}.${type.name}` : '';
    if (SELECTORS.test(fullName)) {
      const keys = fullName.endsWith('Requirement')
        ? elements.filter(({ name }) => name === 'Key').map(({ value }) => value)
        : elements.map(({ key, value }) => key ?? value);
      return keys.map((key) => ({ point, key, maps: () => ANY_LABELS }));
    }
    return elements.flatMap(({ name = '', value }) =>
      /(?:Annotations|Labels)$/.test(name) ? this.filled(keyMapNamed(name), value, name !== 'MatchLabels') : [],
    );
  }

  private filled(maps: KeyMap[], value: Expr, writes = true): KeyUse[] {
    const sources = maps.length > 0 ? this.scan.flowsIn(this.routine).sourcesOf(value, () => false) : [];
    return sources.flatMap((literal) =>
      literal.kind === 'composite' && literal.type().kind === 'map'
        ? literal.elements.flatMap(({ key }) => (key ? [{ point: literal.point, key, maps: () => maps, writes }] : []))
        : [],
    );
  }

  /** A table that the source lists, as opposed to one that is gathered from objects. */
  private isSpelledOut(table: Expr): boolean {
    const sources = this.scan.flowsIn(this.routine).sourcesOf(table, () => true);
    return sources.some(
      (source) =>
        source.kind === 'global' ||
        source.kind === 'constant' ||
        (source.kind === 'composite' && source.elements.length > 0),
    );
  }

  private mayBeText(expr: Expr): boolean {
    const { types, typing } = this.scan.engine;
    const type = types.underlying(typing.of(expr));
    if (type.kind === 'basic') return type.name === 'string';
    const constant = expr.kind === 'select' ? expr.base : expr;
    return (
      type.kind === 'foreign' &&
      constant.kind === 'global' &&
      looksLike('keyConstant', `${constant.member.path}.${constant.member.name}`)
    );
  }

  private holding(held: 'map' | 'key', expr: Expr): KeyUse['maps'] {
    return (chain) => this.maps.of(held, expr, this.routine, chain);
  }
}
