import * as z from 'zod';
import { type Job, parseJob, placementOf, repositorySchema } from '../github/jobs/job.js';
import { sha256 } from '../host/cache.js';
import type { Entry } from './queue/queue.js';

/** The installation under which the App's own chores take their turns. */
export const THE_APP = 0;

const common = { version: z.literal(1), installation: z.number() };

/** Chores are stored like jobs: add kinds and optional keys, and change nothing. */
const choreSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('redeliver'), ...common, since: z.number() }),
  /** Leads to a `survey-installation` each, and those to a `reschedule` and a `catch-up` for each repository. */
  z.object({ kind: z.literal('survey'), ...common }),
  z.object({ kind: z.literal('survey-installation'), ...common }),
  z.object({ kind: z.literal('catch-up'), ...common, repository: repositorySchema }),
  /** Waits in the queue until a time that the repository's schedule named. */
  z.object({ kind: z.literal('alarm'), ...common, repository: repositorySchema, at: z.number() }),
]);

/** Work that the service gives itself. Nobody waits for it. */
export type Chore = z.infer<typeof choreSchema>;

export type Work = Job | Chore;

export function parseWork(stored: unknown): Work | undefined {
  return choreSchema.safeParse(stored).data ?? parseJob(stored);
}

export function isChore(work: Work): work is Chore {
  return choreSchema.safeParse(work).success;
}

/** The same work for the same `reason` has the same id, and so is done once. */
export function entryFor(work: Work, reason: string): Entry<Work> {
  const id = sha256(JSON.stringify([reason, work])).slice(0, 24);
  if (!isChore(work)) {
    const { supersedes, ...placement } = placementOf(work);
    return { id, ...placement, topic: supersedes, work };
  }
  const lane = [work.kind, work.installation, 'repository' in work ? work.repository.id : ''].join(' ');
  const entry = { id, installation: work.installation, level: 'scheduled', lane, work } as const;
  if (work.kind === 'alarm') return { ...entry, notBefore: work.at };
  // A later `redeliver` may look less far back, so it replaces nothing.
  return work.kind === 'redeliver' ? entry : { ...entry, topic: lane };
}

/** What every log line about an entry carries. */
export function logFields({ id, work }: Entry<Work>): object {
  const repository = 'repository' in work ? work.repository : undefined;
  return {
    delivery: 'delivery' in work ? work.delivery : undefined,
    job: id,
    kind: work.kind,
    installation: work.installation,
    repository: repository && `${repository.owner}/${repository.name}`,
    pull: 'pull' in work ? work.pull : undefined,
  };
}
