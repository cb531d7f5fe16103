import { unique } from '../core/values.js';
import { listed } from '../core/words.js';
import type { Report } from '../gate/report.js';
import { bumps, headline } from './markdown.js';
import { changeTable, findingList, hasMoved, upstreamDiffs } from './markdown-parts.js';
import { cut, oneLine, paragraphs, unlinked } from './markdown-text.js';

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

/** The issue that says what the next bump will ask for. `report` judges that bump. */
export function lookAheadNotice(report: Report): Notice {
  const newest = unique(report.ledgers?.map(({ chart, pinned }) => `${chart} ${listed(pinned)}`) ?? []);
  const subject = listed(newest, 3) || 'the newest chart';
  const changes = report.changes ?? [];
  const problems = report.findings.filter(({ code, severity }) => severity === 'error' && code !== 'stale-ledger');
  const verdict = report.conclusion === 'error' ? 'pinledger cannot judge it yet' : headline(report).toLowerCase();
  return {
    title: cut(unlinked(oneLine(`Before the bump to ${subject}: ${verdict}`)), MAX_TITLE_BYTES),
    body: paragraphs(
      bumps(report),
      changeTable(changes) || findingList(problems),
      '#### What to do',
      '**Nothing is due yet.** The pull request that makes this bump will fail until the above is settled, ' +
        'so you may want to prepare the policy now. `pinledger check --latest` shows the same in a terminal.',
      upstreamDiffs(changes),
    ),
  };
}
