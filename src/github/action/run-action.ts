import { appendFile } from 'node:fs/promises';
import { CONFIG_FILE } from '../../config/path.js';
import { messageOf } from '../../core/cannot-run.js';
import { check } from '../../gate/use-cases/check.js';
import { lookAhead } from '../../gate/use-cases/look-ahead.js';
import { orCouldNotRun, reportOf, type Outcome, type Report } from '../../gate/report.js';
import { createHost } from '../../host/create-host.js';
import type { Environment, Host } from '../../host/host.js';
import { lookAheadNotice } from '../../report/markdown-scheduled.js';
import { paragraphs, text } from '../../report/markdown-text.js';
import { heading, type View } from '../../report/markdown.js';
import { CHECK_NAME, SCHEDULED_CHECK_NAME } from '../api/check-identity.js';
import { postVerdict, UNTOUCHED, verdictOf, type Verdict } from '../api/check-run.js';
import { cloneOf, type Clone, type Comparison } from '../api/clone.js';
import { statusOf } from '../api/errors.js';
import { isWatched, judge } from '../jobs/judge.js';
import { viewOf, withBranchLines } from '../jobs/on-branch.js';
import { gitLogin, hasWriteAccess, linksAt } from '../api/repo.js';
import { annotationCommand } from './workflow-commands.js';
import { readWorkflow, type Workflow } from './workflow.js';

/** The gate as a step of a workflow. `print` writes to the job's log, where the runner looks for commands. */
export async function runAction(environment: Environment, print: (line: string) => void): Promise<Report> {
  const workflow = await readWorkflow(environment);
  const { repo, token, head, isFork } = workflow;
  const env = { ...environment, GITHUB_TOKEN: undefined };
  const clone = cloneOf(repo, createHost({ env, credentials: () => gitLogin(token) }));
  // A fork's files must not reach the runner's disk, network or logins.
  const host = createHost({ env, confined: isFork });

  const { report, verdict } = await examine(workflow, clone, host);
  if (!(await tryToPost(workflow, verdict, print)))
    report.findings.map(annotationCommand).forEach((line) => print(line));
  print(`pinledger: ${verdict.output.title}`);

  const looksAhead = workflow.isScheduled && report.conclusion !== 'error';
  const summary = paragraphs(
    heading(report, verdict.output.title),
    verdict.output.summary,
    looksAhead && outlook((await lookAhead(await clone.treeAt(head), host)).report),
  );
  if (environment.GITHUB_STEP_SUMMARY) await appendFile(environment.GITHUB_STEP_SUMMARY, `${summary}\n`);
  return report;
}

async function examine(workflow: Workflow, clone: Clone, host: Host): Promise<{ report: Report; verdict: Verdict }> {
  const { repo, head, base } = workflow;
  let view: Omit<View, 'controls'> = { linkTo: linksAt(repo, head) };
  const outcome = await orCouldNotRun(async () => {
    if (base === undefined) return check(await clone.treeAt(head), host);
    const comparison = await clone.compare(base, head);
    const judged = await judgeMerge(workflow, comparison, host);
    view = viewOf(repo, comparison, judged);
    return withBranchLines(judged, comparison);
  });
  const { report } = outcome;
  const isUntouched = report.conclusion === 'pass' && report.findings.length === 0 && !report.ledgers;
  return { report, verdict: isUntouched ? UNTOUCHED : verdictOf(outcome, { ...view, controls: 'terminal' }) };
}

async function judgeMerge({ repo, author }: Workflow, comparison: Comparison, host: Host): Promise<Outcome> {
  // Someone added this step, so a missing configuration is a mistake and not a pass.
  const isSetUp = (await comparison.merged.list()).includes(CONFIG_FILE);
  if (isSetUp && !(await isWatched(comparison))) return { report: reportOf([]), edits: [] };
  // A merge group has no author, and a token that may not ask about one leaves the loosening an error.
  return judge(comparison, host, async () => author === undefined || hasWriteAccess(repo, author).catch(() => false));
}

/** The step's exit status carries the verdict too, so no failure to post is a reason to lose it. */
async function tryToPost(workflow: Workflow, verdict: Verdict, print: (line: string) => void): Promise<boolean> {
  try {
    await postVerdict(workflow.repo, workflow.head, verdict, workflow.isScheduled ? SCHEDULED_CHECK_NAME : CHECK_NAME);
    return true;
  } catch (error) {
    const why = statusOf(error) === 403 ? 'the token lacks `checks: write`' : JSON.stringify(messageOf(error));
    print(`pinledger: no check run was posted, because ${why}. See the annotations and the job summary.`);
    return false;
  }
}

function outlook(report: Report): string | false {
  if (report.conclusion === 'pass') return false;
  const { title, body } = lookAheadNotice(report);
  return paragraphs(`### ${text(title)}`, body);
}
