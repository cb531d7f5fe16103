import { remember } from '../../core/memo.js';
import type { Machine } from '../eval/machine.js';
import { isFlag, leavesOf, type Value } from '../eval/values.js';
import type { Store } from '../ir/usages.js';
import type { Declaration } from '../syntax/file.js';
import type { Type } from '../types/types.js';

/** A package-level struct, with the flags that are bound to its own fields rather than to any of their type. */
export function withBoundFlags(
  machine: Machine,
  declaration: Declaration,
  held: Value,
  path: readonly string[] = [],
): Value {
  const { graph, memory, origins, usages, calls } = machine;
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
      if (part.kind === 'struct') return withBoundFlags(machine, declaration, part, [...path, name]);
      return isShared(machine, declaration, held.type, name) ? (bound(name) ?? part) : part;
    };
    return remember(known, name, own, part);
  };
  return graph.make({ ...held, field });
}

/** Whether flags are bound to a field in any other way than straight through one package-level variable. */
function isShared(machine: Machine, declaration: Declaration, type: Type, name: string): boolean {
  const binders = machine.usages.storesToField(type, name).filter(({ step }) => step.kind === 'call');
  const isOwn = ({ target }: Store): boolean =>
    target.kind === 'select' && target.base.kind === 'global' && target.base.member.name === declaration.name;
  return !binders.every(isOwn);
}
