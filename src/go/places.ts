import type { Evaluator } from './evaluator.js';
import { PairMap, type Cell, type Frame, type Place, type Position } from './frames.js';
import { blocksOf, rootOf, type CallStep, type SetStep, type Step, type Term } from './ir.js';
import { sameNamed } from './types.js';
import { isOpaque, leavesOf, type Value } from './values.js';
import type { Write } from './domain.js';

/** The paths that are assigned in each cell. */
type Footprint = Map<Cell, (readonly string[])[]>;

/** Works out where steps write. */
export class Places {
  private readonly footprints = new PairMap<Frame, Step, Footprint>();
  private readonly wiringFootprints = new Map<Cell, PairMap<Frame, Step, Footprint>>();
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
    if (term.kind !== 'select')
      return objects.allocate(typing.of(term), () => this.evaluator.value(term, frame), position);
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
    return this.assignments.get(
      frame,
      step,
      () => [this.write(step.target, () => this.evaluator.value(step.value, frame), { frame, point: step.before })],
      [],
    );
  }

  /** In the wiring, only the writes to `cell` are sure to be there. */
  footprint(step: Step, frame: Frame, cell: Cell): Footprint {
    let known = frame.isWiring ? this.wiringFootprints.get(cell) : this.footprints;
    if (!known) this.wiringFootprints.set(cell, (known = new PairMap()));
    return known.get(frame, step, () => this.gather(step, frame, cell), new Map());
  }

  private write(target: Term, value: () => Value, position: Position): Write {
    if (target.kind !== 'index') return { pointer: this.address(target, position), value };
    const { collections, types, typing } = this.evaluator;
    const item = { key: () => this.evaluator.value(target.key, position.frame), value };
    const keyed = types.shape(typing.of(target.base)).kind !== 'slice';
    return { pointer: this.holder(target.base, position), value: (before) => collections.with(before(), item, keyed) };
  }

  private gather(step: Step, frame: Frame, cell: Cell): Footprint {
    const { calls, loops, memory, budget } = this.evaluator;
    budget.spend();
    const footprint: Footprint = new Map();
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
      for (const each of steps) for (const entry of this.footprint(each, inner, cell)) add(...entry);
    };
    if (frame.isWiring && !this.mayReach(step, frame, cell)) return footprint;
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
    return footprint;
  }

  /** The wiring is the whole program, so there a call is entered only if it is plainly handed the cell. */
  private mayReach(step: Step, frame: Frame, cell: Cell): boolean {
    if (this.evaluator.memory.isBornIn(cell, step, frame)) return true;
    if (step.kind === 'set') return this.leadsTo(step.target, frame, cell);
    if (step.kind === 'call') return this.isHanded(step, frame, cell);
    if (step.kind === 'loop' && step.over && this.holdsPointers(step.over)) return true;
    return blocksOf(step).some(({ steps }) => steps.some((each) => this.mayReach(each, frame, cell)));
  }

  private holdsPointers(table: Term): boolean {
    if (table.kind === 'local') return this.holdsPointers(table.variable.initial);
    return table.kind === 'composite'
      ? table.elements.some(({ value }) => this.holdsPointers(value))
      : table.kind === 'address' && table.base.kind !== 'composite';
  }

  private isHanded(call: CallStep, frame: Frame, cell: Cell): boolean {
    const isVariable = cell.variable !== undefined;
    const { types, typing } = this.evaluator;
    const byReference = (arg: Term): boolean =>
      arg.kind === 'address' ||
      !['basic', 'slice', ...(isVariable ? ['struct'] : [])].includes(types.underlying(typing.of(arg)).kind);
    return [call.callee, ...call.args.filter(byReference)].some((operand) => this.leadsTo(operand, frame, cell));
  }

  /** Whether any part of `a.b.c` has the cell's type. */
  private passesType(term: Term, cell: Cell): boolean {
    const { typing, types } = this.evaluator;
    const type = typing.of(term);
    const areMaps = [type, cell.type()].every((each) => types.shape(each).kind === 'map');
    return areMaps || sameNamed(type, cell.type()) || ('base' in term && this.passesType(term.base, cell));
  }

  private leadsTo(term: Term, frame: Frame, cell: Cell): boolean {
    const { typing, origins } = this.evaluator;
    const root = rootOf(term);
    const isClosure = (each: Term): boolean =>
      each.kind === 'closure' && each.routine.body.steps.some((step) => this.mayReach(step, frame, cell));
    if (root.kind === 'result')
      return typing.denoted(root.call.callee) !== undefined && this.isHanded(root.call, frame, cell);
    if (root.kind === 'global') {
      const declaration = typing.declarationOf(root);
      return declaration?.kind === 'var' && (origins.global(declaration) === cell || this.passesType(term, cell));
    }
    if (root.kind !== 'local') return isClosure(root);
    const { variable } = root;
    if (variable === cell.variable) return true;
    const { initial } = variable;
    if ((initial.kind === 'closure' || initial.kind === 'address') && this.leadsTo(initial, frame, cell)) return true;
    if (this.passesType(term, cell)) return true;
    const owner = frame.owner(variable);
    // A row of a table may hold a pointer, as where flags are bound in a loop.
    if (initial.kind === 'item' && typing.of(term).kind === 'pointer' && owner.iteration) {
      return leavesOf(this.evaluator.value(term, frame)).some((leaf) => this.placeOf(leaf)?.cell === cell);
    }
    const { call, from } = owner;
    if (initial.kind !== 'parameter' || !call || !from) return false;
    const operand = initial.index < 0 ? call.callee : call.args[initial.index];
    return operand !== undefined && this.leadsTo(operand, from.frame, cell);
  }
}
