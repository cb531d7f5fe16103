import { posix } from 'node:path';
import type { Finding, Place } from '../core/finding.js';
import { groupBy, unique, uniqueBy } from '../core/values.js';
import { count, listed } from '../core/words.js';
import type { Change, LedgerSummary, Report } from '../gate/report.js';
import type { FileEdit } from '../tree/tree.js';
import { emitYaml } from '../yaml/emit.js';
import { mergedChanges } from './causes.js';
import { coverageText } from './coverage.js';
import { patchable, unifiedDiff } from './diff.js';
import {
  asManyAsFit,
  code,
  cut,
  fenced,
  folded,
  item,
  link,
  literal,
  paragraphs,
  table,
  text,
  verbatim,
} from './markdown-text.js';

/** The address of a line of the user's repository, if it has one. */
export type LinkTo = (place: Place) => string | undefined;

/** Each part has its share, so that together they stay under GitHub's 65,535 bytes with room for a comment's state. */
export const BYTES = { changes: 5000, findings: 3200, commands: 4000, upstream: 8000, patch: 20_000 } as const;

const SHORT_LINES = 40;
const MAX_DETAIL_BYTES = 1500;
const MAX_OBJECT_BYTES = 1000;

const CHANGE_NAMES: Record<Change['kind'], string> = {
  removed: 'Input dropped',
  added: 'New input',
  changed: 'Input changed',
  value: 'New value',
  logic: 'Logic changed',
  moved: 'Moved',
};

export function hasMoved({ recorded, pinned }: LedgerSummary): boolean {
  return recorded.length > 0 && recorded.join() !== pinned.join();
}

/** "chart 1.0.0 → 1.1.0", in plain text. */
export function bumpOf(ledger: LedgerSummary): string {
  const pinned = listed(ledger.pinned);
  return `${ledger.chart} ${hasMoved(ledger) ? `${listed(ledger.recorded)} → ${pinned}` : pinned}`;
}

/** One row for a change, however many decisions it touches. It has few columns, so that it fits a comment's width. */
export function changeTable(changes: readonly Change[]): string {
  const severalLedgers = unique(changes.map(({ ledger }) => ledger)).length > 1;
  const order = Object.keys(CHANGE_NAMES);
  const sorted = mergedChanges(changes).toSorted((a, b) => order.indexOf(a.kind) - order.indexOf(b.kind));
  // One new input changes every function that hands it on, so a decision's functions share a row.
  const groups = groupBy(sorted, ({ kind, ledger, decision, subject, detail }) =>
    JSON.stringify([kind, detail, kind === 'logic' ? [ledger, decision] : subject]),
  );
  const rows = [...groups.values()].map((group) => {
    const decisions = group.map(({ ledger, decision }) => (severalLedgers ? `${ledger}: ${decision}` : decision));
    return [
      `**${group[0].replacedBy === undefined ? CHANGE_NAMES[group[0].kind].replace(' ', '&nbsp;') : 'Renamed'}**`,
      whatChanged(group),
      unique(decisions).map(text).join('<br>'),
    ];
  });
  const examples = uniqueBy(changes, ({ decision, example }) => `${decision} ${example?.summary ?? ''}`).flatMap(
    ({ ledger, decision, example }) =>
      example
        ? [
            [
              '**New&nbsp;answer**',
              literal(example.summary),
              text(severalLedgers ? `${ledger}: ${decision}` : decision),
            ],
          ]
        : [],
  );
  return asManyAsFit([...examples, ...rows], BYTES.changes, (some) => table(['Change', 'What', 'Decision'], some));
}

function whatChanged(group: readonly [Change, ...Change[]]): string {
  const [{ kind, subject, detail, upstream }] = group;
  const name = code(kind === 'logic' ? subject.replace(/^[^:]*:/, '') : subject);
  const others = unique(group.map((change) => change.subject)).length - 1;
  const about = [text(detail), upstreamLink(upstream)].filter(Boolean).join(' · ');
  return [others > 0 ? `${name} and ${count(others, 'more function')}` : name, about].filter(Boolean).join('<br>');
}

function upstreamLink(upstream: Change['upstream']): string {
  return upstream ? link(code(`${posix.basename(upstream.file)}:${upstream.line}`), upstream.url) : '';
}

/** A function whose diff does not fit is still named, since the table only counts it. */
export function upstreamDiffs(changes: readonly Change[]): string {
  const share = BYTES.upstream / 4;
  const functions = uniqueBy(changes, ({ subject, diff }) => `${subject} ${diff}`).flatMap(
    ({ subject, upstream, diff }) =>
      diff
        ? { label: [code(subject), upstreamLink(upstream)].filter(Boolean).join(' · '), diff: cut(diff, share) }
        : [],
  );
  const diffs = asManyAsFit(functions, BYTES.upstream - share, (some) =>
    paragraphs(...some.flatMap(({ label, diff }) => [label, verbatim(diff, 'diff')])),
  );
  const rest = functions.flatMap(({ label }) => (diffs.includes(`${label}\n`) ? [] : item('-', label)));
  const body = paragraphs(
    diffs,
    asManyAsFit(rest, share, (some) => some.join('\n')),
  );
  return body && folded('What changed in the controller’s code', body, isShort(body));
}

export function findingList(findings: readonly Finding[], linkTo: LinkTo = () => undefined): string {
  const items = findings.map(({ file, line, message, code: name, policies = [], object }) => {
    const [first = '', ...rest] = message.split('\n');
    const place = file && link(code(line === undefined ? file : `${file}:${line}`), linkTo({ file, line }));
    const named = listed(unique(policies.map((policy) => code(policy.name))));
    const about = `<sub>${[place, named, name].filter(Boolean).join(' · ')}</sub>`;
    const details = rest.length > 0 && verbatim(cut(rest.join('\n'), MAX_DETAIL_BYTES));
    return item(
      '-',
      paragraphs(
        `${text(first)}<br>${about}`,
        details,
        object && verbatim(cut(emitYaml(object), MAX_OBJECT_BYTES), 'yaml'),
      ),
    );
  });
  return asManyAsFit(items, BYTES.findings, (some) => some.join('\n'));
}

export function coverageList({ mirrors = [] }: Report): string {
  const lines = mirrors.map((each) => item('-', `Mirror ${code(each.mirror)}: ${coverageText(each)}`));
  return asManyAsFit(lines, BYTES.commands / 4, (some) => some.join('\n'));
}

/** Whole or not at all, since half a patch does not apply. */
export function patchOf(edits: readonly FileEdit[], what = 'The ledger change', command = 'sync'): string {
  if (edits.length === 0) return '';
  const patch = unifiedDiff(edits);
  const block = fenced(patch, 'diff');
  // Markdown ends a line at a lone carriage return, and git does not.
  if (Buffer.byteLength(block) > BYTES.patch || /\r(?!\n)/.test(patch) || patchable(edits).unfit.length > 0) {
    return `${what} does not fit here. \`pinledger ${command}\` writes it.`;
  }
  return folded(`${what}, as a patch for <code>git apply</code>`, block, isShort(patch));
}

function isShort(content: string): boolean {
  return content.split('\n').length <= SHORT_LINES;
}
