import { CannotRun } from '../core/cannot-run.js';

/** Bounds work that files can multiply by including each other. */
export class Allowance {
  private spent = 0;

  constructor(
    private readonly most: number,
    /** What is counted, as in "more than 100 <what>". */
    private readonly what: string,
  ) {}

  spend(): void {
    if (++this.spent <= this.most) return;
    throw new CannotRun('limit-exceeded', `This file leads to more than ${this.most} ${this.what}. Check for a loop.`);
  }
}

/** A single step of a template can outgrow a string or the stack before a limit of ours sees it. */
export async function withinRuntime<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    const message = `${file} grows too large when it is evaluated. Simplify it.`;
    throw new CannotRun('limit-exceeded', message, { file, cause });
  }
}
