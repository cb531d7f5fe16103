// The report of `check` and `sync` as it fits on a screen or two. Whatever is left out is counted.
import picocolors from 'picocolors';
import type { Finding, Severity } from '../core/finding.js';
import { groupBy, unique, uniqueBy } from '../core/values.js';
import { count, listed } from '../core/words.js';
import type { Change, LedgerSummary } from '../gate/report.js';
import { mergedChanges, mergedFindings } from './causes.js';
import { closing, LABELS, ledgerHeading, renderDiff, type Colours, type PrintedReport } from './text-report.js';
import { printable, renderFindings } from './text.js';

const MOST_LINES = 60;
const MOST_OF_A_CODE: Record<Severity, number> = { error: 5, warning: 3, notice: 1 };
const MOST_OF_A_KIND = 3;
const MOST_DIFF_LINES = 12;
const FEWEST_DIFF_LINES = 3;
const MORE = '--verbose shows every finding, change and diff.';

/** Findings come first. Diffs, and then the ledger's patch, get the room that is left. */
export function renderShortReport(report: PrintedReport, colour: boolean): string {
  const colours = picocolors.createColors(colour);
  const { ledgers = [], changes = [], patch } = report;
  const findings = mergedFindings(report.findings, changes);
  const leading = findings.filter(touchesPolicy);
  const top = [findingsSection(leading, colour), ...ledgers.map((ledger) => ledgerSection(ledger, changes, colours))];
  const others = findingsSection(
    findings.filter((finding) => !leading.includes(finding)),
    colour,
  );
  const isCut = changes.length > 0 || findings.length < report.findings.length;
  const assemble = (middle: string[], hints = isCut): string =>
    [...top, ...middle, others, hints && colours.dim(MORE), ...closing({ ...report, findings }, colours)]
      .filter(Boolean)
      .join('\n\n');

  const diffs = diffSections(changes, MOST_LINES - linesIn(assemble([])), colour);
  if (!patch) return assemble(diffs);
  const whole = assemble([
    ...diffs,
    `${colours.bold('What `pinledger sync` would write')}\n${renderDiff(patch, colour)}`,
  ]);
  return linesIn(whole) <= MOST_LINES ? whole : assemble(diffs, true);
}

function linesIn(text: string): number {
  return text.split('\n').length;
}

function touchesPolicy({ code, policies }: Finding): boolean {
  return policies !== undefined || code === 'missing-evidence' || code === 'policy-disagrees';
}

function findingsSection(findings: readonly Finding[], colour: boolean): string {
  const groups = [...groupBy(findings, ({ severity, code }) => `${severity} ${code}`).values()];
  const blocks = groups.map((group) => {
    const [{ severity, code }] = group;
    const more = group.length - MOST_OF_A_CODE[severity];
    const rest = more > 0 ? `\n\n… and ${count(more, `more ${code} ${severity}`)}, behind --verbose.` : '';
    return renderFindings(group.slice(0, MOST_OF_A_CODE[severity]), colour) + rest;
  });
  return blocks.join('\n\n');
}

function ledgerSection(ledger: LedgerSummary, all: readonly Change[], colours: Colours): string {
  const changes = all.filter((change) => change.ledger === ledger.name);
  const row = (label: string, subject: string, about: string): string =>
    `  ${label.padEnd(11)}${printable(subject)}${about && `  ${colours.dim(printable(about))}`}`;
  const examples = changes.flatMap(({ decision, example }) =>
    example ? row('new answer', example.summary, `in ${decision}`) : [],
  );
  const labelOf = ({ kind, replacedBy }: Change): string => (replacedBy === undefined ? LABELS[kind] : 'renamed');
  const rows = [...groupBy(mergedChanges(changes), labelOf)].flatMap(([label, ofKind]) => {
    const alike = [...groupBy(ofKind, ({ subject, detail }) => `${subject} ${detail}`).values()];
    const shown = alike.length > MOST_OF_A_KIND + 1 ? alike.slice(0, MOST_OF_A_KIND) : alike;
    const rest = alike.length > shown.length ? [row('', `… and ${alike.length - shown.length} more`, '')] : [];
    return [...shown.map((group) => row(label, group[0].subject, aboutRow(group, ledger))), ...rest];
  });
  return [ledgerHeading(ledger, colours), ...unique(examples), ...rows].join('\n');
}

function aboutRow(group: [Change, ...Change[]], { decisions }: LedgerSummary): string {
  const [{ detail, upstream }] = group;
  const where = decisions > 1 && `in ${listed(unique(group.map(({ decision }) => decision)))}`;
  return [where, detail, upstream && `${upstream.file}:${upstream.line}`].filter(Boolean).join('; ');
}

function diffSections(changes: readonly Change[], room: number, colour: boolean): string[] {
  const { bold } = picocolors.createColors(colour);
  const sections: string[] = [];
  for (const { subject, diff = '', deciding } of uniqueBy(
    changes.filter((each) => each.diff),
    (each) => `${each.subject} ${each.diff ?? ''}`,
  )) {
    const lines = deciding ?? diff.split('\n');
    // Each takes a blank line and a title besides.
    const most = Math.min(MOST_DIFF_LINES, room - 2);
    if (most < Math.min(lines.length, FEWEST_DIFF_LINES)) break;
    const shown =
      lines.length > most ? [...lines.slice(0, most - 1), `… and ${lines.length - most + 1} more lines`] : lines;
    sections.push(`${bold(printable(`Upstream, in ${subject}`))}\n${renderDiff(shown.join('\n'), colour)}`);
    room -= shown.length + 2;
  }
  return sections;
}
