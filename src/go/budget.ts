import { CannotRun } from '../core/cannot-run.js';

/** Counted in evaluations, not time, so that a commit derives alike on every machine. */
const MOST_STEPS = 1_500_000;
const MOST_STEPS_PER_TRACE = 100_000;
/** A trace gets at most a third of what is left of this, so that traces alone never make an entry too large. */
const MOST_STEPS_IN_TRACES = 700_000;
const DEEPEST_TRACE = 240;
const INNER_SHARE = 0.85;
/** These two leave out the steps of traces. */
const MOST_STEPS_PER_ATTEMPT = 4_000;
const MOST_STEPS_IN_ATTEMPTS = 600_000;

/** The cost of passing over something that is already there. */
export const SMALL_STEP = 1 / 16;

/** Ends one trace into the wiring. The value is then named where the decision reads it. */
class TraceTooLong extends Error {}
class AttemptTooLong extends Error {}

export class Budget {
  private spent = 0;
  private spentInTraces = 0;
  private depth = 0;
  private traceEnd = Infinity;
  private traceDepth = Infinity;
  private attemptEnd = Infinity;

  /** It may be lowered, to give up sooner. What is finished within it comes out the same. */
  mostSteps = MOST_STEPS;

  get isTracing(): boolean {
    return this.traceEnd !== Infinity;
  }

  /** One evaluation, inside any that are under way. */
  nested<T>(work: () => T): T {
    this.spend();
    if (this.depth >= this.traceDepth) throw new TraceTooLong();
    this.depth += 1;
    try {
      return work();
    } finally {
      this.depth -= 1;
    }
  }

  spend(steps = 1): void {
    if (this.spent + steps > this.traceEnd) throw new TraceTooLong();
    this.spent += steps;
    if (this.isTracing) this.spentInTraces += steps;
    else if (this.spent - this.spentInTraces > this.attemptEnd) throw new AttemptTooLong();
    if (this.spent > this.mostSteps) throw tooLarge(`takes more than ${this.mostSteps} steps to follow`);
  }

  get allowsAttempts(): boolean {
    return this.spent - this.spentInTraces < MOST_STEPS_IN_ATTEMPTS;
  }

  /** One small piece of a decision that is too large as a whole. Undefined if it takes too long. */
  attempt<T>(work: () => T): T | undefined {
    if (!this.allowsAttempts) return undefined;
    this.attemptEnd = this.spent - this.spentInTraces + MOST_STEPS_PER_ATTEMPT;
    try {
      return work();
    } catch (error) {
      if (error instanceof AttemptTooLong) return undefined;
      throw error;
    } finally {
      this.attemptEnd = Infinity;
    }
  }

  /** A trace with a whole budget of its own, for one of the many questions that one evaluation is asked. */
  afresh<T>(work: () => T): T | undefined {
    this.spent = 0;
    this.spentInTraces = 0;
    return this.trace(work);
  }

  /** For work whose outcome is kept: inside a trace it ends with that trace, and is not cut short by what is left of it. */
  bounded<T>(work: () => T): T | undefined {
    return this.isTracing ? work() : this.trace(work);
  }

  /** Undefined if `work` takes too long. A trace inside a trace leaves the outer one something to finish with. */
  trace<T>(work: () => T): T | undefined {
    const { traceEnd, traceDepth } = this;
    const allowed = Math.min(MOST_STEPS_PER_TRACE, (MOST_STEPS_IN_TRACES - this.spentInTraces) / 3);
    this.traceEnd = this.spent + Math.min(allowed, (traceEnd - this.spent) * INNER_SHARE);
    this.traceDepth = Math.min(traceDepth, this.depth + DEEPEST_TRACE);
    try {
      return work();
    } catch (error) {
      if (error instanceof TraceTooLong) return undefined;
      throw error;
    } finally {
      this.traceEnd = traceEnd;
      this.traceDepth = traceDepth;
    }
  }
}

export class TooLarge extends CannotRun {
  constructor(message: string, cause?: unknown) {
    super('limit-exceeded', message, { cause });
  }
}

export function tooLarge(how: string, cause?: unknown): TooLarge {
  return new TooLarge(
    `The decision ${how}. Name a function closer to the decision, or mark what it calls as opaque.`,
    cause,
  );
}
