import { once, PairMap } from '../../core/memo.js';
import { visitedAt } from '../../decision/map-order.js';
import { endOf, type Expr, type LoopStep } from '../ir/ir.js';
import type { Type } from '../types/types.js';
import type { Machine } from './machine.js';
import {
  argsOf,
  Frame,
  isKeyed,
  leavesOf,
  lineage,
  type Entry,
  type Iteration,
  type Position,
  type Repetition,
  type Value,
} from './values.js';
import { counting, indexed, type Span, type Visit } from './visits.js';

const MOST_UNROLLED = 100;
/** Lists that grow in nested loops would otherwise multiply. */
const MOST_UNROLLED_UNCERTAIN = 6;

/**
 * Unrolls a loop: once for each item that is known. Where their number is not known, the first round is unrolled, and
 * one generic round stands for all the others.
 */
export class Loops {
  private readonly unrolled = new PairMap<Frame, LoopStep, Frame[]>();
  private repetitions = 0;
  /** The order in which the decision goes through the maps that the source spells out. */
  mapOrder = 0;
  /** How many keys the widest of them has. */
  widestMap = 0;

  constructor(private readonly machine: Machine) {}

  iterations(step: LoopStep, frame: Frame): Frame[] {
    return this.unrolled.get(frame, step, () => this.unroll(step, { frame, point: step.before }), []);
  }

  /** One frame for all rounds, so that what a loop goes over is worked out only if an item is wanted. */
  anyRound(step: LoopStep, frame: Frame): Frame {
    const { graph } = this.machine;
    const any = (part: 'key' | 'value') => (): Value =>
      graph.either(
        `round at ${step.before.order}`,
        this.iterations(step, frame).flatMap(({ iteration }) => iteration?.entry.item[part]() ?? []),
      );
    const iteration = { index: 0, entry: { item: { key: any('key'), value: any('value') }, guard: graph.true } };
    return new Frame(step.body.region, { lexical: frame, from: { frame, point: step.before }, iteration });
  }

  /** Whether a round is run, and leaves the loop. */
  stops(step: LoopStep, round: Frame): Value {
    const { graph, memory } = this.machine;
    const isLeft = memory.variable(step.stop, { frame: round, point: endOf(step.body) });
    return graph.and(round.iteration?.entry.guard ?? graph.true, isLeft);
  }

  private unroll(step: LoopStep, from: Position): Frame[] {
    const { graph } = this.machine;
    const frames: Frame[] = [];
    const add = (entry: Entry, generic?: Iteration['generic']): Frame => {
      const iteration = { index: frames.length, entry, generic };
      const frame = new Frame(step.body.region, { lexical: from.frame, from, iteration });
      frames.push(frame);
      return frame;
    };
    const within = (when: Value, { item, guard }: Entry): Entry => ({ item, guard: graph.and(when, guard) });
    for (const stretch of this.stretches(step, from)) {
      if (!('entered' in stretch)) {
        add(stretch);
        continue;
      }
      const { entered } = stretch;
      const first = add(within(entered, stretch.at(graph.constant(0))));
      const loop: Repetition = {
        id: (this.repetitions += 1),
        parent: lineage(from).find(({ frame }) => frame.iteration?.generic)?.frame.iteration?.generic?.loop,
        exit: once(() => this.defined(from.frame, () => graph.or(graph.not(isReached), this.stops(step, rest)))),
      };
      const round = graph.make({ kind: 'round', loop });
      const isReached = graph.and(entered, stretch.has(round));
      const rest = add(within(isReached, stretch.at(round)), { loop, round, first, entered });
    }
    return frames;
  }

  /** A loop of the wiring is defined after the trace that met it has ended, so it gets a trace of its own. */
  defined(frame: Frame, work: () => Value): Value {
    const { budget, graph } = this.machine;
    return frame.isWiring ? (budget.bounded(work) ?? graph.unknown('limit')) : work();
  }

