import { unique } from '../core/values.js';
import type { TermList } from '../decision/term-list.js';
import {
  definitionOf,
  loopAt,
  loopsAround,
  termAt,
  type Logic,
  type Loop,
  type Term,
  type TermId,
} from '../decision/terms.js';
import type { Repetition, Value, ValueOf } from '../go/index.js';

/** Whether all of a value counts, or only what is picked out of it. */
type Use = 'whole' | 'part';

/** The fields that are read from what loops carry. */
export interface Demand {
  fields: ReadonlyMap<string, Use>;
  /** The terms that values have been given under this demand. */
  ids: Map<Value, TermId>;
}

const UNDEFINED: TermId = -1;

/**
 * Writes out loops. The definition of a variable may refer to that variable, so it is written once the term is there.
 * A loop often carries structs of which the decision reads little, and the rest of them would pass for its inputs.
 */
export class LoopSlots {
  readonly loops: Loop[] = [];
  private readonly repetitions: Repetition[] = [];
  private readonly carried = new Map<TermId, { value: ValueOf<'carried'>; writtenFor?: Demand | 'whole' }>();
  private demand: Demand = { fields: new Map(), ids: new Map() };

  constructor(
    private readonly list: TermList,
    private readonly term: (value: Value, demand?: Demand) => TermId,
  ) {}

  variable(value: ValueOf<'round' | 'carried'>): TermId {
    const loop = this.indexOf(value.loop);
    if (value.kind === 'round') return this.list.add({ op: 'round', loop, args: [] });
    const slot = loopAt(this, loop).slots.push({ initial: UNDEFINED, next: UNDEFINED }) - 1;
    const id = this.list.add({ op: 'carried', loop, slot, args: [] });
    this.carried.set(id, { value });
    return id;
  }

  /** The rounds of the loops whose variables some terms are made of. */
  roundsIn(roots: readonly TermId[]): TermId[] {
    if (this.loops.length === 0) return [];
    const parts = new Set(roots);
    const loops: number[] = [];
    for (const id of parts) {
      const term = termAt(this.list, id);
      if ('loop' in term) loops.push(term.loop);
      for (const arg of term.args) parts.add(arg);
    }
    return unique(loops)
      .sort((a, b) => a - b)
      .map((loop) => this.list.add({ op: 'round', loop, args: [] }));
  }

  /** Defines every variable that some terms depend on, as far as they use it. */
  define(roots: () => TermId[]): void {
    let isDone = this.loops.length === 0;
    while (!isDone) {
      const logic = { terms: this.list.terms, loops: this.loops };
      const { uses, fields } = usesOf(logic, roots(), this.demand.fields);
      if ([...fields].some(([name, use]) => this.demand.fields.get(name) !== use))
        this.demand = { fields, ids: new Map() };
      isDone = [...uses].filter(([id, use]) => this.write(id, use)).length === 0;
    }
  }

  /** Whether there was anything left to write. */
  private write(id: TermId, use: Use): boolean {
    const term = termAt(this.list, id);
    const open = loopsAround(this, term).filter((loop) => loopAt(this, loop).exit === UNDEFINED);
    for (const loop of open) {
      const exit = this.repetitions[loop]?.exit();
      if (exit) loopAt(this, loop).exit = this.term(exit);
    }
    const variable = this.carried.get(id);
    const wanted = use === 'whole' ? use : this.demand;
    if (term.op !== 'carried' || !variable || variable.writtenFor === 'whole' || variable.writtenFor === wanted)
      return open.length > 0;
    const demand = wanted === 'whole' ? undefined : wanted;
    variable.writtenFor = wanted;
    loopAt(this, term.loop).slots[term.slot] = {
      initial: this.term(variable.value.initial(), demand),
      next: this.term(variable.value.next(), demand),
    };
    return true;
  }

  private indexOf(repetition: Repetition): number {
    if (!this.repetitions.includes(repetition)) {
      const parent = repetition.parent && { parent: this.indexOf(repetition.parent) };
      this.repetitions.push(repetition);
      this.loops.push({ ...parent, exit: UNDEFINED, slots: [] });
    }
    return this.repetitions.indexOf(repetition);
  }
}

/** How each term that `roots` depend on is used, and how each field is. */
function usesOf(
  logic: Pick<Logic, 'terms' | 'loops'>,
  roots: readonly TermId[],
  known: Demand['fields'],
): { uses: Map<TermId, Use>; fields: Map<string, Use> } {
  const uses = new Map<TermId, Use>();
  const fields = new Map(known);
  const pending = roots.map((id): [TermId, Use] => [id, 'whole']);
  for (const [id, use] of pending) {
    if (id === UNDEFINED || uses.get(id) === 'whole' || uses.get(id) === use) continue;
    uses.set(id, use);
    const term = termAt(logic, id);
    if (term.op === 'field' && fields.get(term.name) !== 'whole') fields.set(term.name, use);
    [...term.args, ...definitionOf(logic, term)].forEach((part, index) => {
      const isFieldRead = term.op === 'struct' && known.get(term.names[index] ?? '') === 'whole';
      pending.push([part, isFieldRead ? 'whole' : useOfPart(term, index, use)]);
    });
  }
  return { uses, fields };
}

function useOfPart({ op }: Term, index: number, use: Use): Use {
  if (['field', 'isNil', 'isEmpty', 'length', 'more', 'has', 'key'].includes(op)) return index === 0 ? 'part' : 'whole';
  if (op === 'if' || op === 'put') return index > 0 ? use : 'whole';
  if (op === 'carried') return index < 2 ? use : 'whole';
  if (op === 'struct' || op === 'list' || op === 'map') return use;
  const holds = ['get', 'item', 'slice', 'reversed', 'repeat', 'address', 'deref', 'identity', 'spread', 'append'];
  return index === 0 && holds.includes(op) ? use : 'whole';
}
