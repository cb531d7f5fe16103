import { unique } from '../core/values.js';
import {
  closureOf,
  loopAt,
  loopsAround,
  outputsOf,
  termAt,
  type Logic,
  type Loop,
  type Term,
  type TermId,
} from './terms.js';

/** Numbers terms, so that equal ones have one number. Where a term stands in the source does not tell it from another. */
export class TermList {
  readonly terms: Term[] = [];
  private readonly ids = new Map<string, TermId>();

  add(term: Term): TermId {
    const key = `${term.args.join()} ${headOf(term)}`;
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = this.terms.push(term) - 1));
    return id;
  }
}

function headOf(term: Term): string {
  if (term.op === 'constant') return JSON.stringify([term.value]);
  return Object.keys(term).length === 2 ? term.op : JSON.stringify({ ...term, args: undefined, at: undefined });
}

/** Without the terms, loops and slots that no output depends on. */
export function pruned(logic: Logic): Logic {
  const live = [...closureOf(logic, outputsOf(logic))].sort((a, b) => a - b);
  const places = new Map(live.map((id, place) => [id, place]));
  const moved = (id: TermId): TermId => places.get(id) ?? -1;
  const used = unique(live.flatMap((id) => loopsAround(logic, termAt(logic, id)))).sort((a, b) => a - b);
  const loops = used.map((index): Loop => {
    const { parent, exit } = loopAt(logic, index);
    return { ...(parent !== undefined && { parent: used.indexOf(parent) }), exit: moved(exit), slots: [] };
  });
  const terms = live.map((id): Term => {
    const term = termAt(logic, id);
    if (term.op === 'round') return { ...term, loop: used.indexOf(term.loop) };
    if (term.op !== 'carried') return { ...term, args: term.args.map(moved) };
    const { initial = -1, next = -1 } = loopAt(logic, term.loop).slots[term.slot] ?? {};
    const loop = used.indexOf(term.loop);
    const slot = loopAt({ loops }, loop).slots.push({ initial: moved(initial), next: moved(next) }) - 1;
    return { ...term, loop, slot };
  });
  return {
    ...logic,
    terms,
    loops,
    results: logic.results.map(moved),
    ...(logic.fails !== undefined && { fails: moved(logic.fails) }),
    effects: logic.effects.map(({ target, value }) => ({ target, value: moved(value) })),
  };
}
