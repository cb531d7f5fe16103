import type { Evaluator } from './evaluator.js';
import type { Declaration } from './file.js';
import { remember } from './frames.js';
import type { Type } from './types.js';
import type { Store } from './usages.js';
import { isFlag, leavesOf, type Value } from './values.js';

/** A package-level struct, with the flags that are bound to its own fields rather than to any of their type. */
export function withOwnFlags(
  evaluator: Evaluator,
  declaration: Declaration,
  held: Value,
  path: readonly string[] = [],
): Value {
  const { graph, memory, origins, usages, calls } = evaluator;
  if (held.kind !== 'struct') return held;
  const bound = (name: string): Value | undefined => {
    const place = { cell: origins.global(declaration), path: [...path, name], untouched: held.field(name) };
    const values = usages
      .bindersOf(declaration)
      .flatMap(({ routine }) => origins.framesOf(routine.body.region))
      .map((frame) => memory.read(place, calls.end(frame)))
      .filter((value) => leavesOf(value).some(isFlag));
    return values.length > 0 ? graph.either(`${declaration.name} ${place.path.join()}`, values) : undefined;
  };
  const known = new Map<string, Value>();
  const field = (name: string): Value => {
    const part = held.field(name);
    const own = (): Value => {
      if (part.kind === 'struct') return withOwnFlags(evaluator, declaration, part, [...path, name]);
      return isShared(evaluator, declaration, held.type, name) ? (bound(name) ?? part) : part;
    };
    return remember(known, name, own, part);
  };
  return graph.make({ ...held, field });
}

/** Whether flags are bound to a field in any other way than straight through one package-level variable. */
function isShared(evaluator: Evaluator, declaration: Declaration, type: Type, name: string): boolean {
  const binders = evaluator.usages.storesToField(type, name).filter(({ step }) => step.kind === 'call');
  const isOwn = ({ target }: Store): boolean =>
    target.kind === 'select' && target.base.kind === 'global' && target.base.member.name === declaration.name;
  return !binders.every(isOwn);
}
