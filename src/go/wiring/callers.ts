import type { Engine } from '../eval/engine.js';
import type { Frame } from '../eval/values.js';
import type { CallStep, Routine } from '../ir/ir.js';

const MOST_CALLERS = 60;

export interface Caller {
  step: CallStep;
  frame: Frame;
}

/**
 * The calls of a function. Where there are too many, those that spell out the argument at `plain` are still followed,
 * since that takes no tracing.
 */
export function callersOf(engine: Engine, routine: Routine, plain?: number): { followed: Caller[]; hasMore: boolean } {
  const { origins } = engine;
  const isSpeltOut = ({ args }: CallStep): boolean => ['constant', 'global'].includes(args[plain ?? -1]?.kind ?? '');
  const all = callsTo(engine, routine);
  const hasMore = all.filter((step) => !isSpeltOut(step)).length > MOST_CALLERS;
  const followed = (hasMore ? all.filter(isSpeltOut) : all).flatMap((step) =>
    origins.framesOf(step.before.block.region).map((frame) => ({ step, frame })),
  );
  return { followed, hasMore };
}

export function callsTo({ usages, typing }: Pick<Engine, 'usages' | 'typing'>, routine: Routine): CallStep[] {
  const isBound = ({ callee }: CallStep): boolean => {
    const literal = callee.kind === 'local' ? callee.variable.initial : callee;
    return literal.kind === 'closure' && literal.routine === routine;
  };
  const { declaration } = routine;
  return routine.isLiteral ? typing.lowered(declaration).calls.filter(isBound) : usages.callsOf(declaration);
}

/** The functions of the source that a call may run. */
export function calleesOf({ usages, typing }: Pick<Engine, 'usages' | 'typing'>, { callee }: CallStep): Routine[] {
  const plain = typing.uninstantiated(callee);
  if (plain.kind === 'local') return plain.variable.initial.kind === 'closure' ? [plain.variable.initial.routine] : [];
  const selection = plain.kind === 'select' ? typing.selection(plain) : undefined;
  const found =
    plain.kind === 'select' && selection?.kind === 'abstract'
      ? usages.implementations(selection.owner, plain.name)
      : [plain.kind === 'global' ? typing.declarationOf(plain) : selection?.kind === 'method' && selection.declaration];
  return found.flatMap((each) =>
    each && each.kind === 'func' && each.file.pkg.origin === 'local' ? [typing.lowered(each).routine] : [],
  );
}
