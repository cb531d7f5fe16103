import type { Routine } from '../ir/ir.js';
import type { Call } from './domain.js';
import type { Graph } from './graph.js';
import { lineage, type Frame, type Position, type Value } from './values.js';

const DEEPEST_RECURSION = 2;
const LONGEST_CHAIN = 6;

/** The runs of a routine that have not returned, innermost first. */
export function runsOf(routine: Routine, position: Position): Frame[] {
  return lineage(position).flatMap(({ frame }) => (frame.region === routine.body.region ? [frame] : []));
}

/** A chain of known closures or objects, or a known list that shrinks, is followed further than other recursion. */
export function isCutOff({ receiver, args }: Call, running: readonly Frame[], lexical: Frame | undefined): boolean {
  const [last] = running;
  if (running.length >= LONGEST_CHAIN) return true;
  if (!last || running.length < DEEPEST_RECURSION || last.routine.declaration.file.pkg.origin === 'model') return false;
  if (args.some((arg, index) => arg.type().kind === 'slice' && isShorter(arg.value(), last.argument?.(index))))
    return false;
  if (lexical) return running.some((frame) => frame.lexical === lexical);
  const next = receiver?.value();
  const isSame = (earlier: Value | undefined): boolean =>
    earlier === next || (earlier?.kind === 'pointer' && next?.kind === 'pointer' && earlier.cell === next.cell);
  const isKnown = next?.kind === 'pointer' || next?.kind === 'struct';
  return !isKnown || running.some((frame) => isSame(frame.argument?.(-1)));
}

/** A number that a function changes when it calls itself could reach any value. */
export function atAnyDepth(graph: Graph, argument: Value, outer: Value | undefined): Value {
  const isCounter = argument.kind === 'constant' && typeof argument.value === 'number' && outer && outer !== argument;
  return isCounter ? graph.operation('identity', argument) : argument;
}

function isShorter(list: Value, other: Value | undefined): boolean {
  return list.kind === 'list' && other?.kind === 'list' && list.entries.length < other.entries.length;
}
