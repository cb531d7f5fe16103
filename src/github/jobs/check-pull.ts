import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Outcome } from '../../gate/report.js';
import { callsForAction, combined, headingOf, renderAssessment, type Assessment } from '../../report/assessment.js';
import type { View } from '../../report/markdown.js';
import { paragraphs } from '../../report/markdown-text.js';
import { withEdits } from '../../tree/memory-tree.js';
import { failsElsewhere, findJobCheck, isIdle, SUPERSEDED, verdictOn } from '../api/check-run.js';
import type { JobCheck, Verdict } from '../api/check-run.js';
import type { Comparison } from '../api/clone.js';
import { commitToPull, isBehind, lacksRulings } from '../commands/commit.js';
import { draftOn } from '../commands/draft.js';
import { unless } from '../api/errors.js';
import { consentOn, type AskConsent } from './consent.js';
import type { JobOf } from './job.js';
import { assessInApp, sparingUnconfigured, type Assessed } from './assess.js';
import { digestOf } from '../api/marks.js';
import type { Memory } from '../commands/memory.js';
import { comparePull, controlsOf, hostFor, readPull, type Pull } from '../api/pull.js';
import { hasWriteAccess, tryAgain } from '../api/repo.js';
import { applyAgain, reviewItemsIn } from '../commands/rulings.js';
import type { Session } from '../api/session.js';
import { findStatusComment, type StatusComment } from './status-comment.js';
import { viewOf, withBranchLines } from './on-branch.js';
import { suggest } from './suggestions.js';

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
export async function unlessFailingElsewhere(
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

async function examine(session: Session, pull: Pull, check: JobCheck): Promise<Verdict> {
  // Whoever posted a comment had a clone. Looking for one otherwise would spend a call on most first checks.
  const mayHaveCommented = pull.hasComments && session.clone.exists();
  const subject = { refs: [pull.head, pull.baseBranch], proposal: pull.number, check };
  const verdict = await sparingUnconfigured(session, subject, async () => {
    const comparison = await comparePull(session, pull);
    const host = await hostFor(session, pull, comparison);
    const consent: AskConsent = (code) => consentOn(session, pull, code);
    return present(
      session,
      pull,
      comparison,
      await assessInApp(session, comparison, { host, consent, open: check.open }),
    );
  });
  const comment = mayHaveCommented && isIdle(verdict) ? await findStatusComment(session, pull) : undefined;
  if (comment?.exists) await unless([403], comment.write({ text: `### ✅ ${verdict.output.title}` }));
  return verdict;
}

/** Comments and suggests, and returns what the check run is to say. */
async function present(session: Session, pull: Pull, comparison: Comparison, assessed: Assessed): Promise<Verdict> {
  const { review, standing } = assessed;
  if (!assessed.gate && !review) return verdictOn({}, { controls: 'terminal' }, standing);
  const comment = await findStatusComment(session, pull);
  const restored = assessed.gate && (await restoreRulings(session, pull, comparison, assessed.gate, comment.memory));
  const gate = restored && (await withBranchLines(restored.outcome, comparison));
  const view = { ...viewOf(session, comparison, gate), controls: controlsOf(pull) };
  // After a commit, the new head's check does the talking.
  if (restored?.committed) return verdictOn({ gate, review }, { ...view, controls: 'patch' }, standing);
  // A locked conversation takes no comment, and the check run says it all anyway.
  await unless([403], show(comment, comparison, { gate, review }, view));
  await suggest(session, pull, comparison, { gate, review });
  return verdictOn({ gate, review }, view, standing);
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

async function show(comment: StatusComment, { merged }: Comparison, assessment: Assessment, view: View): Promise<void> {
  if (!callsForAction(assessment) && !comment.exists) return;
  const { gate } = assessment;
  const isJudged = gate !== undefined && gate.report.conclusion !== 'error';
  const items = isJudged ? await unlessCannotRun(reviewItemsIn(withEdits(merged, gate.edits))) : undefined;
  const now = Math.floor(Date.now() / 1000);
  const toReview = items?.filter(({ symbol }) => !symbol || symbol.status === 'undecided') ?? [];
  const shown = Object.fromEntries(toReview.map(({ digest }) => [digest, comment.memory.shown[digest] ?? now]));
  const footer = combined(assessment).conclusion === 'fail' && FOOTER;
  const text = paragraphs(headingOf(assessment), renderAssessment(assessment, view), footer);
  await comment.write({ text, memory: { ...comment.memory, shown } });
}
