import { PairMap } from '../../core/memo.js';
import { blocksOf, pointAfter, type Expr, type SetStep, type Step } from '../ir/ir.js';
import { assigned } from './conversions.js';
import type { Write } from './domain.js';
import type { Footprint, Machine } from './machine.js';
import { Reach } from './reach.js';
import { isOpaque, leavesOf, type Cell, type Frame, type Place, type Position, type Value } from './values.js';

const NOTHING: Footprint = new Map();

/** Works out where steps write. */
export class Places {
  private readonly footprints = new PairMap<Frame, Step, Footprint>();
  private readonly searches = new PairMap<
    Cell,
    string,
    { reach: Reach; footprints: PairMap<Frame, Step, Footprint> }
  >();
  private readonly assignments = new PairMap<Frame, SetStep, Write[]>();

  constructor(private readonly machine: Machine) {}

  address(expr: Expr, position: Position): Value {
    const { graph, memory, objects, origins, types, typing } = this.machine;
    const { frame } = position;
    const pointer = (cell: Cell, ...path: string[]): Value => graph.make({ kind: 'pointer', cell, path });
    if (expr.kind === 'local') return pointer(memory.cell(expr.variable, frame));
    if (expr.kind === 'deref') return this.machine.value(expr.base, frame);
    const global = expr.kind === 'global' ? typing.declarationOf(expr) : undefined;
    if (global) return pointer(origins.global(global));
    if (expr.kind !== 'select') {
      const value = (): Value => this.machine.value(expr, frame);
      if (expr.kind !== 'index') return objects.allocate(typing.of(expr), value, position);
      const isElement = types.underlying(typing.of(expr.base)).kind === 'slice';
      // What is given stands for its own address, unless it has no fields to be written through.
      if (isOpaque(value()) && !(isElement && types.underlying(typing.of(expr)).kind === 'basic')) return value();
      return pointer({
        type: () => typing.of(expr),
        initial: value,
        born: position,
        ...(isElement && { element: expr }),
      });
    }
    const base = this.holder(expr.base, position);
    return graph.map(base, (leaf) =>
      graph.map(
        objects.embedded(leaf, typing.selection(expr) ?? objects.selection(leaf, expr.name), position),
        (owner) => {
          const place = this.placeOf(owner);
          return place ? pointer(place.cell, ...place.path, expr.name) : graph.never;
        },
      ),
    );
  }

  /** What `expr` points to, or else a pointer to `expr` itself. */
  holder(expr: Expr, position: Position): Value {
    const { graph, domain, typing, types } = this.machine;
    const type = typing.of(expr);
    const isCopy = (each: Expr): boolean =>
      types.underlying(typing.of(each)).kind === 'struct' &&
      (each.kind === 'select' ? isCopy(each.base) : each.kind === 'local');
    if (!position.frame.isWiring && isCopy(expr)) return this.address(expr, position);
    return graph.map(this.machine.value(expr, position.frame), (leaf) => {
      if (isOpaque(leaf)) return domain.typed(leaf, type);
      if (leaf.kind === 'pointer' || leaf.kind === 'map') return leaf;
      return leaf === graph.nil && type.kind === 'pointer' ? graph.never : this.address(expr, position);
    });
  }

  placeOf(pointer: Value): Place | undefined {
    if (pointer.kind === 'pointer') return pointer;
    if (pointer.kind === 'map') return { cell: pointer.cell, path: [] };
    return isOpaque(pointer) ? { cell: this.machine.memory.cellOf(pointer), path: [] } : undefined;
  }

  assignment(step: SetStep, frame: Frame): Write[] {
    const after = { frame, point: pointAfter(step) };
    const all = (): Write[] =>
      this.writes(step, frame).flatMap((write) => [write, ...this.machine.slices.writtenBack(write, after)]);
    return this.assignments.get(frame, step, all, []);
  }

  writtenBy(frame: Frame): [Cell, (readonly string[])[]][] {
    const anywhere = { cell: this.machine.memory.cellOf(this.machine.graph.never), path: [] };
    return frame.routine.body.steps.flatMap((step) => [...this.footprint(step, frame, anywhere)]);
  }

  /** In the wiring, only the writes to `place` are sure to be there. */
  footprint(step: Step, frame: Frame, place: Place): Footprint {
    if (!frame.isWiring) return this.footprints.get(frame, step, () => this.gather(step, frame, place), NOTHING);
    const searches = this.searches.row(place.cell);
    const key = place.path.join();
    const search = searches.get(key) ?? { reach: new Reach(this.machine, place), footprints: new PairMap() };
    searches.set(key, search);
    const gather = (): Footprint => (search.reach.isWithin(step, frame) ? this.gather(step, frame, place) : NOTHING);
    return search.footprints.get(frame, step, gather, NOTHING);
  }

  private writes(step: SetStep, frame: Frame): Write[] {
    const { collections, pointers, slices, types, typing } = this.machine;
    const { target, value: expr, before: point } = step;
    const position = { frame, point };
    const value = (): Value =>
      assigned(this.machine, target.kind === 'local' ? target.variable : undefined, expr, frame);
    if (target.kind !== 'index') {
      const pointer = this.address(target, position);
      pointers.noteWrite(step, frame, pointer);
      return [{ pointer, value }];
    }
    if (types.underlying(typing.of(target.base)).kind === 'slice') return slices.replacing(target, position, value);
    // What is left is a map, or a pointer to an array.
    const keyed = types.shape(typing.of(target.base)).kind !== 'slice';
    const item = { key: () => this.machine.value(target.key, frame), value, replaces: !keyed };
    return [
      { pointer: this.holder(target.base, position), value: (before) => collections.with(before(), item, keyed) },
    ];
  }

  private gather(step: Step, frame: Frame, wanted: Place): Footprint {
    const { calls, loops, memory, budget } = this.machine;
    budget.spend();
    const footprint = new Map<Cell, (readonly string[])[]>();
    const add = (written: Cell, paths: (readonly string[])[]): void => {
      const known = footprint.get(written);
      footprint.set(
        written,
        known ? [...known, ...paths.filter((path) => known.every((each) => each.join() !== path.join()))] : paths,
      );
    };
    const addWrites = (writes: readonly Write[]): void => {
      const places = writes.flatMap(({ pointer }) => leavesOf(pointer)).flatMap((leaf) => this.placeOf(leaf) ?? []);
      for (const { cell, path } of places) {
        add(cell, [path]);
        memory.noteWritten(cell);
      }
    };
    const addSteps = (steps: readonly Step[], inner: Frame): void => {
      for (const each of steps) for (const entry of this.footprint(each, inner, wanted)) add(...entry);
    };
    if (step.kind === 'set') {
      if (step.target.kind !== 'local' || !memory.isPlain(step.target.variable))
        addWrites(this.assignment(step, frame));
    } else if (step.kind === 'call') {
      for (const { run } of calls.resolve(step, frame)) {
        for (const inner of 'region' in run ? [run] : (run.callbacks ?? [])) addSteps(inner.routine.body.steps, inner);
        if (!('region' in run)) addWrites(run.writes?.() ?? []);
      }
    } else if (step.kind === 'loop') {
      for (const iteration of loops.iterations(step, frame)) addSteps(step.body.steps, iteration);
    } else {
      for (const block of blocksOf(step)) addSteps(block.steps, frame);
    }
    budget.spend(footprint.size / 4);
    return footprint.size > 0 ? footprint : NOTHING;
  }
}
