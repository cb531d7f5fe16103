import { unique } from '../../core/values.js';
import type { Evaluator } from '../../go/evaluator.js';
import type { Frame } from '../../go/frames.js';
import { whenReached } from '../../go/guards.js';
import { nameOf, termsIn, type CallStep, type SetStep, type Term } from '../../go/ir.js';
import { pointee } from '../../go/types.js';
import { textOf, type Value, type ValueOf } from '../../go/values.js';
import { hintOf } from './call.js';
import { OVERRIDES } from './library.js';

/** How far behind the name of the call, in characters, the name of the setting is looked for. */
const FARTHEST_MENTION = 600;

/** What the source itself sets a flag, a gate or an environment variable to, by name. */
export function overridesOf(
  evaluator: Evaluator,
  { source, name }: Pick<ValueOf<'source'>, 'source' | 'name'>,
): Value[] {
  const { usages, origins, graph, budget } = evaluator;
  if (source === 'lookup' || source === 'unresolved') return [];
  const { verbs, on } = OVERRIDES[source];
  const words = unique([name, ...usages.constantsFor(name)]);
  const namesSetting = (term: Term): boolean =>
    term.kind === 'constant'
      ? String(term.value)
          .split(/[,=]/)
          .some((part) => part === name)
      : term.kind === 'global' && words.includes(term.member.name);
  const isOverride = (step: CallStep | SetStep): boolean => {
    const [head, ...args] = step.kind === 'call' ? [step.callee, ...step.args] : [step.target];
    return (
      verbs.includes(nameOf(head)) &&
      termsIn(head).some((term) => on.test(describe(evaluator, term))) &&
      [head, ...args.slice(0, 1)].flatMap(termsIn).some(namesSetting)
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
          whenReached(evaluator, { frame, point: step.before }),
          ...givenBy(evaluator, step, frame, name),
        ]);
    const verb = nameOf(step.kind === 'call' ? step.callee : step.target);
    return graph.operation(`override ${verb}`, ...(budget.trace(given) ?? []));
  });
  return overrides.length > 0 ? [graph.operation('among', ...overrides)] : [];
}

/** Of a call that sets several gates, only what it says of this one. */
function givenBy(evaluator: Evaluator, step: CallStep | SetStep, frame: Frame, name: string): Value[] {
  const { graph, memory, collections } = evaluator;
  return (step.kind === 'call' ? step.args : [step.value]).map((term) =>
    graph.map(memory.content(evaluator.value(term, frame), { frame, point: step.before }), (leaf) => {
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

function describe({ typing }: Evaluator, term: Term): string {
  const own = term.kind === 'local' ? term.variable.name : term.kind === 'global' ? term.member.path : '';
  const type = pointee(typing.of(term));
  return [own, nameOf(term), hintOf(type), 'path' in type ? type.path : ''].join(' ');
}
