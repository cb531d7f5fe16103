import { messageOf } from '../core/cannot-run.js';
import { attempt, type Result } from './attempt.js';
import { byUrgency } from './levels.js';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';
import { type Claim, LEASE_MS, type Queue } from './queue/queue.js';
import { logFields, type Work } from './work.js';
import type { Outcome, Task } from './worker/messages.js';
import type { Worker } from './worker/process.js';

/** How soon work is noticed that became due, or that another instance stored. */
const POLL_MS = 100;

interface Options {
  queue: Queue<Work>;
  workers: readonly Worker[];
  /** Takes another installation's job while one installation holds all the workers. */
  spare: Worker;
  log: Log;
  metrics: Pick<Metrics, 'jobStarted'>;
  leaseMs?: number;
}

const LOG_LEVELS: Partial<Record<Result, 'error'>> = { 'given-up': 'error', dropped: 'error' };

/** Hands the queue's work to free workers. */
export class Dispatcher {
  readonly #options: Options;
  readonly #idle: Worker[];
  /** Each job in hand, whose it is, and how to cut it short. */
  readonly #running = new Map<Promise<void>, { installation: number; interruption: AbortController }>();
  #trouble: string | undefined;
  #loop: Promise<void> | undefined;
  #draining = false;
  #wake = (): void => undefined;

  constructor(options: Options) {
    this.#options = options;
    this.#idle = [options.spare, ...options.workers];
  }

  /** Whether the last attempt to take a job failed. */
  get isTroubled(): boolean {
    return this.#trouble !== undefined;
  }

  start(): void {
    this.#loop = this.#dispatch();
  }

  /** Looks for work now rather than at the next poll. */
  wake(): void {
    this.#wake();
  }

  /** Starts nothing more. Jobs that outlast `graceMs` go back to the queue. */
  async drain(graceMs: number): Promise<void> {
    this.#draining = true;
    this.wake();
    await this.#loop;
    const timer = setTimeout(() => this.#running.forEach(({ interruption }) => interruption.abort()), graceMs);
    await Promise.all(this.#running.keys());
    clearTimeout(timer);
    for (const worker of this.#idle) worker.stop();
  }

  async #dispatch(): Promise<void> {
    const next = byUrgency(this.#options.queue);
    while (!this.#draining) {
      const woken = new Promise<void>((resolve) => (this.#wake = resolve));
      try {
        await this.#fillWorkers(next);
        this.#trouble = undefined;
      } catch (error) {
        if (this.#trouble !== messageOf(error))
          this.#options.log.error({ err: error }, 'cannot take jobs from the queue');
        this.#trouble = messageOf(error);
      }
      const timer = setTimeout(this.#wake, POLL_MS);
      await woken;
      clearTimeout(timer);
    }
  }

  async #fillWorkers(next: (except?: number) => Promise<Claim<Work> | undefined>): Promise<void> {
    // The worker that was busy last has the warmest process.
    for (let worker = this.#idle.at(-1); worker && !this.#draining; worker = this.#idle.at(-1)) {
      const isFull = this.#running.size >= this.#options.workers.length;
      const holder = isFull ? this.#soleHolder() : undefined;
      if (isFull && holder === undefined) return;
      const claim = await next(holder);
      if (!claim) return;
      this.#occupy(worker, claim);
    }
  }

  /** The installation that every job in hand belongs to, if there is one. */
  #soleHolder(): number | undefined {
    const [first, ...rest] = [...this.#running.values()].map(({ installation }) => installation);
    return rest.every((installation) => installation === first) ? first : undefined;
  }

  #occupy(worker: Worker, claim: Claim<Work>): void {
    this.#idle.splice(this.#idle.indexOf(worker), 1);
    const interruption = new AbortController();
    const job: Promise<void> = this.#see(claim, worker, interruption).finally(() => {
      this.#running.delete(job);
      this.#idle.push(worker);
      this.wake();
    });
    this.#running.set(job, { installation: claim.entry.installation, interruption });
  }

  async #see(claim: Claim<Work>, worker: Worker, interruption: AbortController): Promise<void> {
    const { queue, metrics, leaseMs = LEASE_MS } = this.#options;
    const log = this.#options.log.child(logFields(claim.entry));
    const startedAt = Date.now();
    const waitedMs = Math.max(0, startedAt - claim.dueAt);
    log.info({ attempt: claim.failures + claim.crashes + 1 }, 'job started');
    const ended = metrics.jobStarted(claim.entry, waitedMs);
    const stopRenewing = keepRenewing(claim, leaseMs, () => interruption.abort());
    const { signal } = interruption;
    signal.addEventListener('abort', () => worker.stop());
    const run = async (task: Task): Promise<Outcome | undefined> => {
      const outcome = signal.aborted ? undefined : await worker.run(task);
      return signal.aborted ? undefined : outcome;
    };
    try {
      const result = await attempt(claim, { queue, run, log });
      ended(result);
      log[LOG_LEVELS[result] ?? 'info']({ result, waitedMs, tookMs: Date.now() - startedAt }, 'job ended');
    } catch (error) {
      log.error({ err: error }, 'cannot record the end of a job, so it will run again');
    } finally {
      stopRenewing();
    }
  }
}

/** Calls `lost` before the claim can lapse, so that two workers never write to one pull request. */
function keepRenewing(claim: Claim<Work>, leaseMs: number, lost: () => void): () => void {
  let active = true;
  const deadline = setTimeout(lost, leaseMs * 0.7);
  const renewal = setInterval(() => {
    claim.renew().then(
      (renewed) => active && (renewed ? deadline.refresh() : lost()),
      // The deadline decides how long the queue may stay away.
      () => undefined,
    );
  }, leaseMs / 5);
  return () => {
    active = false;
    clearTimeout(deadline);
    clearInterval(renewal);
  };
}
