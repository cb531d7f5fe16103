import { CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { check } from '../../gate/use-cases/check.js';
import { orCouldNotRun, reportOf, type Outcome } from '../../gate/report.js';
import { touchesWatched } from '../../gate/facts/watched.js';
import { weakenings } from '../../gate/verdicts/weakened.js';
import { CONFIG_FILE } from '../../config/path.js';
import type { Host } from '../../host/host.js';
import type { Comparison } from '../api/clone.js';

export function isWatched({ base, head, changedPaths }: Comparison): Promise<boolean> {
  return touchesWatched(base, head, changedPaths);
}

/** The gate on a branch, by the branch's own configuration, with what it loosens against its base put first. */
export function judge({ base, head }: Comparison, host: Host, mayLoosen: () => Promise<boolean>): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const loosened = await weakenings(base, head);
    const isAllowed = loosened.length > 0 && (await mayLoosen());
    const first = loosened.map((finding): Finding => (isAllowed ? { ...finding, severity: 'warning' } : finding));
    const isSwitchedOff = loosened.length > 0 && !(await head.list()).includes(CONFIG_FILE);
    if (isSwitchedOff) return { report: reportOf(first), edits: [] };

    const { report, edits } = await check(head, host);
    const conclusion = report.conclusion === 'pass' ? reportOf(first).conclusion : report.conclusion;
    return { report: { ...report, conclusion, findings: [...first, ...report.findings] }, edits };
  });
}

/** An outage is no verdict. It is thrown, so that the job is tried again. */
export function unlessOutage(outcome: Outcome): Outcome {
  const { transient, findings } = outcome.report;
  const cause = findings.find(({ code, severity }) => severity === 'error' && code !== 'gate-weakened');
  if (transient && cause) throw new CannotRun(cause.code, cause.message, { transient });
  return outcome;
}
