import { localType, pointee, selectMember, type Engine, type Type, type Value } from '../go/index.js';

/** Stands for the methods by which a library calls back into a type of the source. They are not run, only compared. */
export function ownCode(engine: Engine, type: Type, methods: readonly string[]): Value[] {
  if (!localType(type)) return [];
  return methods.flatMap((name) => {
    const selection = selectMember(engine.types, pointee(type), name);
    return selection?.kind === 'method' ? [engine.asWritten(selection.declaration)] : [];
  });
}
