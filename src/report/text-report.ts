import picocolors from 'picocolors';
import { sameSet } from '../core/order.js';
import { groupBy, unique } from '../core/values.js';
import { count, listed } from '../core/words.js';
import { leadsReport, type Change, type LedgerSummary, type Report } from '../gate/report.js';
import { coverageText } from './coverage.js';
import { printable, renderFindings } from './text.js';

export type Colours = ReturnType<typeof picocolors.createColors>;

/** A report, and the change to the ledger that it suggests. */
export interface PrintedReport extends Report {
  patch?: string;
}

export const LABELS: Record<Change['kind'], string> = {
  added: 'new input',
  removed: 'dropped',
  changed: 'changed',
  value: 'new value',
  logic: 'logic',
  moved: 'moved',
};

/** Ends with the findings and the verdict, because the end is what stays on the screen. */
export function renderReport(report: PrintedReport, colour: boolean): string {
  const colours = picocolors.createColors(colour);
  const { ledgers = [], changes = [], findings, patch } = report;
  const titled = (title: string, diff: string | undefined): string | undefined =>
    diff && `${colours.bold(printable(title))}\n${renderDiff(diff, colour)}`;
  // Where much stands between the top and the findings, these are said at both ends.
  const leading = changes.length > 0 || patch ? findings.filter(leadsReport) : [];
  const sections = [
    renderFindings(leading, colour),
    ...ledgers.map((ledger) =>
      ledgerSection(
        ledger,
        changes.filter((change) => change.ledger === ledger.name),
        colours,
      ),
    ),
    ...unique(changes.map(({ subject, diff }) => titled(`Upstream, in ${subject}`, diff))),
    titled('What `pinledger sync` would write', patch),
    renderFindings(findings, colour),
    ...closing(report, colours),
  ];
  return sections.filter(Boolean).join('\n\n');
}

export function closing(report: Report, colours: Colours): string[] {
  const { notes = [], mirrors = [] } = report;
  return [
    mirrors.map((each) => `${colours.bold(`mirror ${each.mirror}`)}: ${coverageText(each)}`).join('\n'),
    printable(notes.join('\n')),
    verdict(report, colours),
  ];
}

export function renderDiff(diff: string, colour: boolean): string {
  const { green, red, dim } = picocolors.createColors(colour);
  const paint = (line: string): string => {
    if (/^(\+\+\+|---|@@)/.test(line)) return dim(line);
    return line.startsWith('+') ? green(line) : line.startsWith('-') ? red(line) : line;
  };
  return printable(diff.replaceAll('\r', '').trimEnd()).split('\n').map(paint).join('\n');
}

export function ledgerHeading({ name, chart, recorded, pinned }: LedgerSummary, { bold }: Colours): string {
  const moved = recorded.length > 0 && !sameSet(recorded, pinned);
  const versions = moved ? `${recorded.join(', ')} → ${pinned.join(', ')}` : pinned.join(', ');
  return `${bold(name)}: ${printable(`${chart} ${versions}`)}`;
}

function ledgerSection(ledger: LedgerSummary, changes: Change[], colours: Colours): string {
  const { dim } = colours;
  const rows = [...groupBy(changes, ({ kind, subject, detail }) => `${kind} ${subject} ${detail}`).values()].map(
    (group) => {
      const [{ kind, subject, detail, upstream }] = group;
      const decisions = `in ${listed(group.map(({ decision }) => decision))}`;
      const about = [decisions, detail, upstream && `${upstream.file}:${upstream.line}`].filter(Boolean).join('; ');
      return `  ${LABELS[kind].padEnd(11)}${printable(subject)}\n  ${''.padEnd(11)}${dim(printable(about))}`;
    },
  );
  const examples = changes.flatMap(({ decision, example }) =>
    example
      ? `  ${'new answer'.padEnd(11)}${printable(example.summary)}\n  ${''.padEnd(11)}${dim(`in ${decision}`)}`
      : [],
  );
  return [ledgerHeading(ledger, colours), ...unique(examples), ...rows].join('\n');
}

function verdict(
  { conclusion, findings, ledgers, objects, undecided = [] }: Report,
  { red, green, bold }: Colours,
): string {
  const amount = (severity: string): number => findings.filter((finding) => finding.severity === severity).length;
  const warnings = amount('warning') > 0 ? [count(amount('warning'), 'warning')] : [];
  if (conclusion === 'error') return red(bold('Could not run.'));
  if (conclusion === 'fail') return `${red(bold('Fails'))}: ${listed([count(amount('error'), 'error'), ...warnings])}.`;
  if (!ledgers && objects)
    return `${green(bold('Agrees'))}: ${[`${count(objects, 'object')} run`, ...warnings].join(', ')}.`;
  if (!ledgers?.length)
    return undecided.length > 0 ? `Still undecided: ${printable(listed(undecided.map(({ id }) => id)))}.` : '';

  const total = (key: 'decisions' | 'symbols' | 'tests'): number =>
    ledgers.reduce((sum, ledger) => sum + (ledger[key] ?? 0), 0);
  const examined = [
    `${count(total('symbols'), 'input')} of ${count(total('decisions'), 'decision')} accounted for`,
    ...(total('tests') > 0 ? [`${count(total('tests'), 'test row')} evaluated`] : []),
  ];
  return `${green(bold('Holds'))}: ${[...examined, ...warnings].join(', ')}.`;
}
