// Evaluates code that no entry leads to: by itself where that is enough, and otherwise once for each way to call it.
import { remembered } from '../../core/values.js';
import type { Machine } from '../eval/machine.js';
import { Frame, type Value } from '../eval/values.js';
import type { CallStep, Region, Routine } from '../ir/ir.js';
import type { Type } from '../types/types.js';

export interface Link {
  routine: Routine;
  call: CallStep;
}

/** The calls that lead to some code, innermost first. */
export type CallChain = readonly Link[];

export class CallChains {
  private readonly tops = new Map<Region, Frame>();
  private readonly owners = new Map<Value, Routine>();

  constructor(private readonly machine: Machine) {}

  /** The text parameters of a function that the chain does not call are left open. */
  frameOf(region: Region, chain: CallChain): Frame {
    const make = (): Frame => {
      const { outer, loop, routine } = region;
      const lexical = outer && this.frameOf(outer.block.region, chain);
      if (loop && lexical) return this.machine.loops.anyRound(loop, lexical);
      const at = chain.findIndex((link) => link.routine === routine);
      const link = chain[at];
      return link ? this.called(link, chain.slice(at + 1), lexical) : this.uncalled(routine, lexical);
    };
    return chain.length === 0 ? remembered(this.tops, region, make) : make();
  }

  /** The function whose open parameter a value is. */
  ownerOf(value: Value): Routine | undefined {
    return this.owners.get(value);
  }

  private called({ routine, call }: Link, above: CallChain, lexical: Frame | undefined): Frame {
    const frame = this.frameOf(call.before.block.region, above);
    const argument = (index: number): Value => this.machine.calls.argumentAt(call, frame, routine, index);
    return new Frame(routine.body.region, { lexical, from: { frame, point: call.before }, call, argument });
  }

  private uncalled(routine: Routine, lexical: Frame | undefined): Frame {
    const { origins, typing, graph } = this.machine;
    const traced = origins.open(routine, true, lexical);
    const argument = (index: number): Value => {
      const variable = index < 0 ? routine.receiver : routine.parameters[index];
      if (!variable || !this.isText(typing.ofVariable(variable))) return traced.argument?.(index) ?? graph.never;
      const site = { file: routine.declaration.file, offset: routine.declaration.syntax.start };
      const open = graph.unresolved(variable.name, 'its callers give it', site);
      this.owners.set(open, routine);
      return open;
    };
    return new Frame(routine.body.region, { isWiring: true, lexical, argument });
  }

  private isText(type: Type): boolean {
    const shape = this.machine.types.underlying(type);
    const held = shape.kind === 'slice' ? this.machine.types.underlying(shape.element) : shape;
    return held.kind === 'basic' && held.name === 'string';
  }
}
