import type { Finding } from '../core/finding.js';
import { unique } from '../core/values.js';
import { listed } from '../core/words.js';
import { reportOf, type Report } from '../gate/report.js';
import { concerns } from './assessment.js';
import { bumps, headline } from './markdown.js';
import { changeTable, findingList, hasMoved, upstreamDiffs } from './markdown-parts.js';
import { cut, oneLine, paragraphs, unlinked } from './markdown-text.js';
import { reviewHeadline, reviewMarkdown } from './review-markdown.js';

interface Notice {
  title: string;
  body: string;
}

const MAX_TITLE_BYTES = 200;

/** The pull request that brings the ledger up to date. `report` judges the default branch. */
export function driftNotice(report: Report): Notice {
  const moved = report.ledgers?.some(hasMoved);
  const changes = report.changes ?? [];
  const stale = report.findings.filter(({ code }) => code === 'stale-ledger');
  return {
    title: 'Refresh the pinledger ledger',
    body: paragraphs(
      moved
        ? 'The default branch installs a chart version that its ledger does not list.'
        : 'No version changed, but deriving and rendering the default branch again gives other facts than its ledger has.',
      moved ? bumps(report) : findingList(stale),
      changeTable(changes),
      '#### What to do',
      changes.length > 0
        ? '**Settle each change, then merge.** The pinledger check on this pull request gives the commands.'
        : '**Merge this once its check passes.** No input and no decision logic changed.',
      upstreamDiffs(changes),
      '<sub>This pull request closes itself when the ledger needs no change. Close it to ignore this one.</sub>',
    ),
  };
}

/** What the bump that `report` judges will ask for, beyond a sync. */
export function asksOf({ findings }: Report): Finding[] {
  return findings.filter(({ code, severity }) => severity === 'error' && code !== 'stale-ledger');
}

/** The issue that says what the next bump will ask for. `report` is the gate on that bump. */
export function lookAheadNotice(report: Report, review: Report = reportOf([])): Notice {
  const [asks, found] = [asksOf(report), concerns(review)];
  const touching = review.bumps?.filter(({ chart }) => found.some((each) => each.chart === chart)) ?? [];
  const newest = unique([
    ...(report.ledgers ?? []).map(({ chart, pinned }) => `${chart} ${listed(pinned)}`),
    ...touching.map(({ chart, to }) => `${chart} ${to}`),
  ]);
  const subject = listed(newest, 3) || 'the newest chart';
  const changes = report.changes ?? [];
  const gateVerdict = report.conclusion === 'error' ? 'pinledger cannot judge it yet' : headline(report);
  const verdict = (asks.length > 0 ? gateVerdict : reviewHeadline(review)).toLowerCase();
  const hasReview = review.findings.length > 0 || touching.length > 0;
  return {
    title: cut(unlinked(oneLine(`Before the bump to ${subject}: ${verdict}`)), MAX_TITLE_BYTES),
    body: paragraphs(
      asks.length > 0 && paragraphs(bumps(report), changeTable(changes) || findingList(asks)),
      hasReview && reviewMarkdown({ report: review, edits: [] }, { howToFix: '' }),
      '#### What to do',
      asks.length > 0
        ? '**Nothing is due yet.** The pull request that makes this bump will fail until the policy accounts for it, ' +
            'so you may want to prepare the policy now. `pinledger check --latest` shows that part in a terminal.'
        : '**Nothing is due yet.** The pull request that makes a bump will be told the same, with any renames as a patch.',
      asks.length > 0 && upstreamDiffs(changes),
    ),
  };
}
