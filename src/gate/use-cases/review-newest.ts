import { loadConfig } from '../../config/load.js';
import { CannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import type { Host } from '../../host/host.js';
import type { Tree } from '../../tree/tree.js';
import { reportOf, type Outcome } from '../report.js';
import { newestOf } from './look-ahead.js';
import { reviewAhead } from './review.js';

/** Reviews a bump to the newest version of each chart that has a ledger or, where there is no ledger, of every chart. */
export async function reviewNewest(tree: Tree, host: Host): Promise<Outcome> {
  const config = await loadConfig(tree);
  if (config?.review === 'off') return { report: reportOf([]), edits: [] };
  const watched = config?.ledgers.map(({ chart }) => chart) ?? [];
  const failures: Finding[] = [];
  const { report } = await reviewAhead(tree, host, async (pin) => {
    if (watched.length > 0 && !watched.includes(pin.chart)) return pin;
    return newestOf(host, pin).catch((error: unknown) => {
      if (!(error instanceof CannotRun)) throw error;
      failures.push({ ...error.toFinding(), chart: pin.chart });
      return pin;
    });
  });
  const conclusion = report.conclusion === 'pass' && failures.length > 0 ? 'error' : report.conclusion;
  return { report: { ...report, conclusion, findings: [...report.findings, ...failures] }, edits: [] };
}