  /** `[]byte(s)` is held as the string, which `range` would take by characters. */
  private isText(value: Value, type: Type): boolean {
    const element = type.kind === 'slice' ? this.machine.types.underlying(type.element) : undefined;
    const isBytes = element?.kind === 'basic' && ['byte', 'uint8'].includes(element.name);
    return isBytes && leavesOf(value).every(({ kind }) => kind !== 'list');
  }

  private stretches({ over, counts }: LoopStep, position: Position): (Entry | Span)[] {
    const { graph, collections, memory, types, typing, domain } = this.machine;
    if (!over) {
      const entry = { item: { key: () => graph.nil, value: () => graph.nil }, guard: graph.true };
      return [{ entered: graph.true, has: () => graph.true, at: () => entry }];
    }
    const value = memory.content(this.machine.value(over, position.frame), position);
    const type = types.underlying(typing.of(over));
    if (this.isText(value, type))
      return [counting(graph, collections.length(value), (index) => graph.operation('get', value, index))];
    const measured = counts ? value : argsOf(value, 'length')[0];
    // Counting up to the length of a slice goes over the slice. The bytes of a string are not its runes.
    const isIndexed = counts ? type.kind !== 'map' && type.kind !== 'basic' : measured && this.isSlice(measured);
    const range = isIndexed && measured ? measured : counts ? collections.length(value) : value;
    const isNumber = measured ? !isIndexed : type.kind === 'basic' && type.name !== 'string';
    if (isNumber && range.kind !== 'constant') return [counting(graph, range)];
    const content = graph.map(range, (leaf) => this.yielded(leaf, over, position));
    domain.noticed(content, this.machine.site(over, position.frame), position);
    const visits = collections.visited(content);
    return this.grouped(isKeyed(content) && !position.frame.isWiring ? this.reordered(visits) : visits);
  }

  private reordered(visits: readonly Visit[]): Visit[] {
    this.widestMap = Math.max(this.widestMap, visits.length);
    return visits.flatMap((_, round) => visits[visitedAt(round, visits.length, this.mapOrder)] ?? []);
  }

  private isSlice(value: Value): boolean {
    if (value.kind === 'list') return !value.keyed;
    return value.kind === 'input' && this.machine.types.shape(value.type).kind === 'slice';
  }

  private grouped(visits: readonly Visit[]): (Entry | Span)[] {
    const { graph } = this.machine;
    const uncertain = visits.filter(({ guard, span }) => !span && guard !== graph.true);
    if (visits.length <= MOST_UNROLLED && uncertain.length <= MOST_UNROLLED_UNCERTAIN)
      return visits.map((visit) => visit.span ?? visit);
    const runs: (Entry[] | Span)[] = [];
    for (const visit of visits) {
      const last = runs.at(-1);
      if (Array.isArray(last) && !visit.span) last.push(visit);
      else runs.push(visit.span ?? [visit]);
    }
    return runs.flatMap<Entry | Span>((run) => (Array.isArray(run) && run.length > 2 ? indexed(graph, run) : run));
  }

  /** An iterator function is run with a `yield` that collects what it is given. */
  private yielded(iterator: Value, { at }: Expr, position: Position): Value {
    const { calls, collections, objects, types, graph } = this.machine;
    if (iterator.kind !== 'function' && iterator.kind !== 'method') return iterator;
    const { file } = position.frame.routine.declaration;
    const collect = types.program.find({ path: 'iter', name: 'collect', from: file });
    if (!collect) return graph.unresolved('iterator', 'its items are not known', { file, offset: at });
    const { routine } = this.machine.typing.lowered(collect);
    const frame = new Frame(routine.body.region, { from: position, argument: () => iterator });
    return collections.iterator(calls.returned(frame, 0), (pair) => ({
      key: () => objects.part(pair.value(), 'first'),
      value: () => objects.part(pair.value(), 'second'),
    }));
  }
}
