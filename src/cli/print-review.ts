import type { Outcome } from '../gate/report.js';
import { patchable, unifiedDiff } from '../report/diff.js';
import { reviewHeadline, reviewMarkdown } from '../report/review-markdown.js';
import { reviewText } from '../report/review-text.js';
import { subjectsOf } from '../report/review.js';
import { code } from '../report/markdown-text.js';
import { exitCodes, printReport } from './print-report.js';
import type { ExitCode, Terminal } from './terminal.js';

/** `command` is the one that was run, without its format. */
export function printReview(terminal: Terminal, outcome: Outcome, command: string, all = false): ExitCode {
  const { report, edits } = outcome;
  const { format, colour } = terminal;
  const { fit, unfit } = patchable(edits);
  const patch = unifiedDiff(fit) || undefined;
  if (format === 'json' || format === 'sarif') return printReport(terminal, { ...report, patch });
  if (format === 'patch') {
    for (const path of unfit)
      terminal.host.progress(`${path} is not UTF-8, so no patch fits it. Make its renames by hand.`);
    if (patch) terminal.print(patch.replace(/\n$/, ''));
    else if (unfit.length === 0)
      terminal.host.progress(
        report.conclusion === 'error' ? (report.findings[0]?.message ?? '') : 'There is nothing to rename.',
      );
    // The errors that it mends must not fail the pipe that applies it.
    return report.conclusion === 'error' ? 2 : 0;
  }
  if (format === 'markdown') {
    const howToFix = `To make the renames, run ${code(`${command} --format patch | git apply`)}.`;
    terminal.print(`### ${reviewHeadline(report)}\n\n${reviewMarkdown(outcome, { howToFix })}`);
  } else if (report.conclusion === 'error' && subjectsOf(report).length === 0) return printReport(terminal, report);
  else terminal.print(reviewText(outcome, { command, all, colour }));
  return exitCodes[report.conclusion];
}
