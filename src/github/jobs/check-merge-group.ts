import { findJobCheck, verdictOn, type JobCheck } from '../api/check-run.js';
import { assessInApp, sparingUnconfigured } from './assess.js';
import { consentOfQueue } from './consent.js';
import type { JobOf } from './job.js';

import { linksAt } from '../api/repo.js';
import type { Session } from '../api/session.js';

/** Judges the combined tree, since two pull requests that pass alone may fail together. */
export async function checkMergeGroup(job: JobOf<'check-merge-group'>, session: Session): Promise<void> {
  const check = await findGroupCheck(job, session);
  if (check.isDone) return;
  const verdict = await sparingUnconfigured(session, { refs: [job.head, job.base], proposal: job, check }, async () => {
    const comparison = await session.clone.compare(job.base, job.head);
    const means = { host: session.host, consent: consentOfQueue, open: check.open };
    const assessed = await assessInApp(session, comparison, means);
    return verdictOn(assessed, { controls: 'terminal', linkTo: linksAt(session, job.head) }, assessed.standing);
  });
  await check.complete(verdict);
}

export function findGroupCheck({ head, base, rerun }: JobOf<'check-merge-group'>, session: Session): Promise<JobCheck> {
  return findJobCheck(session, head, { base, rerun });
}
