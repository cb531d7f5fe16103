import type { Finding, Severity } from '../core/finding.js';
import { uniqueBy } from '../core/values.js';
import type { FileEdit } from '../tree/tree.js';
import type { PinnedCharts } from './facts/pinned.js';
import {
  leadsReport,
  reportOf,
  verificationOf,
  type Change,
  type LedgerSummary,
  type Outcome,
  type Undecided,
  type Verified,
} from './report.js';

/** What a use case found for one ledger. */
export interface LedgerOutcome {
  summary: LedgerSummary;
  findings: Finding[];
  changes: Change[];
  undecided: Undecided[];
  /** Absent where no mirror was tried. */
  verified?: Verified[] | undefined;
  edits: FileEdit[];
}

const RANK: Record<Severity, number> = { error: 0, warning: 1, notice: 2 };

function rankOf(finding: Finding): number {
  return leadsReport(finding) ? -1 : RANK[finding.severity];
}

/** No ledger is edited unless the scan is complete. */
export function combine(outcomes: readonly LedgerOutcome[], scan: PinnedCharts): Outcome {
  const findings = outcomes.flatMap(({ summary, findings }) =>
    findings.map((each) => ({ ...each, ledger: summary.name })),
  );
  const verified = outcomes.flatMap((outcome) => outcome.verified ?? []);
  // Ledgers may share a test suite, and environments a line.
  const distinct = uniqueBy([...scan.findings, ...findings], ({ code, file, line, message, object }) =>
    JSON.stringify([code, file, line, message, object]),
  );
  return {
    report: reportOf(
      distinct.sort((a, b) => rankOf(a) - rankOf(b)),
      {
        ledgers: outcomes.map(({ summary }) => summary),
        changes: outcomes.flatMap(({ changes }) => changes),
        undecided: outcomes.flatMap(({ undecided }) => undecided),
        ...(verified.length > 0 && verificationOf(verified)),
      },
    ),
    edits: scan.complete ? outcomes.flatMap(({ edits }) => edits) : [],
  };
}
