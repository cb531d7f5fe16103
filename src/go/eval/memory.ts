import { once, PairMap, remember } from '../../core/memo.js';
import {
  blocksOf,
  endOf,
  pointAfter,
  type Block,
  type BranchStep,
  type CallStep,
  type Exit,
  type LoopStep,
  type ScopeStep,
  type Step,
  type Variable,
} from '../ir/ir.js';
import { fieldsOf } from '../types/members.js';
import { assigned } from './conversions.js';
import type { Write } from './domain.js';
import { mayMeet, routeOf, type Route } from './elements.js';
import type { Machine } from './machine.js';
import { isOpaque, leavesOf, lineage, type Cell, type Frame, type Place, type Position, type Value } from './values.js';

/** Reads storage by walking back through the steps that came before, into and out of calls and loops. */
export class Memory {
  private readonly opaqueCells = new Map<Value, Cell>();
  private readonly writtenElements = new Map<string, Map<Cell, Route>>();
  private readonly births = new Map<Cell, Map<Frame, number>>();
  private readonly assigned = new Map<Step, Set<Variable>>();
  private readonly reads = new Map<Cell, PairMap<Frame, string, Value>>();

  constructor(private readonly machine: Machine) {}

  variable(variable: Variable, position: Position): Value {
    const cell = this.cell(variable, position.frame);
    return !variable.assigned && this.isPlain(variable) ? cell.initial() : this.read({ cell, path: [] }, position);
  }

  cell(variable: Variable, from: Frame): Cell {
    const frame = from.owner(variable);
    let cell = frame.cells.get(variable);
    cell ??= {
      variable,
      born: { frame, point: variable.declaredAt },
      type: () => this.machine.typing.ofVariable(variable),
      initial: () => assigned(this.machine, variable, variable.initial, frame),
    };
    frame.cells.set(variable, cell);
    return cell;
  }

  /** The storage behind an opaque value. */
  cellOf(value: Value): Cell {
    const type = this.machine.objects.typeOf(value) ?? { kind: 'unknown' };
    const cell = this.opaqueCells.get(value) ?? { type: () => type, initial: () => value, opaque: value };
    this.opaqueCells.set(value, cell);
    return cell;
  }

  /** Whether only `name = …`, in its own function, can change a variable. */
  isPlain(variable: Variable): boolean {
    const { types, typing, slices } = this.machine;
    if (variable.shared) return false;
    if (!variable.touched) return !slices.isChangedByCallee(variable);
    const { kind } = types.underlying(typing.ofVariable(variable));
    return ['pointer', 'map', 'interface', 'func'].includes(kind);
  }

  behind(pointer: Value, position: Position | undefined): Value {
    const { graph } = this.machine;
    return graph.map(pointer, (leaf) =>
      leaf.kind === 'pointer' ? this.read(leaf, position) : leaf === graph.nil ? graph.never : leaf,
    );
  }

  content(value: Value, position: Position | undefined, depth = 0): Value {
    const { graph, places } = this.machine;
    return graph.map(value, (leaf) => {
      const place = places.placeOf(leaf);
      if (!place || depth > 2) return leaf;
      const held = this.read(place, position);
      return leaf.kind === 'pointer' ? this.content(held, position, depth + 1) : held;
    });
  }

  isBornIn(cell: Cell, step: Step, frame: Frame): boolean {
    const born = this.birth(cell).get(frame);
    return born !== undefined && born >= step.before.order && born < step.until;
  }

  read(place: Place, position: Position | undefined): Value {
    if (!position) return this.settled(place);
    const value = this.machine.pointers.doubted(this.own(place, position), place, position);
    const others = this.writtenThroughOthers(place, position);
    return others.length > 0 ? this.machine.graph.unknown('altered', value, ...others) : value;
  }

