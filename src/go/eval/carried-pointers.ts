// A loop hands on a copy of what a pointer points to, unless the target is plainly the same in every round.
import { remember } from '../../core/memo.js';
import { SMALL_STEP } from '../budget.js';
import { blocksOf, endOf, type Expr, type LoopStep, type SetStep, type Step } from '../ir/ir.js';
import { sameNamed, type Type } from '../types/types.js';
import { carrierOf } from './elements.js';
import type { Machine } from './machine.js';
import { leavesOf, lineage, type Cell, type Frame, type Place, type Position, type Value } from './values.js';

interface Assignment {
  step: SetStep;
  place: Place;
  position: Position;
}

/** The writes to one part of a type, through variables that loops hand on. */
interface CopyWrites {
  pointee: Type;
  path: readonly string[];
  writes: (Assignment & { carrier: Value })[];
}

/** What is known of a variable that a loop hands on. */
interface Copy {
  type: Type;
  /** The cells that it points to without a copy. */
  followed: ReadonlySet<Cell>;
}

/** Follows such pointers where it can. Elsewhere, a write to the copy or to the original puts the other in doubt. */
export class CarriedPointers {
  private readonly setsIn = new Map<LoopStep, SetStep[]>();
  private readonly copies = new Map<Value, Copy>();
  /** Grouped, since a statement is run in many frames and every read is held against them all. */
  private readonly toCopies: CopyWrites[] = [];
  private readonly toOriginals: Assignment[] = [];

  constructor(private readonly machine: Machine) {}

  /** What a loop points its variables at that was there before it, as in `p = &total` or `current = defaults`. */
  targets({ from, region: { loop }, isWiring }: Frame, holder?: Cell): Value[] {
    const { places, memory, types, typing } = this.machine;
    if (!from || !loop || isWiring) return [];
    const kindOf = (expr: Expr): string => types.underlying(typing.of(expr)).kind;
    const isOuter = (expr: Expr): boolean =>
      expr.kind === 'select'
        ? kindOf(expr.base) === 'struct' && isOuter(expr.base)
        : expr.kind === 'local' && expr.variable.declaredAt.order <= loop.before.order;
    const targetsOf = ({ target, value }: SetStep): Value[] => {
      if (target.kind !== 'local' || !isOuter(target) || (holder && target.variable !== holder.variable)) return [];
      if (value.kind === 'address') return isOuter(value.base) ? [places.address(value.base, from)] : [];
      if (value.kind !== 'local' || value.variable.assigned || !isOuter(value)) return [];
      return ['pointer', 'map'].includes(kindOf(value)) ? [memory.variable(value.variable, from)] : [];
    };
    return remember(this.setsIn, loop, () => setsIn(loop), [])
      .flatMap(targetsOf)
      .flatMap(leavesOf);
  }

  noteCopy(copy: Value, type: Type, followed: ReadonlySet<Cell>): void {
    this.copies.set(copy, { type, followed });
  }

  noteWrite(step: SetStep, frame: Frame, pointer: Value): void {
    if (frame.isWiring) return;
    for (const place of leavesOf(pointer).flatMap((leaf) => this.machine.places.placeOf(leaf) ?? [])) {
      const write = { step, place, position: { frame, point: step.before } };
      const carrier = carrierOf(place.cell.opaque);
      const pointee = carrier && this.pointeeOf(step.target);
      if (pointee) this.writesTo(pointee, place.path).push({ ...write, carrier });
      else if (place.cell.opaque ?? place.cell.element) this.toOriginals.push(write);
    }
  }

  /** `value` is what `place` holds, unless it was written under another name. */
  doubted(value: Value, place: Place, position: Position): Value {
    const { graph, memory } = this.machine;
    const why = 'a loop chose what a pointer points to, and that may be written here';
    return this.aliasesOf(place)
      .filter((write) => mayPrecede(write.position, position))
      .reduce((sofar, write) => {
        const round = lineage(write.position).findLast(({ frame }) => frame.iteration?.generic)?.frame;
        const after = round?.region.loop ? { frame: round, point: endOf(round.region.loop.body) } : position;
        const site = this.machine.site(write.step.target, write.position.frame);
        return graph.unresolved('pointer', why, site, () => [sofar, memory.own(write.place, after)]);
      }, value);
  }

  private writesTo(pointee: Type, path: readonly string[]): CopyWrites['writes'] {
    const known = this.toCopies.find((each) => isSame(each.pointee, pointee) && each.path.join() === path.join());
    const writes = known?.writes ?? [];
    if (!known) this.toCopies.push({ pointee, path, writes });
    return writes;
  }

  private aliasesOf(place: Place): Assignment[] {
    const { budget } = this.machine;
    const alike = this.toCopies
      .filter(({ pointee, path }) => this.mayHold(place, pointee, path))
      .flatMap(({ writes }) => writes);
    budget.spend(alike.length * SMALL_STEP);
    const own = carrierOf(place.cell.opaque);
    const throughCopies = alike.filter(
      ({ carrier }) => carrier !== own && !this.copies.get(carrier)?.followed.has(place.cell),
    );
    const type = place.cell.opaque && this.copies.get(place.cell.opaque)?.type;
    if (type?.kind !== 'pointer') return throughCopies;
    budget.spend(this.toOriginals.length * SMALL_STEP);
    return [
      ...throughCopies,
      ...this.toOriginals.filter((write) => this.mayHold(write.place, type.element, place.path)),
    ];
  }

  /** Whether a place may overlap the `part` of something of a type. */
  private mayHold({ cell, path }: Place, type: Type, part: readonly string[]): boolean {
    const { objects, memory, types } = this.machine;
    if (cell.variable && memory.isPlain(cell.variable)) return false;
    if (cell.opaque && cell.type().kind === 'unknown') return path.length > 0 && path[0] === part[0];
    const whole = types.underlying(objects.typeAt(cell, path));
    // The fields of an element that is given are read from a cell of their own.
    if (whole.kind === 'slice' && (!cell.opaque || type.kind === 'basic') && isSame(whole.element, type)) return true;
    const overlaps = (rest: readonly string[]): boolean => rest.every((name, at) => (part[at] ?? name) === name);
    if (cell.opaque && sameNamed(cell.type(), type)) return overlaps(path);
    return [...path, ''].some(
      (_, at) => isSame(objects.typeAt(cell, path.slice(0, at)), type) && overlaps(path.slice(at)),
    );
  }

  /** What the last pointer on the way to a target points to. */
  private pointeeOf(target: Expr): Type | undefined {
    if (target.kind !== 'select' && target.kind !== 'deref') return undefined;
    const type = this.machine.typing.of(target.base);
    return type.kind === 'pointer' ? type.element : this.pointeeOf(target.base);
  }
}

function setsIn(step: Step): SetStep[] {
  return step.kind === 'set' ? [step] : blocksOf(step).flatMap(({ steps }) => steps.flatMap(setsIn));
}

function isSame(a: Type, b: Type): boolean {
  return a.kind === 'basic' && b.kind === 'basic' ? a.name === b.name : a.kind === b.kind && sameNamed(a, b);
}

/** A generic round also runs before itself. */
function mayPrecede(write: Position, read: Position): boolean {
  const reads = lineage(read).reverse();
  for (const [depth, { frame, point }] of lineage(write).reverse().entries()) {
    const other = reads[depth];
    if (!other) return false;
    if (other.frame !== frame) return (frame.iteration?.index ?? 0) <= (other.frame.iteration?.index ?? 0);
    if (frame.iteration?.generic) return true;
    if (point.order !== other.point.order) return point.order < other.point.order;
  }
  return false;
}
