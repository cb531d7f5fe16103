import { loadConfig } from '../../config/load.js';
import { CannotRun, unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { listed } from '../../core/words.js';
import { check } from '../../gate/use-cases/check.js';
import { lookAhead } from '../../gate/use-cases/look-ahead.js';
import { orCouldNotRun, reportOf, type Outcome } from '../../gate/report.js';
import { touchesWatched } from '../../gate/facts/watched.js';
import { weakenings } from '../../gate/verdicts/weakened.js';
import { CONFIG_FILE } from '../../config/path.js';
import type { Host } from '../../host/host.js';
import type { Tree } from '../../tree/tree.js';
import type { Comparison } from '../api/clone.js';

export async function isWatched(comparison: Comparison): Promise<boolean> {
  const { base, merged, changedPaths, conflicts } = comparison;
  if (await touchesWatched(base, merged, changedPaths)) return true;
  // A file that one side deleted and the other changed is left as it was changed, which hides the deletion.
  return conflicts !== undefined && touchesWatched(await comparison.forkPoint(), await comparison.head(), conflicts);
}

export function requireMerged({ merged, conflicts }: Comparison): Tree {
  if (!conflicts) return merged;
  const where = conflicts.length > 0 ? ` in ${listed(conflicts)}` : '';
  const message = `This branch conflicts with its base${where}, so there is no merge to judge. Merge or rebase it.`;
  throw new CannotRun('merge-conflict', message);
}

/** The gate on what would be merged, by its own configuration, with what it loosens against the base put first. */
export function judge(comparison: Comparison, host: Host, mayLoosen: () => Promise<boolean>): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const merged = requireMerged(comparison);
    const loosened = await weakenings(comparison.base, merged);
    const isAllowed = loosened.length > 0 && (await mayLoosen());
    const first = loosened.map((finding): Finding => (isAllowed ? { ...finding, severity: 'warning' } : finding));
    const isSwitchedOff = loosened.length > 0 && !(await merged.list()).includes(CONFIG_FILE);
    if (isSwitchedOff) return { report: reportOf(first), edits: [] };

    const { report, edits } = await checkLedgers(merged, host);
    const conclusion = report.conclusion === 'pass' ? reportOf(first).conclusion : report.conclusion;
    return { report: { ...report, conclusion, findings: [...first, ...report.findings] }, edits };
  });
}

/** A configuration that is only for the review has no gate to fail. */
export async function checkLedgers(tree: Tree, host: Host): Promise<Outcome> {
  const config = await unlessCannotRun(loadConfig(tree));
  return config?.ledgers.length === 0 ? { report: reportOf([], { ledgers: [] }), edits: [] } : check(tree, host);
}

export async function lookAheadOfLedgers(tree: Tree, host: Host): Promise<Outcome> {
  const config = await unlessCannotRun(loadConfig(tree));
  return config?.ledgers.length ? lookAhead(tree, host) : { report: reportOf([]), edits: [] };
}

/** An outage is no verdict. It is thrown, so that the job is tried again. */
export function unlessOutage(outcome: Outcome): Outcome {
  const { transient, findings } = outcome.report;
  const cause = findings.find(({ code, severity }) => severity === 'error' && code !== 'gate-weakened');
  if (transient && cause) throw new CannotRun(cause.code, cause.message, { transient });
  return outcome;
}
