// What the text and the Markdown of a review or an audit have in common.
import type { Finding } from '../core/finding.js';
import { groupBy } from '../core/values.js';
import { count, listed } from '../core/words.js';
import type { Audited, Bump, Report } from '../gate/report.js';

export type Group = [Finding, ...Finding[]];

export function subjectsOf({ bumps = [], audited = [] }: Report): (Bump | Audited)[] {
  return [...bumps, ...audited];
}

/** "tollgate 1.0.0 → 2.0.0 (v1.4.0 → v1.5.0)", with the source's tags where they say more. */
export function titleOf(subject: Bump | Audited): string {
  const short = (version: string): string => version.replace(/(sha256:\w{8})\w+/, '$1');
  const range = (from: string, to: string): string => (from === to ? short(to) : `${short(from)} → ${short(to)}`);
  const [pinned, refs] =
    'version' in subject
      ? [short(subject.version), subject.ref]
      : [range(subject.from, subject.to), subject.refs && range(subject.refs.from, subject.refs.to)];
  const saysMore = refs !== undefined && refs.replaceAll('v', '') !== pinned.replaceAll('v', '');
  return `${subject.chart} ${pinned}${saysMore ? ` (${refs})` : ''}`;
}

/** All that there is to say of a chart beside its findings, in one line. */
export function summaryOf(subject: Bump | Audited, { findings }: Report): string {
  const own = findings.filter(({ chart }) => chart === subject.chart);
  const others = 'others' in subject ? subject.others.length : 0;
  const isExamined = 'others' in subject || subject.source !== undefined;
  const parts = [
    tally(own) || (isExamined && 'nothing found that touches this repository'),
    others > 0 && count(others, 'other change'),
    subject.gaps.length > 0 && `${count(subject.gaps.length, 'part')} of the source not read`,
    ...subject.limits,
  ];
  return `${parts.filter(Boolean).join('; ')}.`;
}

/** "1 error and 2 warnings", where one thing that is said of many lines counts once. */
export function tally(findings: readonly Finding[]): string {
  const groups = grouped(findings).map(([first]) => first);
  const amounts = {
    error: groups.filter(({ severity }) => severity === 'error'),
    warning: groups.filter(({ severity }) => severity === 'warning'),
    notice: groups.filter(({ severity, waived }) => severity === 'notice' && waived === undefined),
    'waived finding': groups.filter(({ waived }) => waived !== undefined),
  };
  return listed(Object.entries(amounts).flatMap(([word, { length }]) => (length > 0 ? count(length, word) : [])));
}

export function grouped(findings: readonly Finding[]): Group[] {
  return [
    ...groupBy(findings, ({ severity, message, waived }) => JSON.stringify([severity, message, waived])).values(),
  ];
}

export function placeText({ file, line }: Pick<Finding, 'file' | 'line'>): string {
  return [file, line].filter((part) => part !== undefined).join(':');
}

export const NO_BUMP = 'No chart pin moved.';
