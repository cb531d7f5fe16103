import { once, remember } from '../../core/memo.js';
import { blocksOf, endOf, type LoopStep, type Step } from '../ir/ir.js';
import { carrierOf } from './elements.js';
import { frozen } from './frozen.js';
import type { Machine, Writer } from './machine.js';
import { isKeyed, leavesOf, type Cell, type Frame, type Iteration, type Place, type Value } from './values.js';

/** A generic round, with its loop. */
interface Round extends NonNullable<Iteration['generic']> {
  step: LoopStep;
  frame: Frame;
  guard: Value;
}

/** What is known by where it is, so that a copy of it would not do. */
const HAS_IDENTITY = new Set<Value['kind']>(['pointer', 'map', 'function', 'method']);

/** What the rounds of a loop hand on to each other. */
export class Carried {
  /** For each generic round, the cells that a variable of the loop may point to. */
  private readonly pointedTo = new Map<Frame, Set<Cell>>();

  constructor(private readonly machine: Machine) {}

  /** What `place` holds as a generic round starts. `earlier` reads a place as the rounds before have left it. */
  atStart(frame: Frame, place: Place, earlier: (place: Place) => Value): Value {
    const { memory } = this.machine;
    const round = roundOf(frame);
    const sofar = earlier(place);
    const paths = round ? this.changes(round, place) : [];
    if (!round || paths.length === 0) return sofar;
    const inner = paths.flatMap((path) => path[place.path.length] ?? []);
    const start = { frame, point: { block: round.step.body, index: 0, order: round.step.before.order } };
    return inner.length > 0
      ? memory.amended(place, start, () => sofar, inner)
      : this.variable(round, place, sofar, earlier);
  }

  /** What `place` holds once the generic rounds have run out. `start` is what it holds as one of them starts. */
  atEnd(frame: Frame, place: Place, start: Value, sofar: Value): Value {
    const { graph, memory } = this.machine;
    const round = roundOf(frame);
    if (!round || start !== sofar) return graph.choose(round?.entered ?? graph.true, start, sofar);
    const { opaque } = place.cell;
    const isHandedOn = opaque?.kind === 'carried' && opaque.loop === round.loop;
    if (isHandedOn || this.staying(round.step, frame, place).length === 0) return sofar;
    // Only later rounds write it, such as through a pointer that the first leaves behind.
    const written = memory.read(place, { frame, point: endOf(round.step.body) });
    return graph.choose(round.entered, graph.unknown('altered', graph.choose(round.guard, written, sofar)), sofar);
  }

  /** The first round is the evidence, since what the generic one writes hangs on what it is handed. */
  private changes({ step, first, frame }: Round, place: Place): (readonly string[])[] {
    const paths = this.staying(step, first, place);
    if (paths.length > 0) return paths;
    const isTarget = this.machine.pointers.targets(frame).some((to) => 'cell' in to && to.cell === place.cell);
    return isTarget || this.pointedTo.get(frame)?.has(place.cell) ? [place.path] : [];
  }

  private staying(loop: LoopStep, round: Frame, place: Place): (readonly string[])[] {
    return this.writers(loop, round, place).flatMap(({ paths }) => paths);
  }

  /** The assignments and calls by which one round writes `place`, other than on its way out of the loop. */
  writers(loop: LoopStep, round: Frame, place: Place): Writer[] {
    const { memory, loops } = this.machine;
    const within = (step: Step, frame: Frame): Writer[] => {
      if (step.leaves && step.leaves.before.order <= loop.before.order) return [];
      const paths = memory.written(step, frame, place);
      if (paths.length === 0) return [];
      if (step.kind === 'set' || step.kind === 'call') return [{ step, paths }];
      const isPlain = place.cell.variable && memory.isPlain(place.cell.variable);
      const frames = step.kind === 'loop' && !isPlain ? loops.iterations(step, frame) : [frame];
      return frames.flatMap((each) => blocksOf(step).flatMap(({ steps }) => steps.flatMap((one) => within(one, each))));
    };
    return loop.body.steps.flatMap((step) => within(step, round));
  }

