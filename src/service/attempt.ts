import type { Log } from './log.js';
import type { Claim, Queue } from './queue/queue.js';
import type { Work } from './work.js';
import type { Outcome, Task } from './worker/messages.js';

/** With the back-off below, about four minutes pass before a job is given up. */
const MAX_ATTEMPTS = 8;

/** A job goes on past MAX_ATTEMPTS while its failure cannot even be reported: for about three days. */
const LAST_ATTEMPT = 900;

const FIRST_BACKOFF_MS = 2000;
const LONGEST_BACKOFF_MS = 5 * 60_000;
const SHORTEST_HOLD_MS = 1000;

export type Result = 'done' | 'retried' | 'rate-limited' | 'given-up' | 'dropped' | 'interrupted';

interface Means {
  queue: Queue<Work>;
  /** Undefined if the task was cut short through no fault of its own. */
  run: (task: Task) => Promise<Outcome | undefined>;
  log: Log;
}

/** Tries a claimed job once, and settles the claim. */
export async function attempt(claim: Claim<Work>, means: Means): Promise<Result> {
  const { entry, failures, crashes } = claim;
  const hopeless = crashes >= MAX_ATTEMPTS;
  const outcome = hopeless
    ? ({ type: 'failed', cause: `The service went down ${crashes} times during this job.` } as const)
    : await means.run({ type: 'run', entry });
  if (outcome?.type !== 'failed') return settle(claim, outcome, means);

  const { cause } = outcome;
  means.log.warn({ cause }, 'job failed');
  if (!hopeless && failures + 1 < MAX_ATTEMPTS) return settle(claim, outcome, means);
  const result = await settle(claim, await means.run({ type: 'give-up', entry, cause }), means);
  return result === 'done' ? 'given-up' : result;
}

async function settle(claim: Claim<Work>, outcome: Outcome | undefined, { queue }: Means): Promise<Result> {
  switch (outcome?.type) {
    case undefined:
      await claim.release({ notBefore: 0, failed: false });
      return 'interrupted';
    case 'done':
      // In this order a crash repeats the job, whose follow-ups then have the same ids.
      await queue.add(outcome.followUps);
      await claim.finish();
      return 'done';
    case 'rate-limited': {
      const until = Math.max(outcome.retryAt, Date.now() + SHORTEST_HOLD_MS);
      await queue.hold(claim.entry.installation, until);
      await claim.release({ notBefore: until, failed: false });
      return 'rate-limited';
    }
    case 'failed':
      if (claim.failures + 1 >= LAST_ATTEMPT) {
        await claim.finish();
        return 'dropped';
      }
      await claim.release({ notBefore: Date.now() + backoffMs(claim.failures), failed: true });
      return 'retried';
  }
}

/** Jitter keeps the jobs that one outage failed from returning together. */
function backoffMs(failures: number): number {
  return Math.round(Math.min(FIRST_BACKOFF_MS * 2 ** failures, LONGEST_BACKOFF_MS) * (0.75 + Math.random() / 2));
}
