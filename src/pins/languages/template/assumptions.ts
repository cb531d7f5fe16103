import { CannotRun } from '../../../core/cannot-run.js';

const MAX_VARIANTS = 256;

/** Answers the conditions that only a cluster can, for one rendering. */
export class Assumptions {
  readonly asked = new Set<string>();
  /** Unknowns that a default stood in for. */
  readonly defaulted = new Set<string>();

  constructor(readonly holding: readonly string[] = []) {}

  holds(condition: string): boolean {
    this.asked.add(condition);
    return this.holding.includes(condition);
  }
}

interface Variant<T> {
  result: T;
  assumptions: Assumptions;
}

/** Renders with every undecidable condition false, then with each one true, so that no branch goes unread. */
export function everyBranch<T>(render: (assumptions: Assumptions) => T): Variant<T>[] {
  const variants: Variant<T>[] = [];
  const tried = new Set<string>();
  const pending = [new Assumptions()];
  for (const assumptions of pending) {
    variants.push({ result: render(assumptions), assumptions });
    for (const condition of assumptions.asked) {
      if (!tried.has(condition)) pending.push(new Assumptions([...assumptions.holding, condition]));
      tried.add(condition);
    }
    if (pending.length > MAX_VARIANTS) {
      const message = `A template has more than ${MAX_VARIANTS} conditions that only a cluster can decide. Split it.`;
      throw new CannotRun('limit-exceeded', message);
    }
  }
  return variants;
}

/** "ingress", or `ingress if eq .metadata.labels.env "prod"`. */
export function labelUnder({ holding }: Assumptions, label: string): string {
  return holding.length === 0 ? label : `${label} if ${holding.join(' and ')}`;
}
