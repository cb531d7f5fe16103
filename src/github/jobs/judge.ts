import { loadConfig } from '../../config/load.js';
import { CannotRun, unlessCannotRun } from '../../core/cannot-run.js';
import { listed } from '../../core/words.js';
import { check } from '../../gate/use-cases/check.js';
import { lookAhead } from '../../gate/use-cases/look-ahead.js';
import { orCouldNotRun, reportOf, type Outcome, type Report } from '../../gate/report.js';
import { touchesWatched } from '../../gate/facts/watched.js';
import { weakenings } from '../../gate/verdicts/weakened.js';
import { CONFIG_FILE } from '../../config/path.js';
import type { Host } from '../../host/host.js';
import type { Tree } from '../../tree/tree.js';
import type { Comparison } from '../api/clone.js';
import { approvalCode, type AskConsent } from './consent.js';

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
export function judge(comparison: Comparison, host: Host, consent: AskConsent): Promise<Outcome> {
  return orCouldNotRun(async () => {
    const merged = requireMerged(comparison);
    const { findings: first, ...approval } = await loosenings(comparison, consent);
    const isSwitchedOff = first.length > 0 && !(await merged.list()).includes(CONFIG_FILE);
    if (isSwitchedOff) return { report: { ...reportOf(first), ...approval }, edits: [] };

    const { report, edits } = await checkLedgers(merged, host);
    const conclusion = report.conclusion === 'pass' ? reportOf(first).conclusion : report.conclusion;
    return { report: { ...report, ...approval, conclusion, findings: [...first, ...report.findings] }, edits };
  });
}

/** Errors with the code that approves them, or warnings where there is consent. */
async function loosenings(comparison: Comparison, ask: AskConsent): Promise<Pick<Report, 'findings' | 'approvalCode'>> {
  const findings = await weakenings(comparison.base, comparison.merged);
  if (findings.length === 0) return { findings };
  const code = await approvalCode(comparison, findings);
  const consent = await ask(code);
  if (!consent) return { findings, approvalCode: code };
  const by = consent.approver ? ` Approved by ${consent.approver}.` : '';
  return { findings: findings.map((each) => ({ ...each, severity: 'warning', message: each.message + by })) };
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
