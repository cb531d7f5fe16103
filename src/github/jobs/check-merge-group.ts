import { isUnconfigured } from './check-pull.js';
import { findJobCheck, UNCONFIGURED, UNTOUCHED, verdictOf, type JobCheck } from '../api/check-run.js';
import type { JobOf } from './job.js';
import { isWatched, judge, unlessOutage } from './judge.js';
import { linksAt } from '../api/repo.js';
import type { Session } from '../api/session.js';

/** Judges the combined tree, since two pull requests that pass alone may fail together. */
export async function checkMergeGroup(job: JobOf<'check-merge-group'>, session: Session): Promise<void> {
  const check = await findGroupCheck(job, session);
  if (check.isDone) return;
  if (await isUnconfigured(session, [job.head, job.base])) return check.complete(UNCONFIGURED);
  const comparison = await session.clone.compare(job.base, job.head);
  if (!(await isWatched(comparison))) return check.complete(UNTOUCHED);

  await check.open();
  // Each pull request has answered for what it loosens, and only a writer can queue one.
  const outcome = unlessOutage(await judge(comparison, session.host, () => Promise.resolve(true)));
  await check.complete(verdictOf(outcome, { controls: 'terminal', linkTo: linksAt(session, job.head) }));
}

export function findGroupCheck({ head, base, rerun }: JobOf<'check-merge-group'>, session: Session): Promise<JobCheck> {
  return findJobCheck(session, head, { base, rerun });
}
