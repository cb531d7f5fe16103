// Goes through a decision that is too large to evaluate as a whole, one statement at a time.
import { blocksOf, type Block, type CallStep, type Expr, type LoopStep, type Step } from '../ir/ir.js';
import type { Machine } from './machine.js';
import { lineage, type Frame, type Value } from './values.js';

/** How often one call is entered on behalf of one name that a caller spells out. */
const MOST_VISITS = 2;

/** Every value that could be worked out in a run and in what it calls, whether or not the answer depends on it. */
export function survey(machine: Machine, entry: Frame): Value[] {
  const walk = new Survey(machine, entry);
  return walk.frames().flatMap((frame) => [...frame.values.values()]);
}

class Survey {
  private readonly found: Set<Frame>;
  private readonly visits = new Map<string, number>();

  constructor(
    private readonly machine: Machine,
    entry: Frame,
  ) {
    this.found = new Set([entry]);
  }

  /** Breadth first, so that one deep call cannot use up what the others need. */
  frames(): Frame[] {
    for (const frame of this.found) {
      if (this.machine.budget.allowsAttempts) this.block(frame.region.loop?.body ?? frame.routine.body, frame);
    }
    return [...this.found];
  }

  private block({ steps }: Block, frame: Frame): void {
    for (const step of steps) this.step(step, frame);
  }

  private step(step: Step, frame: Frame): void {
    const { graph } = this.machine;
    if (step.kind === 'set') this.value(step.value, frame);
    else if (step.kind === 'call') this.call(step, frame);
    else if (step.kind === 'loop') this.loop(step, frame);
    else {
      const when = step.kind === 'branch' ? this.value(step.condition, frame) : undefined;
      const [first, second] = blocksOf(step);
      if (first && when !== graph.false) this.block(first, frame);
      if (second && when !== graph.true) this.block(second, frame);
    }
  }

  /** What takes too long is unknown from then on, so that it does not hold up the statements that use it. */
  private value(expr: Expr, frame: Frame): Value {
    const { machine } = this;
    const { budget, graph } = machine;
    const value = budget.attempt(() => machine.value(expr, frame)) ?? graph.unknown('limit');
    frame.values.set(expr, value);
    return value;
  }

  private call(step: CallStep, frame: Frame): void {
    const { budget, calls } = this.machine;
    if (!this.isDue(step, frame)) return;
    for (const { run } of budget.attempt(() => calls.resolve(step, frame)) ?? [])
      for (const each of 'region' in run ? [run] : (run.callbacks ?? [])) this.found.add(each);
  }

  private loop(step: LoopStep, frame: Frame): void {
    const { budget, loops } = this.machine;
    if (step.over) this.value(step.over, frame);
    for (const round of budget.attempt(() => loops.iterations(step, frame)) ?? [])
      if (!round.iteration?.generic) this.found.add(round);
  }

  /** A parser of keys is worth entering again for each key. */
  private isDue(step: CallStep, frame: Frame): boolean {
    const calls = [
      { call: step, frame },
      ...lineage({ frame, point: step.before }).map(({ frame: each }) => ({
        call: each.call,
        frame: each.from?.frame,
      })),
    ];
    const naming = calls.find(({ call }) => call?.args.some(({ kind }) => kind === 'constant' || kind === 'global'));
    const key = [calls[0], naming]
      .map((each) => `${each?.frame?.routine.declaration.file.path ?? ''} ${each?.call?.at ?? ''}`)
      .join();
    const visits = (this.visits.get(key) ?? 0) + 1;
    this.visits.set(key, visits);
    return visits <= MOST_VISITS;
  }
}
