import { count, listed } from '../core/words.js';
import type { Audited, Bump, Outcome, Report } from '../gate/report.js';
import { patchable, unifiedDiff } from './diff.js';
import { BYTES, type LinkTo } from './markdown-parts.js';
import { asManyAsFit, code, fenced, folded, item, link, literal, paragraphs, text } from './markdown-text.js';
import { grouped, NO_BUMP, placeText, subjectsOf, summaryOf, tally, titleOf, type Group } from './review.js';

const MARKS = { error: '❌', warning: '⚠️', notice: 'ℹ️' } as const;
const MOST_PLACES = 3;
const MAX_BYTES = 35_000;
const OWN_WORDS_BYTES = 1000;
const SHARE = { charts: 4000, findings: 12_000, notices: 3000, others: 5000, patch: BYTES.patch / 2 } as const;

/** The verdict in one line of plain text. */
export function reviewHeadline(report: Report): string {
  const loud = tally(report.findings.filter(({ severity }) => severity !== 'notice'));
  if (report.conclusion === 'error') return 'Not every chart could be examined';
  if (subjectsOf(report).length === 0 && !loud) return NO_BUMP.slice(0, -1);
  return loud ? `${loud} for this repository` : 'Nothing found that touches this repository';
}

/** `howToFix` is a sentence of Markdown that stands above the renames. */
export function reviewMarkdown(
  { report, edits }: Outcome,
  { linkTo, howToFix, maxBytes = MAX_BYTES }: { linkTo?: LinkTo; howToFix: string; maxBytes?: number },
): string {
  const scale = Math.min(1, (maxBytes - OWN_WORDS_BYTES) / (MAX_BYTES - OWN_WORDS_BYTES));
  const subjects = subjectsOf(report);
  const groups = grouped(report.findings);
  const list = (lines: string[], bytes: number): string => asManyAsFit(lines, bytes * scale, (some) => some.join('\n'));
  const items = (isNotice: boolean): string[] =>
    groups.filter(([{ severity }]) => (severity === 'notice') === isNotice).map((group) => groupItem(group, linkTo));
  const charts = subjects.map((each) =>
    item('-', `**${literal(titleOf(each))}**: ${literal(summaryOf(each, report))}`),
  );
  const [notices, others] = [items(true), subjects.flatMap(otherItems)];
  const { fit, unfit } = patchable(edits);
  const patch = unifiedDiff(fit);
  return paragraphs(
    list(charts, SHARE.charts),
    items(false).length > 0 && paragraphs('#### What it means here', list(items(false), SHARE.findings)),
    edits.length > 0 && howToFix,
    unfit.length > 0 && `No patch fits a file that is not UTF-8: ${listed(unfit.map(code), MOST_PLACES)}.`,
    // Half a patch does not apply, and Markdown ends a line at a lone carriage return.
    fit.length > 0 &&
      !/\r(?!\n)/.test(patch) &&
      Buffer.byteLength(patch) <= SHARE.patch * scale &&
      folded(`Renames in ${count(fit.length, 'file')}`, fenced(patch, 'diff')),
    notices.length > 0 && folded(count(notices.length, 'remark'), list(notices, SHARE.notices)),
    others.length > 0 && folded('What else changed, and what was not read', list(others, SHARE.others)),
  );
}

function groupItem(group: Group, linkTo: LinkTo | undefined): string {
  const [{ severity, code: name, message, upstream, waived }] = group;
  const places = group.flatMap(({ file, line }) =>
    file === undefined ? [] : link(code(placeText({ file, line })), linkTo?.({ file, line })),
  );
  const about = [
    listed(places, MOST_PLACES),
    upstream && link(`upstream ${code(placeText(upstream))}`, upstream.url),
    name,
  ];
  const said = waived === undefined ? message : `${message} Waived: ${waived}`;
  return item('-', `${MARKS[severity]} ${text(said)}<br><sub>${about.filter(Boolean).join(' · ')}</sub>`);
}

function otherItems(subject: Bump | Audited): string[] {
  const others = 'others' in subject ? subject.others : [];
  return [
    ...others.map(({ kind, id, detail }) => item('-', `${kind} ${code(id)}${detail ? `: ${literal(detail)}` : ''}`)),
    ...subject.gaps.map(({ name, why }) => item('-', `not read ${code(name)}: ${literal(why)}`)),
  ];
}
