import { CannotRun } from '../../core/cannot-run.js';
import { couldNotRun } from '../../gate/report.js';
import { identityOf } from '../api/check-identity.js';
import { checkMergeGroup, findGroupCheck } from './check-merge-group.js';
import { findPullCheck, checkPull, unlessFailingElsewhere } from './check-pull.js';
import { runsOn, unreviewed, verdictOf, type JobCheck } from '../api/check-run.js';
import { followButton, followComment, giveUpOnCommand } from '../commands/follow.js';
import type { JobContext } from '../api/context.js';
import { followPush, readConfig, runSchedule } from './default-branch.js';
import { statusOf, unless } from '../api/errors.js';
import type { GitHubJob, Job, JobOf } from './job.js';
import { readPull, type Pull } from '../api/pull.js';
import { recheckPulls } from './recheck-pulls.js';
import { openSession, type Session } from '../api/session.js';

/**
 * Does a job, and returns the jobs that follow from it, which the caller enqueues before it marks this one done.
 * Safe to run again after a kill at any point. Whatever it throws is worth a retry: `RateLimited` says when.
 */
export async function runJob(job: GitHubJob, context: JobContext): Promise<Job[]> {
  return (await inSession(job, context, (session) => dispatch(job, session))) ?? [];
}

async function dispatch(job: GitHubJob, session: Session): Promise<Job[]> {
  switch (job.kind) {
    case 'comment':
      return followComment(job, session);
    case 'rerun-suite':
      return checksToRerun(job, session);
    case 'recheck-pulls':
      return recheckPulls(job, session);
    case 'check-pull':
      await checkPull(job, session);
      break;
    case 'check-merge-group':
      await checkMergeGroup(job, session);
      break;
    case 'button':
      await followButton(job, session);
      break;
    case 'push':
      await followPush(job, session);
      break;
    case 'scheduled':
      await runSchedule(session);
  }
  return [];
}

/** After the last retry: tells whoever waits for the job why it failed, and how to ask again. May itself throw. */
export async function giveUp(job: GitHubJob, cause: string, context: JobContext): Promise<void> {
  await inSession(job, context, async (session) => {
    if (job.kind === 'comment' || job.kind === 'button') await giveUpOnCommand(job, cause, session);
    if (job.kind === 'check-pull' || job.kind === 'check-merge-group') await giveUpOnCheck(job, cause, session);
  });
}

/** A cron expression, `default` where the configuration names none, or false where nothing is to be scheduled. */
export async function readSchedule(job: JobOf<'reschedule'>, context: JobContext): Promise<string | false> {
  const config = await inSession(job, context, readConfig);
  if (config === undefined) return false;
  return config === 'invalid' ? 'default' : (config.schedule ?? 'default');
}

async function giveUpOnCheck(
  job: JobOf<'check-pull' | 'check-merge-group'>,
  cause: string,
  session: Session,
): Promise<void> {
  const [pull, check] = await checkOf(job, session);
  if (check.isDone) return;
  const report = couldNotRun(new CannotRun('tool-failed', cause));
  const verdict = check.standing
    ? unreviewed(check.standing, cause)
    : verdictOf({ report, edits: [] }, { controls: pull ? 'patch' : 'terminal' });
  await check.complete(pull ? await unlessFailingElsewhere(verdict, pull, check, session) : verdict);
}

async function checkOf(
  job: JobOf<'check-pull' | 'check-merge-group'>,
  session: Session,
): Promise<[Pull | undefined, JobCheck]> {
  if (job.kind === 'check-merge-group') return [undefined, await findGroupCheck(job, session)];
  const pull = await readPull(session, job.pull);
  return [pull, await findPullCheck(job, session, pull)];
}

async function checksToRerun(job: JobOf<'rerun-suite'>, session: Session): Promise<Job[]> {
  const identities = (await runsOn(session, job.head)).flatMap((run) => identityOf(run) ?? []);
  return [...new Map(identities.map(({ pull, base }) => [pull, base]))].map(([pull, base]) =>
    pull === undefined ? { ...job, kind: 'check-merge-group', base } : { ...job, kind: 'check-pull', pull },
  );
}

/** Undefined where the App has lost the installation or the repository: nobody is left to answer. */
async function inSession<T>(
  job: GitHubJob | JobOf<'reschedule'>,
  context: JobContext,
  work: (session: Session) => Promise<T>,
): Promise<T | undefined> {
  const session = await unless([403, 404], openSession(job, context));
  if (!session) {
    context.progress?.(`Installation ${job.installation} is gone or suspended.`);
    return undefined;
  }
  try {
    return await work(session);
  } catch (error) {
    if (statusOf(error) !== 404 || (await unless([404], session.client.rest.repos.get(session.at)))) throw error;
    return undefined;
  }
}
