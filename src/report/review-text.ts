import picocolors from 'picocolors';
import { count, listed } from '../core/words.js';
import type { Audited, Bump, Outcome } from '../gate/report.js';
import { grouped, NO_BUMP, placeText, subjectsOf, summaryOf, titleOf, type Group } from './review.js';
import { printable } from './text.js';

type Colours = ReturnType<typeof picocolors.createColors>;

interface View {
  /** The command that was run, for the hint on how to apply the renames. */
  command: string;
  all: boolean;
  colour: boolean;
}

const SCREEN = 44;
const MOST_CHARTS = 12;
const GROUP_LINES = 4;

/** One screen, unless `all` is asked for: the gravest findings first, and a line for each chart at the end. */
export function reviewText({ report, edits }: Outcome, { command, all, colour }: View): string {
  const colours = picocolors.createColors(colour);
  const subjects = subjectsOf(report);
  const hasFindings = ({ chart }: Bump | Audited): number =>
    Number(report.findings.some((each) => each.chart === chart));
  const shown = all ? subjects : subjects.toSorted((a, b) => hasFindings(b) - hasFindings(a)).slice(0, MOST_CHARTS);
  const groups = grouped(report.findings).filter(([{ severity }]) => all || severity !== 'notice');
  const room = all ? groups.length : Math.floor((SCREEN - shown.length) / GROUP_LINES);
  const hidden = [
    groups.length > room && count(groups.length - room, 'more finding'),
    subjects.length > shown.length && count(subjects.length - shown.length, 'more chart'),
  ].filter((each) => each !== false);
  const closing = [
    ...shown.flatMap((subject) => [
      `${colours.bold(printable(titleOf(subject)))}: ${printable(summaryOf(subject, report))}`,
      ...(all ? details(subject).map(printable) : []),
    ]),
    ...(subjects.length === 0 && report.conclusion !== 'error' ? [NO_BUMP] : []),
    ...(hidden.length > 0 ? [`--all shows ${listed(hidden)}.`] : []),
    ...(edits.length > 0
      ? [`To make the renames in ${count(edits.length, 'file')}: ${printable(command)} --format patch | git apply`]
      : []),
  ];
  return [...groups.slice(0, room).map((group) => groupText(group, all, colours)), closing.join('\n')]
    .filter(Boolean)
    .join('\n\n');
}

function groupText(group: Group, all: boolean, { red, yellow, blue, bold, dim }: Colours): string {
  const [{ severity, code, message, upstream, waived, symbol }] = group;
  const places = listed(group.map(placeText).filter(Boolean), all ? Infinity : 2);
  const said = all ? message.split('\n') : [message.replaceAll('\n', ' ')];
  const notes = [
    waived !== undefined && `Waived: ${waived}`,
    all && symbol,
    upstream && (upstream.url ?? placeText(upstream)),
  ];
  return [
    `${{ error: red, warning: yellow, notice: blue }[severity](severity)} ${bold(code)}  ${dim(printable(places))}`,
    ...said.map((line) => `  ${printable(line)}`),
    ...notes.flatMap((note) => (note ? `  ${dim(printable(note))}` : [])),
  ].join('\n');
}

function details(subject: Bump | Audited): string[] {
  const others = 'others' in subject ? subject.others : [];
  return [
    ...others.map(({ kind, id, detail }) => `  ${kind.padEnd(9)}${id}${detail ? `  ${detail}` : ''}`),
    ...subject.gaps.map(({ name, why }) => `  not read ${name}: ${why}`),
  ];
}
