import { constant, type Builder } from './builder.js';
import { pathTo, type Block, type Exit, type LoopStep, type ScopeStep } from './ir.js';

interface OpenLoop {
  step: LoopStep;
  /** The scope around one whole iteration. */
  iteration: ScopeStep;
  /** The jumps out of the loop, to be carried on after it. */
  carried: (() => void)[];
}

/** Lowers every kind of jump to an exit from a scope. A jump out of a loop sets a flag that is tested after it. */
export class Jumps {
  private readonly open: ScopeStep[] = [];
  private readonly loops = new Map<Block['region'], OpenLoop>();

  constructor(private readonly builder: Builder) {}

  scope(fill: (scope: ScopeStep) => void): void {
    const { builder } = this;
    const step: ScopeStep = { kind: 'scope', ...builder.span, body: builder.newBlock(), exits: [] };
    this.open.push(step);
    builder.add(step, () => builder.within(step.body, () => fill(step)));
    this.open.pop();
    if (step.body.jumps && step.exits.length === 0) builder.block.jumps = true;
  }

  /** `fill` gets the scope whose exit leaves the loop. */
  loop(range: Pick<LoopStep, 'over' | 'counts'>, at: number, fill: (whole: ScopeStep) => void): void {
    const { builder } = this;
    this.scope((whole) => {
      const body = builder.newBlock({ routine: builder.routine, outer: builder.point });
      const stop = { name: '_', initial: constant(false, at), declaredAt: { ...builder.point, block: body, index: 0 } };
      const step: LoopStep = { kind: 'loop', ...builder.span, ...range, body, stop };
      const carried: OpenLoop['carried'] = [];
      body.region.loop = step;
      builder.add(step, () =>
        builder.within(body, () =>
          this.scope((iteration) => {
            this.loops.set(body.region, { step, iteration, carried });
            fill(whole);
          }),
        ),
      );
      for (const carryOn of carried) carryOn();
    });
  }

  jump(target: ScopeStep, at: number, failing = false): void {
    const { builder } = this;
    if (builder.block.jumps) return;
    const loop = this.loops.get(builder.block.region);
    if (!loop || target.body.region === builder.block.region) {
      target.exits.push({
        point: builder.point,
        path: [...this.notLeft(target), ...pathTo(builder.block, target.body)],
        failing,
      });
      builder.block.jumps = true;
      return;
    }
    builder.set(builder.load(loop.step.stop, at), constant(true, at));
    if (loop.step.before.block !== target.body) {
      const taken = { name: '_', initial: constant(false, at), declaredAt: loop.step.before };
      builder.set(builder.load(taken, at), constant(true, at));
      loop.carried.push(() => builder.branch(builder.load(taken, at), () => this.jump(target, at, failing)));
    }
    this.markLeaving(target);
    this.jump(loop.iteration, at, failing);
  }

  /** What the steps just before a jump out of a loop write is not handed to another round. */
  private markLeaving(target: ScopeStep): void {
    const nearer = this.open.slice(this.open.indexOf(target) + 1).flatMap(({ exits }) => exits);
    const since = Math.max(...nearer.map(({ point }) => point.order));
    for (const step of this.builder.block.steps) if (step.before.order > since) step.leaves = target;
  }

  /** A jump is reached only if no earlier one has left a scope between it and its target. */
  private notLeft(target: ScopeStep): Exit['path'] {
    const { builder } = this;
    return this.open.slice(this.open.indexOf(target) + 1).flatMap(({ exits }) =>
      exits.map(({ path }) => {
        const parts = path.map(({ condition, holds }) =>
          holds ? condition : builder.operation('!', [condition], condition.at),
        );
        const condition = parts.reduce((all, part) => builder.operation('&&', [all, part], part.at), constant(true, 0));
        return { condition, holds: false };
      }),
    );
  }
}
