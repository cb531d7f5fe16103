import * as z from 'zod';

export const repositorySchema = z.object({ id: z.number(), owner: z.string(), name: z.string() });

const common = {
  version: z.literal(1),
  installation: z.number(),
  /** The webhook delivery that led to the job, for logs. */
  delivery: z.string().optional(),
};
const inRepository = { ...common, repository: repositorySchema };
const checking = {
  ...inRepository,
  head: z.string(),
  /** Names a request to judge again a commit that has a verdict. One name gives one new check run. */
  rerun: z.string().optional(),
};

/** Jobs are stored, and later releases must open them: add kinds and optional keys, and change nothing. */
const jobSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('check-pull'), ...checking, pull: z.number(), updatedAt: z.string().optional() }),
  z.object({ kind: z.literal('check-merge-group'), ...checking, base: z.string() }),
  /** Asks again for every check that the commit has had. */
  z.object({ kind: z.literal('rerun-suite'), ...checking, rerun: z.string() }),
  z.object({
    kind: z.literal('comment'),
    ...inRepository,
    pull: z.number(),
    comment: z.number(),
    place: z.enum(['conversation', 'review']),
    /** The SHA-256 of the comment as it was posted. */
    digest: z.string().optional(),
  }),
  z.object({ kind: z.literal('button'), ...inRepository, pull: z.number(), head: z.string(), sender: z.string() }),
  /** The default branch moved, perhaps by a quiet bump. */
  z.object({ kind: z.literal('push'), ...inRepository, before: z.string() }),
  /** The default branch's configuration or a ledger may have changed. */
  z.object({ kind: z.literal('recheck-pulls'), ...inRepository }),
  /** The repository's schedule fired. */
  z.object({ kind: z.literal('scheduled'), ...inRepository }),
  /** The repository is new to the App, or its `schedule` or its name may have changed. */
  z.object({ kind: z.literal('reschedule'), ...inRepository }),
  /** The App lost one repository, or the whole installation. */
  z.object({ kind: z.literal('forget'), ...common, repository: repositorySchema.optional() }),
]);

export type Repository = z.infer<typeof repositorySchema>;
export type Job = z.infer<typeof jobSchema>;
export type JobOf<Kind extends Job['kind']> = Extract<Job, { kind: Kind }>;

/** What `runJob` does. The other kinds concern the service's own records. */
export type GitHubJob = Exclude<Job, { kind: 'reschedule' | 'forget' }>;

/** Undefined for what this release does not know, such as a job that a newer one stored. */
export function parseJob(stored: unknown): Job | undefined {
  return jobSchema.safeParse(stored).data;
}

export type Level = 'command' | 'pull-request' | 'scheduled';

/** What a queue needs to know of a job. */
interface Placement {
  installation: number;
  level: Level;
  /** Jobs of one lane run one at a time, in the order of their arrival. */
  lane: string;
  /** A job that is still waiting may be dropped for a newer one with the same key. Without a key, it never may. */
  supersedes?: string;
}

export function placementOf(job: Job): Placement {
  const { installation } = job;
  const repositoryLane = `${installation}/${job.repository?.id ?? ''}`;
  switch (job.kind) {
    case 'comment':
    case 'button':
      return { installation, level: 'command', lane: `${repositoryLane}#${job.pull}` };
    case 'check-pull':
    case 'check-merge-group':
    case 'rerun-suite': {
      const lane = job.kind === 'check-pull' ? `${repositoryLane}#${job.pull}` : `${repositoryLane}@${job.head}`;
      // Deliveries arrive out of order, so only GitHub can say which head is the newer. The job asks it.
      const supersedes = [job.kind, lane, job.head, job.rerun === undefined ? 'first' : 'again'].join(' ');
      return { installation, level: 'pull-request', lane, supersedes };
    }
    case 'recheck-pulls':
    case 'scheduled':
    case 'reschedule':
      return { installation, level: 'scheduled', lane: repositoryLane, supersedes: `${job.kind} ${repositoryLane}` };
    case 'push':
    case 'forget':
      return { installation, level: 'scheduled', lane: repositoryLane };
  }
}