  /** Notes that some step writes a cell. */
  noteWritten(cell: Cell): void {
    const route = cell.opaque && routeOf(cell.opaque);
    if (!route || route.picks.length === 0) return;
    this.writtenElements.set(
      route.shape,
      (this.writtenElements.get(route.shape) ?? new Map<Cell, Route>()).set(cell, route),
    );
  }

  /** What has been written to elements of the same collection that may be the one which `place` lies in. */
  private writtenThroughOthers({ cell, path }: Place, position: Position): Value[] {
    if (!cell.opaque || this.writtenElements.size === 0) return [];
    const route = routeOf(cell.opaque);
    const untouched = this.machine.graph.unknown('unchanged');
    return [...(this.writtenElements.get(route.shape) ?? [])]
      .filter(([other, its]) => other !== cell && mayMeet(route, its, position))
      .map(([other]) => this.own({ cell: other, path, untouched }, position))
      .filter((value) => value !== untouched);
  }

  /** What `place` holds by the writes that name its cell. */
  own(place: Place, position: Position): Value {
    if (position.frame.isWiring && place.cell.born && this.isStruct(place)) return this.snapshot(place, position);
    const birth = this.birth(place.cell);
    let { frame, point } = position;
    for (;;) {
      const born = birth.get(frame) ?? -1;
      for (let index = point.index - 1; index >= 0; index -= 1) {
        const step = point.block.steps[index];
        if (!step || step.until <= born) return this.initial(place);
        if (this.written(step, frame, place).length > 0) return this.after(step, frame, place);
      }
      if (point.block.parent) point = point.block.parent;
      else if (born >= 0) return this.initial(place);
      else if (!frame.from) return this.settled(place);
      else if (frame.region.loop && frame.iteration?.index) return this.atStart(frame.region.loop, frame, place);
      else ({ frame, point } = frame.from);
    }
  }

  /** Whether `step` may replace all that `place` holds. */
  overwrites(step: Step, frame: Frame, place: Place): boolean {
    return this.written(step, frame, place).some((path) => path.length <= place.path.length);
  }

  /** What `place` holds just after `step`. */
  after(step: Step, frame: Frame, place: Place): Value {
    return this.memoised(place, frame, `${step.until}`, () => {
      const inner = this.written(step, frame, place).flatMap((path) => path[place.path.length] ?? []);
      if (inner.length === 0) return this.through(step, frame, place);
      const before = (): Value => this.own(place, { frame, point: step.before });
      return this.amended(place, { frame, point: pointAfter(step) }, before, inner);
    });
  }

  /** A struct that was `before`, and has had some fields assigned by the time of `position`. */
  amended(place: Place, position: Position, before: () => Value, assigned: readonly string[]): Value {
    const earlier = (): string[] => leavesOf(before()).flatMap((leaf) => (leaf.kind === 'struct' ? leaf.names() : []));
    return this.snapshot(place, position, () => [...new Set([...earlier(), ...assigned])]);
  }

  /** What `place` holds after the writes that one step makes. */
  applied(writes: readonly Write[], place: Place, before: () => Value): Value {
    const { graph, places } = this.machine;
    return writes.reduce<() => Value>(
      (earlier, write) =>
        once(() =>
          graph.map(write.pointer, (pointer) => {
            const target = places.placeOf(pointer);
            if (target?.cell !== place.cell || !startsWith(place.path, target.path)) return earlier();
            const rest = place.path.slice(target.path.length);
            return this.project(write.value(rest.length === 0 ? earlier : () => graph.nil), rest);
          }),
        ),
      before,
    )();
  }

  private through(step: Step, frame: Frame, place: Place): Value {
    switch (step.kind) {
      case 'set':
        return this.applied(this.machine.places.assignment(step, frame), place, () =>
          this.own(place, { frame, point: step.before }),
        );
      case 'call':
        return this.afterCall(step, frame, place);
      case 'branch':
        return this.afterBranch(step, frame, place);
      case 'scope':
        return this.afterScope(step, frame, place);
      case 'loop':
        return this.fromIteration(step, frame, 0, place);
    }
  }

