import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type Job as BullJob, Queue as BullQueue, Worker as BullWorker } from 'bullmq';
import { Redis } from 'ioredis';
import { CannotRun, messageOf } from '../../core/cannot-run.js';
import type { Level } from '../../github/jobs/job.js';
import { type Claim, type Depth, type Entry, FORMAT_VERSION, LEASE_MS, newerFormat, type Queue } from './queue.js';
import { PREFIX, RedisRules } from './redis-rules.js';

interface Stored<T> {
  entry: Entry<T>;
  arrival: number;
  dueAt: number;
  started: boolean;
  failures: number;
}

interface Options {
  onError: (error: Error) => void;
  leaseMs?: number;
}

/** BullMQ hands out a job without a priority first. It then takes a turn, and goes back in line. */
const NO_TURN = 0;

export async function openRedisQueue<T>(url: string, options: Options): Promise<Queue<T>> {
  // While Redis is away a delivery must fail, not wait: GitHub then lists it for redelivery.
  const redis = new Redis(url, {
    lazyConnect: true,
    enableOfflineQueue: false,
    commandTimeout: 5000,
    maxRetriesPerRequest: null,
  });
  redis.on('error', options.onError);
  const where = `Redis at ${new URL(url).host}`;
  try {
    // The event says why; `connect` only says that the connection closed.
    await Promise.all([once(redis, 'ready'), redis.connect()]);
    await redis.setnx(`${PREFIX}:format`, FORMAT_VERSION);
    const found = Number(await redis.get(`${PREFIX}:format`));
    if (found > FORMAT_VERSION) throw newerFormat(where, found);
    return new RedisQueue<T>(redis, options);
  } catch (cause) {
    redis.disconnect();
    if (cause instanceof CannotRun) throw cause;
    throw new CannotRun('invalid-setting', `Cannot use ${where}: ${messageOf(cause)}. Check REDIS_URL.`, { cause });
  }
}

/** A BullMQ queue for each level. A job's priority is its installation's turn. */
class RedisQueue<T> implements Queue<T> {
  readonly #redis: Redis;
  readonly #rules: RedisRules;
  readonly #leaseMs: number;
  readonly #levels: Record<Level, { queue: BullQueue<BullJob<Stored<T>>>; worker: BullWorker<Stored<T>> }>;

  constructor(redis: Redis, { onError, leaseMs = LEASE_MS }: Options) {
    this.#redis = redis;
    this.#rules = new RedisRules(redis, leaseMs);
    this.#leaseMs = leaseMs;
    const shared = { connection: redis, prefix: `${PREFIX}:jobs` };
    const open = (level: Level) => {
      const queue = new BullQueue<BullJob<Stored<T>>>(level, { ...shared, streams: { events: { maxLen: 100 } } });
      const worker = new BullWorker<Stored<T>>(level, null, {
        ...shared,
        lockDuration: leaseMs,
        // Whoever looks for lapsed claims keeps every other instance from looking for this long.
        stalledInterval: Math.ceil(Math.min(leaseMs, LEASE_MS) / 10),
        maxStalledCount: Number.MAX_SAFE_INTEGER,
      });
      queue.on('error', onError);
      worker.on('error', onError).startStalledCheckTimer().catch(onError);
      return { queue, worker };
    };
    this.#levels = { command: open('command'), 'pull-request': open('pull-request'), scheduled: open('scheduled') };
  }

  async add(entries: readonly Entry<T>[]): Promise<void> {
    for (const entry of entries) await this.#insert(entry);
  }

