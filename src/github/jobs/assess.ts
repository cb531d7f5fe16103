import { CONFIG_FILE } from '../../config/path.js';
import { messageOf } from '../../core/cannot-run.js';
import type { Host } from '../../host/host.js';
import type { Assessment } from '../../report/assessment.js';
import type { Tree } from '../../tree/tree.js';
import { mayMovePins, type Proposal } from '../api/changed-files.js';
import type { Standing } from '../api/check-identity.js';
import { UNCONFIGURED, unreviewed, type JobCheck, type Verdict } from '../api/check-run.js';
import type { Comparison } from '../api/clone.js';
import { RateLimited, statusOf } from '../api/errors.js';
import { configTree } from '../api/repo.js';
import type { Session } from '../api/session.js';
import type { AskConsent } from './consent.js';
import { isWatched, judge, unlessOutage } from './judge.js';
import { reviewChange, termsOf } from './review.js';

interface Means {
  host: Host;
  consent: AskConsent;
  /** Called before long work. */
  open: JobCheck['open'];
}

export interface Assessed extends Assessment {
  /** What it concludes if it passes. */
  standing: Standing;
}

/** The gate, where something that it watches has changed. Then the review, where a pin has moved. */
export async function assess(comparison: Comparison, { host, consent, open }: Means): Promise<Assessed> {
  const standing =
    (await isConfigured(comparison.base)) || (await isConfigured(comparison.merged)) ? 'success' : 'neutral';
  const isGated = standing === 'success' && (await isWatched(comparison));
  if (isGated) await open();
  const gate = isGated ? await judge(comparison, host, consent) : undefined;
  if (gate?.report.conclusion === 'error') return { gate, standing };

  const terms = await termsOf(comparison);
  const isSettled = terms.review !== 'fail' && gate?.report.conclusion !== 'fail';
  const review = await reviewChange(comparison, host, terms, () => open(isSettled ? standing : undefined));
  return { gate, review, standing };
}

/** For the App, which tries again after an outage. Advice is not worth holding a check up for. */
export async function assessInApp(session: Session, comparison: Comparison, means: Means): Promise<Assessed> {
  if (await isConfigured(comparison.base)) await session.clone.noteConfigured();
  const assessed = await assess(comparison, means);
  if (assessed.gate) unlessOutage(assessed.gate);
  if (assessed.review?.blocks) unlessOutage(assessed.review);
  return session.clone.wasConfigured() ? { ...assessed, standing: 'success' } : assessed;
}

async function isConfigured(tree: Tree): Promise<boolean> {
  return (await tree.list()).includes(CONFIG_FILE);
}

/**
 * Does `work`, which fetches the repository. Where none of `refs` has a configuration, that is done only if the diff
 * may move a pin, and nothing that goes wrong fails the check.
 */
export async function sparingUnconfigured(
  session: Session,
  { refs, proposal, check }: { refs: readonly string[]; proposal: Proposal; check: JobCheck },
  work: () => Promise<Verdict>,
): Promise<Verdict> {
  if (session.clone.wasConfigured()) return work();
  for (const ref of refs) if (await configTree(session, ref)) return work();
  try {
    if (!(await mayMovePins(session, proposal))) return UNCONFIGURED;
  } catch (error) {
    if (error instanceof RateLimited) throw error;
    const isRefusal = (statusOf(error) ?? 500) < 500;
    if (isRefusal) return unreviewed('neutral', messageOf(error));
    // An outage is tried again. Should it last, the open check run says that the job ends neutral.
    await check.open('neutral');
    throw error;
  }
  await check.open('neutral');
  return work();
}
