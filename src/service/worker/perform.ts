import { messageOf } from '../../core/cannot-run.js';
import type { JobContext } from '../../github/api/context.js';
import { RateLimited } from '../../github/api/errors.js';
import type { JobOf } from '../../github/jobs/job.js';
import {
  listInstallations,
  listRepositories,
  missedChecks,
  redeliverFailures,
  requireGitHub,
} from '../../github/jobs/recovery.js';
import { giveUp, readSchedule, runJob } from '../../github/jobs/run-job.js';
import type { Caches } from '../caches.js';
import { type Log, redacted } from '../log.js';
import type { Entry } from '../queue/queue.js';
import { firesAt, upcomingTimes } from '../schedule.js';
import { type Chore, entryFor, isChore, logFields, parseWork, type Work } from '../work.js';
import type { Outcome, Task } from './messages.js';

export interface Workplace extends Omit<JobContext, 'cacheDir' | 'progress'> {
  caches: Caches;
  cacheBytes: number;
  log: Log;
}

type Context = Workplace & JobContext;

export async function perform(task: Task, workplace: Workplace): Promise<Outcome> {
  const log = workplace.log.child(task.type === 'tidy' ? { kind: 'tidy' } : logFields(task.entry));
  const context: Context = {
    ...workplace,
    log,
    cacheDir: (installation) => workplace.caches.of(installation),
    progress: (message) => log.debug(message),
  };
  try {
    return { type: 'done', followUps: await carryOut(task, context) };
  } catch (error) {
    if (error instanceof RateLimited) return { type: 'rate-limited', retryAt: error.retryAt };
    log.debug({ err: error }, 'task threw');
    return { type: 'failed', cause: redacted(messageOf(error)) };
  }
}

async function carryOut(task: Task, context: Context): Promise<Entry<Work>[]> {
  const { app, caches } = context;
  await caches.create();
  if (task.type === 'tidy') {
    await caches.trim(context.cacheBytes);
    await caches.forgetUninstalled(app);
    return [];
  }
  const work = parseWork(task.entry.work);
  if (!work) throw new Error('A newer pinledger stored this job. Upgrade every instance.');
  if (task.type === 'give-up') {
    // Work with nobody to tell, such as an alarm or a redelivery, must outlast an outage too.
    await requireGitHub(app);
    if (!isChore(work) && work.kind !== 'forget' && work.kind !== 'reschedule') await giveUp(work, task.cause, context);
    return [];
  }
  if (work.kind === 'reschedule') return setAlarms(work, context);
  if (work.kind === 'alarm') return ring(work, context);
  return (await followUpsOf(work, context)).map((followUp) => entryFor(followUp, task.entry.id));
}

async function followUpsOf(work: Exclude<Work, { kind: 'reschedule' | 'alarm' }>, context: Context): Promise<Work[]> {
  const { app, caches, log } = context;
  const { version, installation } = work;
  switch (work.kind) {
    case 'redeliver':
      for (const delivery of await redeliverFailures(app, work.since)) log.info({ delivery }, 'asked for redelivery');
      return [];
    case 'survey':
      return (await listInstallations(app)).map((id) => ({ version, kind: 'survey-installation', installation: id }));
    case 'survey-installation':
      return (await listRepositories(app, installation)).flatMap((repository): Work[] => [
        { version, kind: 'catch-up', installation, repository },
        { version, kind: 'reschedule', installation, repository },
      ]);
    case 'catch-up':
      return missedChecks(app, installation, work.repository);
    case 'forget':
      await caches.forget(installation, work.repository?.id);
      return [];
    default:
      return runJob(work, context);
  }
}

/** An alarm's id depends on its repository and time alone, so however many instances set it, it rings once. */
async function setAlarms(job: JobOf<'reschedule'>, context: Context): Promise<Entry<Work>[]> {
  const { version, installation, repository } = job;
  const times = upcomingTimes(await readSchedule(job, context), repository, Date.now());
  return times.map((at) => entryFor({ version, kind: 'alarm', installation, repository, at }, 'schedule'));
}

async function ring({ at, ...alarm }: Extract<Chore, { kind: 'alarm' }>, context: Context): Promise<Entry<Work>[]> {
  const schedule = await readSchedule({ ...alarm, kind: 'reschedule' }, context);
  if (!firesAt(schedule, alarm.repository, at)) return [];
  // A renamed repository has an alarm under each name, and GitHub answers to both.
  return [{ ...entryFor({ ...alarm, kind: 'scheduled' }, 'alarm'), id: `scheduled ${alarm.repository.id} ${at}` }];
}
