import { unique } from '../core/values.js';
import {
  exprsIn,
  nameOf,
  pointee,
  textOf,
  whenReached,
  type CallStep,
  type Engine,
  type Expr,
  type Frame,
  type SetStep,
  type Value,
  type ValueOf,
} from '../go/index.js';
import { hintOf } from './call.js';
import { OVERRIDES } from './library.js';

/** How far behind the name of the call, in characters, the name of the setting is looked for. */
const FARTHEST_MENTION = 600;

/** What the source itself sets a flag, a gate or an environment variable to, by name. */
export function overridesOf(engine: Engine, { source, name }: Pick<ValueOf<'source'>, 'source' | 'name'>): Value[] {
  const { usages, origins, graph, budget } = engine;
  if (engine.isCoarse || source === 'lookup' || source === 'unresolved') return [];
  const { verbs, on } = OVERRIDES[source];
  const words = unique([name, ...usages.constantsFor(name)]);
  const namesSetting = (expr: Expr): boolean =>
    expr.kind === 'constant'
      ? String(expr.value)
          .split(/[,=]/)
          .some((part) => part === name)
      : expr.kind === 'global' && words.includes(expr.member.name);
  const isOverride = (step: CallStep | SetStep): boolean => {
    const [head, ...args] = step.kind === 'call' ? [step.callee, ...step.args] : [step.target];
    return (
      verbs.includes(nameOf(head)) &&
      exprsIn(head).some((expr) => on.test(describe(engine, expr))) &&
      [head, ...args.slice(0, 1)].flatMap(exprsIn).some(namesSetting)
    );
  };
  const start = `\\b(?:${[...verbs, 'Lookup'].join('|')})\\([^]{0,${FARTHEST_MENTION}}?\\b`;
  const steps = unique(words.flatMap((word) => usages.after(start, word)))
    .flatMap(({ calls, sets }) => [...calls, ...sets])
    .filter(isOverride);
  const overrides = steps.map((step) => {
    const given = (): Value[] =>
      origins
        .framesOf(step.before.block.region)
        .flatMap((frame) => [
          whenReached(engine, { frame, point: step.before }),
          ...givenBy(engine, step, frame, name),
        ]);
    const verb = nameOf(step.kind === 'call' ? step.callee : step.target);
    return graph.unknown('overridden', graph.constant(verb), ...(budget.trace(given) ?? []));
  });
  return overrides.length > 0 ? [graph.unknown('among', ...overrides)] : [];
}

/** Of a call that sets several gates, only what it says of this one. */
function givenBy(engine: Engine, step: CallStep | SetStep, frame: Frame, name: string): Value[] {
  const { graph, memory, collections } = engine;
  return (step.kind === 'call' ? step.args : [step.value]).map((expr) =>
    graph.map(memory.content(engine.value(expr, frame), { frame, point: step.before }), (leaf) => {
      const pair = textOf(leaf)
        ?.split(',')
        .find((each) => each.startsWith(`${name}=`));
      if (pair !== undefined) return graph.constant(pair);
      if (leaf.kind !== 'list' || !leaf.keyed) return leaf;
      return collections.get(
        leaf,
        graph.constant(name),
        () => graph.nil,
        (unknown) => unknown,
      );
    }),
  );
}

function describe({ typing }: Engine, expr: Expr): string {
  const own = expr.kind === 'local' ? expr.variable.name : expr.kind === 'global' ? expr.member.path : '';
  const type = pointee(typing.of(expr));
  return [own, nameOf(expr), hintOf(type), 'path' in type ? type.path : ''].join(' ');
}
