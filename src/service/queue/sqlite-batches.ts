import type Database from 'libsql';
import { asDamage, findDamage } from './sqlite-damage.js';

interface Step {
  /** Returns what tells the caller, once the batch is committed. */
  run: (now: number) => () => void;
  reject: (error: unknown) => void;
  mustLast: boolean;
}

/**
 * Commits the steps of one turn of the event loop together. The slower the disk, the more deliveries share one flush,
 * where a flush for each would fall ever further behind.
 */
export class Batches {
  readonly #database: Database.Database;
  readonly #file: string;
  readonly #steps: Step[] = [];
  /** Fails every later step: a delivery that is refused comes again, and one stored in a damaged file is lost. */
  #damage: Error | undefined;

  constructor(database: Database.Database, file: string) {
    this.#database = database;
    this.#file = file;
    this.#damage = findDamage(database, file);
  }

  /** Every step outlives a crash. With `mustLast` it outlives a power cut too, at the price of waiting for the disk. */
  run<R>(step: (now: number) => R, { mustLast = false } = {}): Promise<R> {
    return new Promise((resolve, reject) => {
      const run = (now: number): (() => void) => {
        const result = step(now);
        return () => resolve(result);
      };
      if (this.#steps.push({ run, reject, mustLast }) === 1) setImmediate(() => this.#commit());
    });
  }

  #commit(): void {
    const steps = this.#steps.splice(0);
    try {
      if (this.#damage) throw this.#damage;
      this.#database.exec(`PRAGMA synchronous = ${steps.some(({ mustLast }) => mustLast) ? 'FULL' : 'NORMAL'}`);
      const answers = this.#database.transaction(() => steps.map(({ run }) => run(Date.now()))).immediate();
      for (const answer of answers) answer();
    } catch (error) {
      this.#damage ??= asDamage(error, this.#file);
      for (const { reject } of steps) reject(this.#damage ?? error);
    }
  }
}
