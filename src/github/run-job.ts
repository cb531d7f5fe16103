import { CannotRun } from '../core/cannot-run.js';
import type { JobContext } from './context.js';
import type { GitHubJob, Job, JobOf } from './job.js';

/**
 * Does a job, and returns the jobs that follow from it, which the caller enqueues before it marks this one done.
 * Safe to run again after a kill at any point. Whatever it throws is worth a retry: `RateLimited` says when.
 */
export function runJob(job: GitHubJob, context: JobContext): Promise<Job[]> {
  return Promise.reject(new CannotRun('internal-error', `App ${context.app.id} has no handler for ${job.kind}.`));
}

/** After the last retry: tells whoever waits for the job why it failed, and how to ask again. May itself throw. */
export function giveUp(job: GitHubJob, cause: string, context: JobContext): Promise<void> {
  return Promise.reject(new CannotRun('internal-error', `App ${context.app.id} cannot report ${job.kind}: ${cause}`));
}

/** A cron expression, `default` where the configuration names none, or false where nothing is to be scheduled. */
export function readSchedule(job: JobOf<'reschedule'>, context: JobContext): Promise<string | false> {
  return Promise.reject(new CannotRun('internal-error', `App ${context.app.id} has no handler for ${job.kind}.`));
}
