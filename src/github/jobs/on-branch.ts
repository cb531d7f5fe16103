// The gate judges the merge, which exists nowhere on GitHub. People see and edit the branch.
import { diffLines } from 'diff';
import { unlessCannotRun } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { reportOf, type Outcome } from '../../gate/report.js';
import { LEDGER_DIRECTORY } from '../../ledger/path.js';
import type { View } from '../../report/markdown.js';
import { readText } from '../../tree/tree.js';
import type { Comparison } from '../api/clone.js';
import { linksAt, type Repo } from '../api/repo.js';

/** Links to the base for what only the base has changed, and says if the branch lacks the ledger that was judged. */
export function viewOf(repo: Repo, comparison: Comparison, gate?: Outcome): Omit<View, 'controls'> {
  const { report, edits } = gate ?? { report: reportOf([]), edits: [] };
  const { commits, changedPaths, changedOnBase } = comparison;
  const isFromBase = (file: string): boolean => changedOnBase.includes(file) && !changedPaths.includes(file);
  const concerned = [
    ...edits.map(({ path }) => path),
    ...report.findings.flatMap(({ severity, file }) => (severity === 'error' ? (file ?? []) : [])),
  ];
  return {
    linkTo: (place) => linksAt(repo, isFromBase(place.file) ? commits.base : commits.head)(place),
    isBehind: concerned.some((file) => file.startsWith(`${LEDGER_DIRECTORY}/`) && changedOnBase.includes(file)),
  };
}

/** Gives each finding the line that it has on the branch, in the files that both sides have changed. */
export async function withBranchLines(outcome: Outcome, comparison: Comparison): Promise<Outcome> {
  const { merged, changedPaths, changedOnBase } = comparison;
  let { findings } = outcome.report;
  const files = changedPaths.filter(
    (path) => changedOnBase.includes(path) && findings.some(({ file }) => file === path),
  );
  for (const path of files) {
    const texts = [merged, await comparison.head()].map((tree) => unlessCannotRun(readText(tree, path)));
    const [from = '', to = ''] = await Promise.all(texts);
    const lines = lineMap(from, to);
    findings = findings.map((each): Finding =>
      each.file === path && each.line ? { ...each, line: lines.get(each.line) } : each,
    );
  }
  return { ...outcome, report: { ...outcome.report, findings } };
}

/** Beyond this many changed lines, findings go without a line rather than wait for the diff. */
const MAX_EDITS = 2000;

function lineMap(from: string, to: string): Map<number, number> {
  const lines = new Map<number, number>();
  let [inFrom, inTo] = [1, 1];
  for (const { added, removed, count } of diffLines(from, to, { maxEditLength: MAX_EDITS }) ?? []) {
    if (!added && !removed) for (let step = 0; step < count; step++) lines.set(inFrom + step, inTo + step);
    if (!added) inFrom += count;
    if (!removed) inTo += count;
  }
  return lines;
}
