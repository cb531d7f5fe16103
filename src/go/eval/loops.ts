import { once, PairMap } from '../../core/memo.js';
import type { Expr, LoopStep } from '../ir/ir.js';
import { evolves } from './carried.js';
import type { Machine } from './machine.js';
import { argsOf, Frame, type Entry, type Position, type Value } from './values.js';

const MOST_UNROLLED = 100;
const MOST_UNROLLED_UNCERTAIN = 6;

/**
 * Unrolls a loop: once for each item that is known, and twice where the items or the count are not. A loop whose state
 * evolves gets one more round, in which that state may be anything that it can come to.
 */
export class Loops {
  private readonly unrolled = new PairMap<Frame, LoopStep, Frame[]>();
  private samples = 0;

  constructor(private readonly machine: Machine) {}

  iterations(step: LoopStep, frame: Frame): Frame[] {
    const from = { frame, point: step.before };
    const unroll = (): Frame[] => {
      const entries = this.entries(step.over, from);
      const rounds = [...entries, ...(frame.isWiring ? [] : this.rest(step, entries))];
      return rounds.map((entry, index) => {
        const iteration = { index, entry, standsForRest: index === entries.length };
        return new Frame(step.body.region, { lexical: frame, from, iteration });
      });
    };
    return this.unrolled.get(frame, step, unroll, []);
  }

  private rest(step: LoopStep, entries: readonly Entry[]): Entry[] {
    const { graph } = this.machine;
    const last = entries.at(-1);
    if (!last || (step.over && last.guard === graph.true) || !evolves(step)) return [];
    return [step.over ? { item: last.item, guard: graph.and(last.guard, graph.unknown('limit')) } : last];
  }

  private entries(over: Expr | undefined, position: Position): Entry[] {
    const { graph, collections, memory } = this.machine;
    if (!over) return collections.visited(collections.list([() => graph.nil, () => graph.nil]));
    const site = this.machine.site(over, position.frame);
    const counted = this.machine.value(over, position.frame);
    // Counting up to a length goes over what was measured.
    const value = argsOf(counted, 'length')[0] ?? counted;
    const content = graph.map(memory.content(value, position), (leaf) => this.yielded(leaf, over, position));
    this.machine.domain.noticed(content, site, position);
    const entries = collections.visited(content);
    const uncertain = entries.filter(({ guard }) => guard !== graph.true);
    return entries.length > MOST_UNROLLED || uncertain.length > MOST_UNROLLED_UNCERTAIN
      ? this.sampled(entries)
      : entries;
  }

  /** Two items, each of which may be any of many. Lists that grow in nested loops would otherwise multiply. */
  private sampled(entries: readonly Entry[]): Entry[] {
    const { graph } = this.machine;
    const origin = `sample ${(this.samples += 1)}`;
    return [0, 1].map((sample) => {
      const pick = (part: (entry: Entry) => Value, from = 0, to = entries.length): Value => {
        const middle = (from + to) >> 1;
        const entry = entries[from];
        if (to - from === 1 && entry) return part(entry);
        return graph.choose(
          graph.which(`${origin}.${sample}`, middle),
          pick(part, from, middle),
          pick(part, middle, to),
        );
      };
      const item = {
        key: once(() => pick((entry) => entry.item.key())),
        value: once(() => pick((entry) => entry.item.value())),
      };
      return { item, guard: pick(({ guard }) => guard) };
    });
  }

  /** An iterator function is run with a `yield` that collects what it is given. */
  private yielded(iterator: Value, { at }: Expr, position: Position): Value {
    const { calls, memory, types, graph } = this.machine;
    if (iterator.kind !== 'function' && iterator.kind !== 'method') return iterator;
    const { file } = position.frame.routine.declaration;
    const collect = types.program.find({ path: 'iter', name: 'collect', from: file });
    if (!collect) return graph.unresolved('iterator', 'its items are not known', { file, offset: at });
    const { routine } = this.machine.typing.lowered(collect);
    const frame = new Frame(routine.body.region, { from: position, argument: () => iterator });
    return memory.content(calls.returned(frame, 0), calls.end(frame));
  }
}
