import { parsePatch } from 'diff';
import type { Finding } from '../../core/finding.js';
import { groupBy, unique } from '../../core/values.js';
import type { Outcome, Undecided } from '../../gate/report.js';
import type { Assessment } from '../../report/assessment.js';
import { needsEvidence } from '../../report/markdown-commands.js';
import { code, fenced, paragraphs, text } from '../../report/markdown-text.js';
import { readText, type Tree } from '../../tree/tree.js';
import type { Comparison } from '../api/clone.js';
import { unless } from '../api/errors.js';
import { digestOf, marked, markOn } from '../api/marks.js';
import type { Pull } from '../api/pull.js';
import type { Session } from '../api/session.js';

interface Suggestion {
  path: string;
  line: number;
  key: string;
  body: string;
}

/** More than this is better done by a command, or in an editor. */
const MAX_SUGGESTIONS = 20;
const MAX_LINE_CHARACTERS = 2000;
const MAX_REASONS = 5;

/** Offers each rename, and each status for a ledger's undecided lines, once for a line. */
export async function suggest(
  session: Session,
  pull: Pull,
  comparison: Comparison,
  { gate, review }: Assessment,
): Promise<void> {
  const { client, at, app } = session;
  const wanted = [...renames(review?.report.findings ?? []), ...(gate ? await statuses(comparison, gate) : [])];
  if (wanted.length === 0) return;

  const query = { ...at, pull_number: pull.number, per_page: 100 };
  const files = await client.paginate(client.rest.pulls.listFiles, query);
  const existing = await client.paginate(client.rest.pulls.listReviewComments, query);
  const login = await app.login();
  const standing = new Set(existing.map((comment) => comment.line && markOn(comment, 'suggestion', login)));
  // One comment outside the diff would make GitHub refuse the whole review.
  const comments = wanted
    .filter(({ path, line }) => isInPatch(files.find(({ filename }) => filename === path)?.patch, line))
    .slice(0, MAX_SUGGESTIONS)
    .filter(({ key }) => !standing.has(key))
    .map(({ path, line, key, body }) => ({ path, line, side: 'RIGHT', body: marked('suggestion', key, body) }));
  if (comments.length === 0) return;

  const posted = { commit_id: pull.head, event: 'COMMENT', body: 'These lines need a change.', comments } as const;
  // It is refused if the branch has moved meanwhile, and then the next check makes its own.
  await unless([403, 422], client.rest.pulls.createReview({ ...at, pull_number: pull.number, ...posted }));
}

function renames(findings: readonly Finding[]): Suggestion[] {
  const mendable = findings.filter(({ suggestion }) => suggestion !== undefined);
  return [...groupBy(mendable, ({ file, line }) => `${line} ${file}`).values()].flatMap((onLine) => {
    const [{ file, line, suggestion = '' }] = onLine;
    if (file === undefined || line === undefined || suggestion.length > MAX_LINE_CHARACTERS) return [];
    const reasons = unique(onLine.map(({ message }) => text(message))).slice(0, MAX_REASONS);
    const body = paragraphs(...reasons, fenced(suggestion, 'suggestion'));
    return { path: file, line, key: digestOf([file, line, suggestion]), body };
  });
}

async function statuses({ merged, changedOnBase }: Comparison, { report, edits }: Outcome): Promise<Suggestion[]> {
  // A ledger that is behind its base, or still to be synced, has other lines than the report counts.
  const differing = [...changedOnBase, ...edits.map(({ path }) => path)];
  const undecided = report.undecided?.filter(({ file }) => !differing.includes(file)) ?? [];
  return (await Promise.all(undecided.map((symbol) => suggestionsFor(symbol, merged)))).flat();
}

async function suggestionsFor({ id, kind, file, lines }: Undecided, head: Tree): Promise<Suggestion[]> {
  const ledger = (await readText(head, file))?.split(/\r?\n/) ?? [];
  return lines.flatMap((line, index) => {
    const [, indent, remark = ''] = /^( +)status: undecided( +#.*)?$/.exec(ledger[line - 1] ?? '') ?? [];
    if (indent === undefined) return [];
    const offer = (status: string, blank?: string): string =>
      fenced(`${indent}status: ${status}${remark}${blank ? `\n${indent}${blank}:` : ''}`, 'suggestion');
    const body = paragraphs(
      `Does the policy read ${code(id)}? If it does:`,
      offer('read', needsEvidence(kind) ? 'evidence' : undefined),
      'If it cannot or will not:',
      offer('unread', 'reason'),
      'If the input decides nothing:',
      offer('plumbing', 'reason'),
      'The check fails until a blank is filled in. A `/pinledger` command in a reply does both at once.',
    );
    return { path: file, line, key: digestOf([file, id, index]), body };
  });
}

function isInPatch(patch: string | undefined, line: number): boolean {
  const hunks = patch ? parsePatch(patch).flatMap((file) => file.hunks) : [];
  return hunks.some(({ newStart, newLines }) => line >= newStart && line < newStart + newLines);
}
