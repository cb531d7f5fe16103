import { definitionOf, termAt, type Logic, type Term, type TermId } from '../decision/terms.js';

/** Follows a term back to those that it can turn out to be: through choices, loops, and what the code itself builds. */
export class Possibilities {
  private readonly known = new Map<TermId, TermId[]>();

  constructor(private readonly logic: Logic) {}

  of(start: TermId): TermId[] {
    let found = this.known.get(start);
    if (found) return found;
    // What is picked out of itself adds nothing.
    this.known.set(start, []);
    found = [];
    const seen = new Set([start]);
    for (const id of seen) {
      const sources = this.sourcesOf(termAt(this.logic, id));
      if (!sources) found.push(id);
      for (const source of sources ?? []) seen.add(source);
    }
    this.known.set(start, found);
    return found;
  }

  /** What a list or a map is made of: the parts that add to it, and the whole ones that it starts from. */
  contentOf(start: TermId): TermId[] {
    const seen = new Set(this.of(start));
    const content: TermId[] = [];
    for (const id of seen) {
      const term = termAt(this.logic, id);
      const isBuilt = ['list', 'map', 'spread', 'slice', 'reversed'].includes(term.op);
      const parts = term.op === 'slice' ? term.args.slice(0, 1) : term.args;
      if (isBuilt) for (const part of parts.flatMap((arg) => this.of(arg))) seen.add(part);
      else if (!['constant', 'skip', 'delete'].includes(term.op)) content.push(id);
    }
    return content;
  }

  /** Undefined for a term that stands for itself. */
  private sourcesOf(term: Term): TermId[] | undefined {
    const [first = -1] = term.args;
    if (term.op === 'if') return term.args.slice(1);
    if (term.op === 'carried') return definitionOf(this.logic, term).slice(0, 2);
    if (term.op === 'address' || term.op === 'deref') return [first];
    if (term.op === 'field') {
      const holders = this.of(first).map((id) => termAt(this.logic, id));
      const isBuilt = holders.every(({ op }) => op === 'struct' || op === 'constant');
      return isBuilt
        ? holders.flatMap((holder) =>
            holder.op === 'struct' ? (holder.args[holder.names.indexOf(term.name)] ?? []) : [],
          )
        : undefined;
    }
    if (term.op !== 'item' && term.op !== 'get' && term.op !== 'key') return undefined;
    const parts = this.contentOf(first).map((id) => termAt(this.logic, id));
    const isBuilt = parts.every(({ op }) => op === 'put' || (op === 'append' && term.op !== 'key'));
    return isBuilt && parts.length > 0
      ? parts.flatMap(({ args }) => args.at(term.op === 'key' ? 0 : -1) ?? [])
      : undefined;
  }
}
