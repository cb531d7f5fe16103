import { once } from '../core/memo.js';
import { sameNamed, UNKNOWN, type Call, type CallStep, type Engine, type Outcome, type Value } from '../go/index.js';
import { dataArguments } from './call.js';

/** `ctx.Value(key)`. Which context it is asked of is not followed, so all that is ever put under the key counts. */
export function contextValue(engine: Engine, call: Call): Outcome {
  const why = 'which of the values put into a context it gets is not known';
  const args = once(() => [...dataArguments(engine, call), ...storedUnder(engine, call)]);
  return { result: once(() => engine.graph.unresolved('context.Value', why, call.site, args)) };
}

function storedUnder(engine: Engine, { args: [wanted] }: Call): Value[] {
  const { usages, origins, typing, types, budget } = engine;
  const storedBy = ({ callee, args: [, key, value], before }: CallStep): Value[] => {
    if (callee.kind !== 'global' || callee.member.name !== 'WithValue' || !key || !value) return [];
    if (!['basic', 'slice', 'map', 'foreign'].includes(types.underlying(typing.of(value)).kind)) return [];
    const isKey = (given: Value): boolean =>
      given.kind === 'constant' ? given === wanted?.value() : sameNamed(typing.of(key), wanted?.type() ?? UNKNOWN);
    return origins
      .framesOf(before.block.region)
      .filter((frame) => isKey(engine.aside(() => engine.value(key, frame))))
      .flatMap((frame) => budget.trace(() => engine.value(value, frame)) ?? []);
  };
  return usages.after('\\.', 'WithValue').flatMap(({ calls }) => calls.flatMap(storedBy));
}
