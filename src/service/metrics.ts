import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Result } from './attempt.js';
import { LEVELS } from './levels.js';
import type { Entry, Queue } from './queue/queue.js';
import type { Work } from './work.js';
import type { Observation } from './worker/messages.js';

export interface Metrics {
  readonly registry: Registry;
  delivered(status: number): void;
  /** Returns what to call when the attempt ends. */
  jobStarted(entry: Entry<Work>, waitedMs: number): (result: Result) => void;
  observe(observation: Observation): void;
}

const SECONDS = [0.05, 0.25, 1, 2.5, 5, 15, 60, 300, 1200];

export function createMetrics(queue: Pick<Queue<Work>, 'depth'>): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const metric = (name: string, help: string, ...labelNames: string[]) => ({
    name: `pinledger_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  new Gauge({
    ...metric('queue_depth', 'Unfinished jobs of all instances.', 'level', 'state'),
    async collect() {
      this.reset();
      for (const level of LEVELS) {
        // The other metrics matter most when the queue is away.
        const depth = await queue.depth(level).catch(() => ({}));
        for (const [state, jobs] of Object.entries<number>(depth)) this.set({ level, state }, jobs);
      }
    },
  });
  const deliveries = new Counter(metric('deliveries_total', 'Webhook requests, by our answer.', 'status'));
  const waits = new Histogram({ ...metric('queue_wait_seconds', 'From due to started.', 'level'), buckets: SECONDS });
  const durations = new Histogram({ ...metric('job_seconds', 'One attempt.', 'kind', 'result'), buckets: SECONDS });
  const lookups = new Counter(metric('cache_lookups_total', 'Cache hits and misses.', 'kind', 'result'));
  const remaining = new Gauge(metric('rate_limit_remaining', 'GitHub requests left, as last heard.', 'installation'));

  return {
    registry,
    delivered: (status) => deliveries.inc({ status }),
    jobStarted({ level, work }, waitedMs) {
      waits.observe({ level }, waitedMs / 1000);
      const stop = durations.startTimer({ kind: work.kind });
      return (result) => stop({ result });
    },
    observe(seen) {
      if (seen.type === 'rate-limit') remaining.set({ installation: seen.installation }, seen.remaining);
      else lookups.inc({ kind: seen.kind, result: seen.hit ? 'hit' : 'miss' });
    },
  };
}