  async claim(level: Level, except?: number): Promise<Claim<T> | undefined> {
    const { worker } = this.#levels[level];
    const passedOver = new Set<string>();
    for (;;) {
      const token = randomUUID();
      const job = (await worker.getNextJob(token, { block: false })) as BullJob<Stored<T>> | undefined;
      if (!job) break;
      if (job.priority === NO_TURN) {
        await this.#lineUp(job, token);
        continue;
      }
      if (job.data.entry.installation === except) {
        if (!(await this.#makeWay(job, token))) return undefined;
      } else if (await this.#admit(job, token)) return this.#claimOf(job, token);
      // Blocked entries can come back as fast as they are put off, and the other levels must not wait for that to end.
      if (passedOver.has(job.data.entry.id)) return undefined;
      passedOver.add(job.data.entry.id);
    }
    await this.#rules.restartTurns(level);
    return undefined;
  }

  hold(installation: number, until: number): Promise<void> {
    return this.#rules.hold(installation, until - Date.now());
  }

  async depth(level: Level): Promise<Depth> {
    const counts = await this.#levels[level].queue.getJobCounts('wait', 'prioritized', 'delayed', 'active');
    const { wait = 0, prioritized = 0, delayed = 0, active = 0 } = counts;
    return { waiting: wait + prioritized, delayed, running: active };
  }

  async close(): Promise<void> {
    await Promise.allSettled(
      Object.values(this.#levels).flatMap(({ queue, worker }) => [worker.close(true), queue.close()]),
    );
    this.#redis.disconnect();
  }

  async #insert(entry: Entry<T>): Promise<void> {
    const arrival = await this.#rules.number(entry);
    if (arrival === null) return;
    const delay = Math.max(0, (entry.notBefore ?? 0) - Date.now());
    const priority = delay > 0 ? NO_TURN : await this.#rules.nextTurn(entry);
    const stored = { entry, arrival, dueAt: Date.now() + delay, started: false, failures: 0 };
    // BullMQ takes no id with a colon or of digits alone.
    const jobId = `id-${encodeURIComponent(entry.id)}`;
    await this.#levels[entry.level].queue.add('entry', stored, { jobId, priority, delay, removeOnComplete: true });
    // Last, so that an entry lost to a crash in between displaces nothing.
    await this.#rules.announce(entry, arrival);
  }

  async #lineUp(job: BullJob<Stored<T>>, token: string): Promise<void> {
    await job.changePriority({ priority: await this.#rules.nextTurn(job.data.entry) });
    await job.moveToWait(token);
  }

  /** Whether another installation may be behind the job. It then takes a later turn, and otherwise keeps its own. */
  async #makeWay(job: BullJob<Stored<T>>, token: string): Promise<boolean> {
    const isInTheWay = job.priority <= (await this.#rules.lastTurnOfOthers(job.data.entry));
    await (isInTheWay ? this.#lineUp(job, token) : job.moveToWait(token));
    return isInTheWay;
  }

  /** Whether the job may run now. If not, it has been put back or dropped. */
  async #admit(job: BullJob<Stored<T>>, token: string): Promise<boolean> {
    const { entry, arrival, started } = job.data;
    const candidate = { arrival, started: started || job.stalledCounter > 0, turn: job.priority, token };
    const verdict = await this.#rules.admit(entry, candidate);
    if (verdict === 'drop') await this.#remove(job, token);
    else if (verdict !== 'run') await postpone(job, token, Date.now() + verdict);
    return verdict === 'run';
  }

  async #remove(job: BullJob<Stored<T>>, token: string): Promise<void> {
    await this.#rules.markFinished(job.data.entry);
    await job.moveToCompleted(null, token, false);
  }

  #claimOf(job: BullJob<Stored<T>>, token: string): Claim<T> {
    const { entry, dueAt, failures } = job.data;
    const renew = async () => (await job.extendLock(token, this.#leaseMs)) === 1 && this.#rules.renew(entry, token);
    const settle = async (step: () => Promise<void>) => {
      if (!(await renew())) return;
      await step();
      await this.#rules.unlock(entry, token);
    };
    return {
      entry,
      dueAt,
      failures,
      crashes: job.stalledCounter,
      renew,
      finish: () => settle(() => this.#remove(job, token)),
      release: ({ notBefore, failed }) =>
        settle(async () => {
          const due = Math.max(Date.now(), notBefore);
          await job.updateData({ ...job.data, dueAt: due, started: true, failures: failures + Number(failed) });
          await postpone(job, token, due);
        }),
    };
  }
}

/** Gives up the job's turn too: a backlog that came back with its old turns would be ahead of everyone. */
async function postpone(job: BullJob, token: string, until: number): Promise<void> {
  await job.changePriority({ priority: NO_TURN });
  await job.moveToDelayed(until, token);
}