  private afterCall(step: CallStep, frame: Frame, place: Place): Value {
    const before = (): Value => this.own(place, { frame, point: step.before });
    return this.machine.calls.fold(step, frame, (run) => {
      if ('region' in run) return this.atEnd(run.routine.body, run, place);
      const calledBack = (): Value =>
        (run.callbacks ?? [])
          .map((each) => this.atEnd(each.routine.body, each, place))
          .find((value) => value !== before()) ?? before();
      return this.applied(run.writes?.() ?? [], place, calledBack);
    });
  }

  private afterBranch(step: BranchStep, frame: Frame, place: Place): Value {
    const arm = (block: Block) => (): Value => this.atEnd(block, frame, place);
    const born = this.isBornIn(place.cell, step, frame) ? this.birth(place.cell).get(frame) : undefined;
    if (born !== undefined && born > step.before.order)
      return arm(born <= endOf(step.then).order && step.then.steps.length > 0 ? step.then : step.otherwise)();
    if (step.then.jumps || step.otherwise.jumps) return arm(step.then.jumps ? step.otherwise : step.then)();
    return this.machine.graph.branch(this.machine.test(step.condition, frame), arm(step.then), arm(step.otherwise));
  }

  private afterScope(step: ScopeStep, frame: Frame, place: Place): Value {
    const { graph } = this.machine;
    const born = this.birth(place.cell).get(frame) ?? -1;
    const all: Exit[] = [
      ...step.exits,
      ...(step.body.jumps ? [] : [{ point: endOf(step.body), path: [], failing: false }]),
    ];
    // A program whose wiring fails never decides anything.
    const possible = all.filter(({ point, failing }) => point.order >= born && !(failing && frame.isWiring));
    const exits = possible.length > 0 ? possible : all;
    const taken: { when: Value; value: Value }[] = [];
    for (const exit of exits) {
      const when = exit === exits.at(-1) ? graph.true : this.machine.condition(exit.path, frame);
      if (when !== graph.false) taken.push({ when, value: this.own(place, { frame, point: exit.point }) });
      if (when === graph.true) break;
    }
    return taken.reduceRight((rest, { when, value }) => graph.choose(when, value, rest), graph.never);
  }

  /** What `place` holds after the loop, given that the loop gets as far as iteration `index`. */
  private fromIteration(step: LoopStep, frame: Frame, index: number, place: Place): Value {
    const { graph, loops } = this.machine;
    const iterations = loops.iterations(step, frame);
    const iteration = iterations[index];
    if (!iteration) return this.beforeIteration(step, frame, index, place);
    const rest = (): Value => this.fromIteration(step, frame, index + 1, place);
    if (iterations.slice(index + 1).some((later) => this.birth(place.cell).has(later))) return rest();
    const ran = (): Value => this.atEnd(step.body, iteration, place);
    // A loop over nothing can only end by being left.
    return !step.over && iteration.iteration?.generic ? ran() : graph.branch(loops.stops(step, iteration), ran, rest);
  }

  /** What `place` holds before iteration `index`, given that none before it has left the loop. */
  private beforeIteration(step: LoopStep, frame: Frame, index: number, place: Place): Value {
    const { graph, loops, carried } = this.machine;
    const previous = loops.iterations(step, frame)[index - 1];
    if (!previous) return this.own(place, { frame, point: step.before });
    return this.memoised(place, previous, 'end', () => {
      const ran = (): Value => this.atEnd(step.body, previous, place);
      const skipped = (): Value => this.beforeIteration(step, frame, index - 1, place);
      const { iteration } = previous;
      if (!iteration || this.birth(place.cell).has(previous)) return ran();
      if (!iteration.generic) return graph.branch(iteration.entry.guard, ran, skipped);
      return carried.atEnd(previous, place, this.atStart(step, previous, place), skipped());
    });
  }

