import type { Call, Outcome } from '../../go/domain.js';
import type { Evaluator } from '../../go/evaluator.js';
import type { CallStep } from '../../go/ir.js';
import { sameNamed, UNKNOWN } from '../../go/types.js';
import { once, type Value } from '../../go/values.js';
import { dataArguments } from './call.js';

/** `ctx.Value(key)`. Which context it is asked of is not followed, so all that is ever put under the key counts. */
export function contextValue(evaluator: Evaluator, call: Call): Outcome {
  const why = 'which of the values put into a context it gets is not known';
  const args = once(() => [...dataArguments(evaluator, call), ...storedUnder(evaluator, call)]);
  return { result: once(() => evaluator.graph.unresolved('context.Value', why, call.site, args)) };
}

function storedUnder(evaluator: Evaluator, { args: [wanted] }: Call): Value[] {
  const { usages, origins, typing, types, budget } = evaluator;
  const storedBy = ({ callee, args: [, key, value], before }: CallStep): Value[] => {
    if (callee.kind !== 'global' || callee.member.name !== 'WithValue' || !key || !value) return [];
    if (!['basic', 'slice', 'map', 'foreign'].includes(types.underlying(typing.of(value)).kind)) return [];
    const isKey = (given: Value): boolean =>
      given.kind === 'constant' ? given === wanted?.value() : sameNamed(typing.of(key), wanted?.type() ?? UNKNOWN);
    return origins
      .framesOf(before.block.region)
      .filter((frame) => isKey(evaluator.aside(() => evaluator.value(key, frame))))
      .flatMap((frame) => budget.trace(() => evaluator.value(value, frame)) ?? []);
  };
  return usages.after('\\.', 'WithValue').flatMap(({ calls }) => calls.flatMap(storedBy));
}
