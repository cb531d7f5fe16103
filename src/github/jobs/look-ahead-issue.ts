import { unique } from '../../core/values.js';
import type { Report } from '../../gate/report.js';
import { concerns } from '../../report/assessment.js';
import { asksOf, lookAheadNotice } from '../../report/markdown-scheduled.js';
import { unless } from '../api/errors.js';
import { digestOf, marked, markOn } from '../api/marks.js';
import type { Repo } from '../api/repo.js';

const FOOTER = '<sub>This issue is kept up to date, and closes itself when the newest chart asks for nothing.</sub>';

/** Keeps one issue open while the newest chart would ask for more than a sync, or its review finds something here. */
export async function keepLookAheadIssue(repo: Repo, login: string, report: Report, review: Report): Promise<void> {
  const { client, at } = repo;
  const issue = await findIssue(repo, login);
  const [asks, found] = [asksOf(report), concerns(review)];
  if (asks.length + found.length === 0) {
    // A review that could not run has not shown that all is settled.
    if (issue?.state !== 'open' || review.conclusion === 'error') return;
    const body = marked('look-ahead', 'settled', 'The newest chart asks for nothing that is not settled.');
    await client.rest.issues.update({ ...at, issue_number: issue.number, state: 'closed', body });
    return;
  }

  // Without versions, so that a release which asks nothing new does not reopen an issue that someone closed.
  const digest = digestOf([
    asks.map(({ code, ledger, symbol }) => [code, ledger, symbol]),
    report.changes?.map(({ ledger, decision, kind, subject }) => [ledger, decision, kind, subject]),
    ...unique(found.map(({ chart, code, symbol }) => `${chart} ${code} ${symbol}`)).sort(),
  ]);
  const { title, body: text } = lookAheadNotice(report, review);
  const body = marked('look-ahead', digest, `${text}\n\n${FOOTER}`);
  if (!issue) {
    await unless([410], client.rest.issues.create({ ...at, title, body }));
    return;
  }
  const isCurrent = issue.state === 'open' ? issue.body === body : markOn(issue, 'look-ahead', login) === digest;
  if (!isCurrent) await client.rest.issues.update({ ...at, issue_number: issue.number, state: 'open', title, body });
}

async function findIssue({ client, at }: Repo, login: string) {
  const query = { ...at, creator: login, state: 'all', per_page: 100 } as const;
  for await (const { data } of client.paginate.iterator(client.rest.issues.listForRepo, query)) {
    const issue = data.find((each) => markOn(each, 'look-ahead', login) !== undefined);
    if (issue) return issue;
  }
  return undefined;
}
