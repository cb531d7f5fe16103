import { appendFile } from 'node:fs/promises';
import { CONFIG_FILE } from '../../config/path.js';
import { CannotRun, messageOf } from '../../core/cannot-run.js';
import { couldNotRun, type Report } from '../../gate/report.js';
import { createHost } from '../../host/create-host.js';
import type { Environment, Host } from '../../host/host.js';
import { combined, headingOf } from '../../report/assessment.js';
import { lookAheadNotice } from '../../report/markdown-scheduled.js';
import { paragraphs, text } from '../../report/markdown-text.js';
import type { View } from '../../report/markdown.js';
import type { Tree } from '../../tree/tree.js';
import { CHECK_NAME, SCHEDULED_CHECK_NAME } from '../api/check-identity.js';
import { postVerdict, verdictOn, type Verdict } from '../api/check-run.js';
import { cloneOf, type Clone } from '../api/clone.js';
import { statusOf } from '../api/errors.js';
import { assess, type Assessed } from '../jobs/assess.js';
import { checkLedgers, lookAheadOfLedgers } from '../jobs/judge.js';
import { viewOf, withBranchLines } from '../jobs/on-branch.js';
import { reviewNewest } from '../jobs/review.js';
import { gitLogin, linksAt } from '../api/repo.js';
import { consentOfQueue, consentOn, type AskConsent } from '../jobs/consent.js';
import { hostForFork, trustingHost } from './hosts.js';
import { annotationCommand } from './workflow-commands.js';
import { readWorkflow, type Workflow } from './workflow.js';

const MISNAMED = CONFIG_FILE.replace(/yml$/, 'yaml');

/** The gate and the review as a step of a workflow. `print` writes to the job's log, where the runner looks for commands. */
export async function runAction(environment: Environment, print: (line: string) => void): Promise<Report> {
  const workflow = await readWorkflow(environment);
  const { repo, token, head } = workflow;
  const env = { ...environment, GITHUB_TOKEN: undefined };
  const clone = cloneOf(repo, createHost({ env, credentials: () => gitLogin(token) }));

  const { assessed, view } = await examine(workflow, clone, env).catch(unexamined);
  const report = combined(assessed);
  const verdict = verdictOn(assessed, { ...view, controls: 'terminal' }, assessed.standing);
  if (!(await tryToPost(workflow, verdict, print)))
    report.findings.map(annotationCommand).forEach((line) => print(line));
  print(`pinledger: ${verdict.output.title}`);

  const looksAhead = workflow.isScheduled && report.conclusion !== 'error';
  const summary = paragraphs(
    headingOf(assessed, verdict.output.title),
    verdict.output.summary,
    looksAhead && (await outlook(await clone.treeAt(head), trustingHost(workflow, env))),
  );
  if (environment.GITHUB_STEP_SUMMARY) await appendFile(environment.GITHUB_STEP_SUMMARY, `${summary}\n`);
  return report;
}

interface Examined {
  assessed: Assessed;
  view?: Omit<View, 'controls'>;
}

async function examine(workflow: Workflow, clone: Clone, env: Environment): Promise<Examined> {
  const { repo, head, base, pull, isFork } = workflow;
  if (base === undefined) {
    const assessed = await assessAlone(await clone.treeAt(head), trustingHost(workflow, env));
    return { assessed, view: { linkTo: linksAt(repo, head) } };
  }
  const comparison = await clone.compare(base, head);
  const host = isFork ? await hostForFork(workflow, env, comparison.base) : trustingHost(workflow, env);
  // A token that may not ask who consents leaves the loosening an error.
  const consent: AskConsent = pull ? (code) => consentOn(repo, pull, code).catch(() => undefined) : consentOfQueue;
  const assessed = await assess(comparison, { host, consent, open: () => Promise.resolve() });
  if (assessed.standing === 'neutral') assessed.gate = (await assessAlone(comparison.merged, host)).gate;
  const gate = assessed.gate && (await withBranchLines(assessed.gate, comparison));
  return { assessed: { ...assessed, gate }, view: viewOf(repo, comparison, gate) };
}

/** Someone added this step, so a configuration under the wrong name is a mistake and not a pass. */
async function assessAlone(tree: Tree, host: Host): Promise<Assessed> {
  const isSetUp = (await tree.list()).some((path) => path === CONFIG_FILE || path === MISNAMED);
  return isSetUp ? { gate: await checkLedgers(tree, host), standing: 'success' } : { standing: 'neutral' };
}

function unexamined(error: unknown): Examined {
  if (!(error instanceof CannotRun)) throw error;
  return { assessed: { gate: { report: couldNotRun(error), edits: [] }, standing: 'success' } };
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

async function outlook(tree: Tree, host: Host): Promise<string | false> {
  const [{ report }, { report: review }] = [await lookAheadOfLedgers(tree, host), await reviewNewest(tree, host)];
  if (report.conclusion === 'pass' && review.findings.every(({ severity }) => severity === 'notice')) return false;
  const { title, body } = lookAheadNotice(report, review);
  return paragraphs(`### ${text(title)}`, body);
}
