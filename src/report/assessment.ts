// A check has two parts, the gate and the review. Either may have had nothing to do.
import type { Finding } from '../core/finding.js';
import { reportOf, type Outcome, type Report } from '../gate/report.js';
import { headline, renderOutcome, type View } from './markdown.js';
import { wordedFor, type Controls } from './markdown-commands.js';
import { paragraphs } from './markdown-text.js';
import { reviewHeadline, reviewMarkdown } from './review-markdown.js';

export interface Review extends Outcome {
  /** Whether it counts towards the verdict. If not, it is advice. */
  blocks: boolean;
}

export interface Assessment {
  gate?: Outcome;
  review?: Review;
}

/** What GitHub's 65,535 bytes leave beside a heading and a comment's state. */
const MAX_REPORT_BYTES = 54_000;

const ADVICE = 'This review is advice, and does not fail the check.';
const HOW_TO_FIX: Record<Controls, string> = {
  commit: '**To commit the renames,** comment `/pinledger fix`.',
  patch: '**To make the renames,** run `pinledger review --format patch | git apply`.',
  terminal: '**To make the renames,** run `pinledger review --format patch | git apply`.',
};

/** Both parts as one report, in which only what fails the check is an error. */
export function combined({ gate, review }: Assessment): Report {
  const report = gate?.report ?? reportOf([]);
  if (!review) return report;
  const { conclusion, findings, bumps } = review.report;
  const lowered = (each: Finding): Finding => (each.severity === 'error' ? { ...each, severity: 'warning' } : each);
  return {
    ...report,
    conclusion: review.blocks && report.conclusion === 'pass' ? conclusion : report.conclusion,
    findings: [...report.findings, ...(review.blocks ? findings : findings.map(lowered))],
    bumps,
  };
}

/** The errors and warnings about the repository, without those about the review itself. */
export function concerns({ findings }: Report): Finding[] {
  return findings.filter(({ severity, symbol }) => severity !== 'notice' && symbol !== undefined);
}

/** Whether there is something to do, which is worth a comment. */
export function callsForAction(assessment: Assessment): boolean {
  const { review } = assessment;
  return combined(assessment).conclusion !== 'pass' || (review !== undefined && concerns(review.report).length > 0);
}

/** The verdict in one line of plain text. */
export function titleOf({ gate, review }: Assessment): string {
  const report = gate?.report ?? reportOf([]);
  const leads = review && report.conclusion === 'pass' && (!gate || callsForAction({ review }));
  return leads ? reviewHeadline(review.report) : headline(report);
}

export function headingOf(assessment: Assessment, title = titleOf(assessment)): string {
  const { conclusion } = combined(assessment);
  const isClear =
    conclusion === 'pass' && !callsForAction(assessment) && assessment.review?.report.conclusion !== 'error';
  return `### ${isClear ? '✅' : conclusion === 'fail' ? '❌' : '⚠️'} ${title}`;
}

/** The gate's part, then the review in the room that is left. */
export function renderAssessment({ gate, review }: Assessment, view: View): string {
  const first = gate ? renderOutcome(gate, view) : '';
  if (!review) return first;
  const { report, edits } = review;
  const worded = { report: { ...report, findings: wordedFor(view.controls, report.findings) }, edits };
  const maxBytes = MAX_REPORT_BYTES - Buffer.byteLength(first);
  return paragraphs(
    first,
    gate && `### Review: ${reviewHeadline(report).replace(/^./, (letter) => letter.toLowerCase())}`,
    reviewMarkdown(worded, { linkTo: view.linkTo, howToFix: HOW_TO_FIX[view.controls], maxBytes }),
    report.conclusion !== 'pass' && (review.blocks ? whyItFails(report, view) : `<sub>${ADVICE}</sub>`),
  );
}

function whyItFails({ conclusion }: Report, { controls }: View): string {
  if (conclusion === 'fail')
    return 'Under `review: fail`, an error fails the check. Mend it, or merge a waiver into the base branch first.';
  const retry = controls === 'terminal' ? '' : ' or comment `/pinledger check`';
  return `Under \`review: fail\`, there is no verdict yet. To try again, re-run this check${retry}.`;
}
