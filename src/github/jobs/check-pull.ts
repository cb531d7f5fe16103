import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Outcome } from '../../gate/report.js';
import { heading, renderOutcome, type View } from '../../report/markdown.js';
import { paragraphs } from '../../report/markdown-text.js';
import { withEdits } from '../../tree/memory-tree.js';
import { failsElsewhere, findJobCheck, SUPERSEDED, UNCONFIGURED, UNTOUCHED, verdictOf } from '../api/check-run.js';
import type { JobCheck, Verdict } from '../api/check-run.js';
import type { Comparison } from '../api/clone.js';
import { commitToPull, isBehind, lacksRulings } from '../commands/commit.js';
import { draftOn } from '../commands/draft.js';
import { unless } from '../api/errors.js';
import type { JobOf } from './job.js';
import { isWatched, judge, unlessOutage } from './judge.js';
import { digestOf } from '../api/marks.js';
import type { Memory } from '../commands/memory.js';
import { comparePull, controlsOf, hostFor, readPull, type Pull } from '../api/pull.js';
import { configTree, hasWriteAccess, tryAgain } from '../api/repo.js';
import { applyAgain, reviewItemsIn } from '../commands/rulings.js';
import type { Session } from '../api/session.js';
import { findStatusComment, type StatusComment } from './status-comment.js';
import { viewOf, withBranchLines } from './on-branch.js';
import { suggestStatuses } from './suggestions.js';

const FOOTER = '<sub>`/pinledger help` lists the commands. Those that commit need write access.</sub>';

export async function checkPull(job: JobOf<'check-pull'>, session: Session): Promise<void> {
  const pull = await readPull(session, job.pull);
  const isCurrent = pull.isOpen && pull.head === job.head;
  if (!isCurrent && job.updatedAt && Date.parse(pull.updatedAt) < Date.parse(job.updatedAt)) {
    throw tryAgain('GitHub’s API has not caught up with its webhook.');
  }
  const check = await findPullCheck(job, session, pull);
  if (check.isDone) return;
  // The check is completed last, so a job that finds it done has nothing else left to do.
  if (isCurrent)
    await check.complete(await unlessFailingElsewhere(await examine(session, pull, check), pull, check, session));
  else if (check.isOpen) await check.complete(SUPERSEDED);
}

/** GitHub keeps one result for a commit, so a pass against a laxer base would turn another pull request green. */
async function unlessFailingElsewhere(
  verdict: Verdict,
  pull: Pull,
  check: JobCheck,
  session: Session,
): Promise<Verdict> {
  if (verdict.conclusion === 'failure') return verdict;
  for (const number of check.failedFor) {
    const other = await readPull(session, number);
    if (other.isOpen && other.head === pull.head) return failsElsewhere(number);
  }
  return verdict;
}

export function findPullCheck(job: JobOf<'check-pull'>, session: Session, pull: Pull): Promise<JobCheck> {
  return findJobCheck(session, job.head, { pull: job.pull, base: digestOf(pull.baseBranch), rerun: job.rerun });
}

/** An App is often installed on a whole organisation, most of which it has no reason to download. */
export async function isUnconfigured(session: Session, refs: readonly string[]): Promise<boolean> {
  if (session.clone.exists()) return false;
  for (const ref of refs) if (await configTree(session, ref)) return false;
  return true;
}

async function examine(session: Session, pull: Pull, check: JobCheck): Promise<Verdict> {
  // Whoever posted a comment had a clone. Looking for one otherwise would spend a call on most first checks.
  const mayHaveCommented = pull.hasComments && session.clone.exists();
  if (await isUnconfigured(session, [pull.head, pull.baseBranch])) return UNCONFIGURED;
  const comparison = await comparePull(session, pull);
  if (await isWatched(comparison)) {
    await check.open();
    return judgeAndComment(session, pull, comparison);
  }
  const comment = mayHaveCommented ? await findStatusComment(session, pull) : undefined;
  if (comment?.exists) await unless([403], comment.write({ text: `### ✅ ${UNTOUCHED.output.title}` }));
  return UNTOUCHED;
}

async function judgeAndComment(session: Session, pull: Pull, comparison: Comparison): Promise<Verdict> {
  const host = await hostFor(session, pull, comparison);
  const judged = unlessOutage(await judge(comparison, host, () => hasWriteAccess(session, pull.author)));
  const comment = await findStatusComment(session, pull);
  const restored = await restoreRulings(session, pull, comparison, judged, comment.memory);
  const outcome = await withBranchLines(restored.outcome, comparison);
  const view = { ...viewOf(session, comparison, outcome), controls: controlsOf(pull) };
  // After a commit, the new head's check does the talking.
  if (restored.committed) return verdictOf(outcome, { ...view, controls: 'patch' });
  // A locked conversation takes no comment, and the check run says it all anyway.
  await unless([403], showOutcome(comment, comparison, outcome, view));
  await suggestStatuses(session, pull, comparison, outcome);
  return verdictOf(outcome, view);
}

/** Brings back what a force-push took away: as a commit where one can be made, or else in the suggested patch. */
async function restoreRulings(
  session: Session,
  pull: Pull,
  comparison: Comparison,
  outcome: Outcome,
  memory: Memory,
): Promise<{ outcome: Outcome; committed?: boolean }> {
  const mayBeLost = memory.rulings.length > 0 && outcome.report.conclusion !== 'error';
  if (!mayBeLost || !(await lacksRulings(comparison))) return { outcome };
  const draft = draftOn(comparison.merged, outcome.edits);
  const rulings = await applyAgain(draft, memory.rulings, (login) => hasWriteAccess(session, login));
  if (rulings.length === 0) return { outcome };

  const edits = draft.edits();
  if (isBehind(comparison, edits)) return { outcome: { ...outcome, edits } };
  const headline = 'Restore the ledger decisions after a force-push';
  const refusal = await commitToPull(session, pull, { headline, edits, rulings, request: `restore-${pull.head}` });
  return { outcome: { ...outcome, edits }, committed: refusal === undefined };
}

async function showOutcome(
  comment: StatusComment,
  { merged }: Comparison,
  outcome: Outcome,
  view: View,
): Promise<void> {
  const { report, edits } = outcome;
  if (report.conclusion === 'pass' && !comment.exists) return;
  const items = (await unlessCannotRun(reviewItemsIn(withEdits(merged, edits)))) ?? [];
  const now = Math.floor(Date.now() / 1000);
  const toReview = report.conclusion === 'error' ? [] : items.filter(({ id }) => id === undefined);
  const shown = Object.fromEntries(toReview.map(({ digest }) => [digest, comment.memory.shown[digest] ?? now]));
  const text = paragraphs(heading(report), renderOutcome(outcome, view), report.conclusion === 'fail' && FOOTER);
  await comment.write({ text, memory: { ...comment.memory, shown } });
}