  private variable(round: Round, place: Place, sofar: Value, earlier: (place: Place) => Value): Value {
    const { graph, memory, objects, pointers } = this.machine;
    const later = (each: Place): Value => memory.read(each, { frame: round.frame, point: endOf(round.step.body) });
    const leaves = leavesOf(sofar);
    const fixed = [...leaves, ...pointers.targets(round.frame, place.cell)]
      .filter(({ kind }) => HAS_IDENTITY.has(kind))
      .filter((leaf, index, all) => all.findIndex((each) => isSame(each, leaf)) === index);
    const slot = (part: (value: Value, read: (place: Place) => Value) => Value): Value =>
      this.slot(
        round,
        () => part(sofar, earlier),
        () => part(later(place), later),
      );
    const rest = slot((value, read) =>
      frozen(
        this.machine,
        graph.map(value, (leaf) => (leaf.kind !== 'pointer' && fixed.includes(leaf) ? graph.nil : leaf)),
        read,
      ),
    );
    const cells = remember(this.pointedTo, round.frame, () => new Set<Cell>(), new Set());
    pointers.noteCopy(rest, objects.typeAt(place.cell, place.path), cells);
    const any = fixed.reduceRight((other, leaf) => {
      if (leaf.kind === 'pointer' || leaf.kind === 'map') cells.add(leaf.cell);
      const isThis = slot((value) => graph.map(value, (each) => graph.constant(isSame(each, leaf))));
      return graph.choose(isThis, leaf, other);
    }, rest);
    const isTelling =
      leaves.some((leaf) => leaf.kind !== 'constant' && !HAS_IDENTITY.has(leaf.kind)) && !this.isScalar(place);
    return isTelling || round.frame.isWiring ? this.spelledOut(round, sofar, any) : any;
  }

  private slot({ loop, frame, guard }: Round, initial: () => Value, next: () => Value): Value {
    const { graph, loops } = this.machine;
    const slot: Value = graph.make({
      kind: 'carried',
      loop,
      initial: once(() => loops.defined(frame, initial)),
      next: once(() => loops.defined(frame, () => graph.choose(guard, next(), slot))),
    });
    return slot;
  }

  /**
   * In the first generic round a variable still holds `sofar`. Saying so changes no answer, and shows later code what
   * kind of thing it holds. What earlier loops carry is left to this one, or lists would double with each loop.
   */
  private spelledOut({ round }: Round, sofar: Value, carried: Value): Value {
    const { graph, collections } = this.machine;
    const isFirst = graph.equal(round, graph.constant(1));
    const own = graph.map(sofar, (leaf) => (leaf.kind === 'carried' ? carried : leaf));
    const lists = leavesOf(own).filter(({ kind }) => kind === 'list');
    const inherits = (list: Value): boolean => collections.entries(list).some(({ item }) => carrierOf(item.spread));
    if (!lists.some(inherits)) return graph.choose(isFirst, own, carried);
    const entries = collections.entries(sofar);
    const isOwn = entries
      .filter(({ item }) => carrierOf(item.spread))
      .reduce((none, { guard }) => graph.and(none, graph.not(guard)), isFirst);
    const list = graph.make({
      kind: 'list',
      keyed: isKeyed(sofar),
      entries: entries.filter(({ item }) => !carrierOf(item.spread)),
      isNil: () => graph.equal(sofar, graph.nil),
    });
    return graph.choose(isOwn, list, carried);
  }

  private isScalar({ cell, path }: Place): boolean {
    const { types, objects } = this.machine;
    const type = types.underlying(objects.typeAt(cell, path));
    return type.kind === 'basic' && type.name !== 'error';
  }
}

function isSame(a: Value, b: Value): boolean {
  return a.kind === 'pointer' && b.kind === 'pointer' ? a.cell === b.cell && a.path.join() === b.path.join() : a === b;
}

function roundOf(frame: Frame): Round | undefined {
  const { iteration, region } = frame;
  if (!iteration?.generic || !region.loop) return undefined;
  return { ...iteration.generic, step: region.loop, frame, guard: iteration.entry.guard };
}
