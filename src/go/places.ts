import type { Evaluator } from './evaluator.js';
import { PairMap, type Cell, type Frame, type Place, type Position } from './frames.js';
import { blocksOf, pointAfter, type SetStep, type Step, type Term } from './ir.js';
import { Reach } from './reach.js';
import { isOpaque, leavesOf, type Value } from './values.js';
import type { Write } from './domain.js';

/** The paths that are assigned in each cell. */
type Footprint = ReadonlyMap<Cell, (readonly string[])[]>;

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

  constructor(private readonly evaluator: Evaluator) {}

  /** A pointer to what `term` denotes. */
  address(term: Term, position: Position): Value {
    const { graph, memory, objects, origins, typing } = this.evaluator;
    const { frame } = position;
    const pointer = (cell: Cell, ...path: string[]): Value => graph.make({ kind: 'pointer', cell, path });
    if (term.kind === 'local') return pointer(memory.cell(term.variable, frame));
    if (term.kind === 'deref') return this.evaluator.value(term.base, frame);
    const global = term.kind === 'global' ? typing.declarationOf(term) : undefined;
    if (global) return pointer(origins.global(global));
    if (term.kind !== 'select') {
      const value = (): Value => this.evaluator.value(term, frame);
      if (term.kind !== 'index') return objects.allocate(typing.of(term), value, position);
      if (isOpaque(value())) return value();
      const isElement = this.evaluator.types.underlying(typing.of(term.base)).kind === 'slice';
      return pointer({
        type: () => typing.of(term),
        initial: value,
        born: position,
        ...(isElement && { element: term }),
      });
    }
    const base = this.holder(term.base, position);
    return graph.map(base, (leaf) =>
      graph.map(
        objects.embedded(leaf, typing.selection(term) ?? objects.selection(leaf, term.name), position),
        (owner) => {
          const place = this.placeOf(owner);
          return place ? pointer(place.cell, ...place.path, term.name) : graph.never;
        },
      ),
    );
  }

  /** What `term` points to, or else a pointer to `term` itself. */
  holder(term: Term, position: Position): Value {
    const { graph, domain, typing, types } = this.evaluator;
    const type = typing.of(term);
    const isCopy = term.kind === 'local' && !position.frame.isWiring && types.underlying(type).kind === 'struct';
    if (isCopy) return this.address(term, position);
    return graph.map(this.evaluator.value(term, position.frame), (leaf) => {
      if (isOpaque(leaf)) return domain.typed(leaf, type);
      if (leaf.kind === 'pointer' || leaf.kind === 'map') return leaf;
      return leaf === graph.nil && type.kind === 'pointer' ? graph.never : this.address(term, position);
    });
  }

  placeOf(pointer: Value): Place | undefined {
    if (pointer.kind === 'pointer') return pointer;
    if (pointer.kind === 'map') return { cell: pointer.cell, path: [] };
    return isOpaque(pointer) ? { cell: this.evaluator.memory.cellOf(pointer), path: [] } : undefined;
  }

  assignment(step: SetStep, frame: Frame): Write[] {
    const after = { frame, point: pointAfter(step) };
    const all = (): Write[] =>
      this.writes(step, frame).flatMap((write) => [write, ...this.evaluator.slices.writtenBack(write, after)]);
    return this.assignments.get(frame, step, all, []);
  }

  /** In the wiring, only the writes to `place` are sure to be there. */
  footprint(step: Step, frame: Frame, place: Place): Footprint {
    if (!frame.isWiring) return this.footprints.get(frame, step, () => this.gather(step, frame, place), NOTHING);
    const searches = this.searches.row(place.cell);
    const key = place.path.join();
    const search = searches.get(key) ?? { reach: new Reach(this.evaluator, place), footprints: new PairMap() };
    searches.set(key, search);
    const gather = (): Footprint => (search.reach.isWithin(step, frame) ? this.gather(step, frame, place) : NOTHING);
    return search.footprints.get(frame, step, gather, NOTHING);
  }

  private writes({ target, value: term, before: point }: SetStep, frame: Frame): Write[] {
    const { collections, slices, types, typing } = this.evaluator;
    const position = { frame, point };
    const value = (): Value => this.evaluator.value(term, frame);
    if (target.kind !== 'index') return [{ pointer: this.address(target, position), value }];
    if (types.underlying(typing.of(target.base)).kind === 'slice') return slices.replacing(target, position, value);
    // What is left is a map, or a pointer to an array.
    const keyed = types.shape(typing.of(target.base)).kind !== 'slice';
    const item = { key: () => this.evaluator.value(target.key, frame), value, replaces: !keyed };
    return [
      { pointer: this.holder(target.base, position), value: (before) => collections.with(before(), item, keyed) },
    ];
  }

  private gather(step: Step, frame: Frame, wanted: Place): Footprint {
    const { calls, loops, memory, budget } = this.evaluator;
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
      for (const place of places) add(place.cell, [place.path]);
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
