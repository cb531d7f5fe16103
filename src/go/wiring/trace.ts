import type { Machine } from '../eval/machine.js';
import type { Position, Value } from '../eval/values.js';
import { isExported } from '../syntax/syntax.js';
import type { Type } from '../types/types.js';
import { whenPicked } from './guards.js';
import { widened } from './widening.js';

/** A value to be traced, and what to call it if the trace leads nowhere. */
export interface Trace {
  name: readonly [root: string, ...path: string[]];
  type: Type;
  ordinal: number;
  /** What it may be, and when to look inside it. */
  sources(): { value: Value; position?: Position }[];
  /** The same for traces whose sources go together. */
  origin?: string;
  isField?: boolean;
  /** It is a parameter or a field, as opposed to a package-level variable. */
  decides?: boolean;
  /** Whether the source is seen to fill its like, so that it is empty on purpose. */
  isFilledInCode?: () => boolean;
  /** Whether any code gives the field a value. */
  isEverSet?: () => boolean;
}

/** What a trace finds, or the value by its own name where that explains nothing. */
export function tracedWhole(machine: Machine, trace: Trace): Value {
  const { graph, budget, types, collections, memory, domain } = machine;
  const [root, ...path] = trace.name;
  const unnamed = (via?: Value): Value =>
    graph.share(`state ${trace.name.join()} ${via?.id ?? ''}`, () =>
      graph.make({ kind: 'input', role: 'state', root, path, ordinal: 0, type: trace.type, via }),
    );
  const isCollection = ['map', 'slice'].includes(types.shape(trace.type).kind);
  const work = (): Value => {
    const value = anySource(machine, trace, (each) => each);
    if (machine.isCoarse) return value === graph.never ? unnamed() : value;
    // A collection that other packages can fill is more likely filled unseen than always empty.
    const isOpen = trace.isField && isExported(path.at(-1) ?? '') && isCollection;
    if (isOpen && collections.isEmpty(memory.content(value, undefined)) === graph.true && !trace.isFilledInCode?.())
      return unnamed();
    const general = domain.generalised(value, false);
    const clear = general ?? widened(machine, value, unnamed, trace.isField === true);
    return (clear.kind === 'input' && clear.role === 'state' ? domain.generalised(value, true) : undefined) ?? clear;
  };
  const value = budget.trace(work) ?? unnamed();
  if (budget.isTracing || value.kind !== 'constant' || !trace.decides) return value;
  // The wiring is never seen in full, so what it seems to leave unset must not cut a branch off the decision.
  if (typeof value.value === 'boolean') return graph.unknown('wired', value);
  return value === graph.nil && !isCollection && trace.isEverSet?.() ? unnamed() : value;
}

/** The same part of any one of a trace's sources. */
export function anySource(
  machine: Machine,
  trace: Trace,
  part: (value: Value, position: Position | undefined) => Value,
): Value {
  const { graph } = machine;
  const sources = trace.sources();
  const values = sources.map(({ value, position }) => part(value, position));
  const whenGiven = (): Value[] =>
    whenPicked(
      machine,
      sources.map(({ position }) => position),
    );
  const label = trace.name[0] === 'entry' ? trace.name[1] : undefined;
  return graph.either(trace.origin ?? trace.name.join(' '), values, { whenGiven, label });
}