  private atStart(step: LoopStep, round: Frame, place: Place): Value {
    const { from, iteration } = round;
    const earlier = (each: Place): Value =>
      this.beforeIteration(step, from?.frame ?? round, iteration?.index ?? 0, each);
    if (!iteration?.generic) return earlier(place);
    return this.memoised(place, round, 'start', () => this.machine.carried.atStart(round, place, earlier));
  }

  /** A struct whose parts may have been assigned. Each field is read only when it is wanted. */
  private snapshot({ cell, path }: Place, position: Position, names?: () => string[]): Value {
    const { graph, objects, types } = this.machine;
    const type = objects.typeAt(cell, path);
    const fields = new Map<string, Value>();
    return graph.make({
      kind: 'struct',
      type,
      origin: cell.born?.frame.isWiring ? 'wiring' : 'decision',
      names: names ?? (() => fieldsOf(types, type).map(({ name }) => name)),
      field: (name) => remember(fields, name, () => this.read({ cell, path: [...path, name] }, position), graph.never),
    });
  }

  private isStruct({ cell, path }: Place): boolean {
    const { objects, types, domain } = this.machine;
    const type = objects.typeAt(cell, path);
    return types.underlying(type).kind === 'struct' && !domain.input(type, 0);
  }

  private atEnd(block: Block, frame: Frame, place: Place): Value {
    return this.own(place, { frame, point: endOf(block) });
  }

  private settled(place: Place): Value {
    const root = place.cell.born?.frame.root;
    return root?.isWiring ? this.atEnd(root.routine.body, root, place) : this.initial(place);
  }

  private initial({ cell, path, untouched }: Place): Value {
    return untouched ?? this.project(cell.initial(), path, cell.born === undefined);
  }

  /** What was never in a frame, such as a package-level struct, may have had its fields assigned anywhere. */
  private project(value: Value, path: readonly string[], isGlobal = false): Value {
    const { objects, graph } = this.machine;
    return path.reduce(
      (holder, name) =>
        graph.map(holder, (leaf) =>
          isGlobal && !isOpaque(leaf) ? objects.field(leaf, name, undefined) : objects.part(leaf, name),
        ),
      value,
    );
  }

  /** The paths that `step` may write and that overlap `place`. */
  written(step: Step, frame: Frame, { cell, path }: Place): (readonly string[])[] {
    const { variable } = cell;
    if (variable && this.isPlain(variable)) {
      return this.assignedBy(step).has(variable) && frame.owner(variable) === cell.born?.frame ? [[]] : [];
    }
    const paths = this.machine.places.footprint(step, frame, { cell, path }).get(cell) ?? [];
    return paths.filter((each) => startsWith(each, path) || startsWith(path, each));
  }

  private assignedBy(step: Step): Set<Variable> {
    let variables = this.assigned.get(step);
    variables ??= new Set([
      ...(step.kind === 'set' && step.target.kind === 'local' ? [step.target.variable] : []),
      ...blocksOf(step).flatMap(({ steps }) => steps.flatMap((each) => [...this.assignedBy(each)])),
    ]);
    this.assigned.set(step, variables);
    return variables;
  }

  /** For each frame that was running when the cell came to be, how far it had got. */
  private birth(cell: Cell): Map<Frame, number> {
    const birth = this.births.get(cell) ?? new Map(lineage(cell.born).map(({ frame, point }) => [frame, point.order]));
    this.births.set(cell, birth);
    return birth;
  }

  private memoised({ cell, path, untouched }: Place, frame: Frame, moment: string, compute: () => Value): Value {
    const reads = this.reads.get(cell) ?? new PairMap();
    this.reads.set(cell, reads);
    this.machine.budget.spend();
    return reads.get(frame, `${moment} ${path.join()} ${untouched?.id ?? ''}`, compute, this.machine.graph.never);
  }
}

function startsWith(path: readonly string[], start: readonly string[]): boolean {
  return start.every((name, index) => path[index] === name);
}
