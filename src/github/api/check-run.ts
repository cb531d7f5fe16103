import type { RestEndpointMethodTypes } from '@octokit/rest';
import { codes } from '../../core/codes.js';
import type { Finding, Severity } from '../../core/finding.js';
import { groupBy } from '../../core/values.js';
import type { Outcome } from '../../gate/report.js';
import { combined, renderAssessment, titleOf, type Assessment } from '../../report/assessment.js';
import type { View } from '../../report/markdown.js';
import { wordedFor } from '../../report/markdown-commands.js';
import { cut, oneLine, paragraphs, text } from '../../report/markdown-text.js';
import { printable } from '../../report/text.js';
import {
  CHECK_NAME,
  externalId,
  identityOf,
  SYNC_BUTTON,
  type CheckIdentity,
  type Standing,
} from './check-identity.js';
import type { Repo } from './repo.js';
import type { Session } from './session.js';

type Checks = RestEndpointMethodTypes['checks'];
type CheckRun = Checks['get']['response']['data'];

interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: 'failure' | 'warning' | 'notice';
  title: string;
  message: string;
}

/** All that a completed check run says. */
export interface Verdict {
  conclusion: 'success' | 'failure' | 'neutral' | 'cancelled';
  output: { title: string; summary: string; annotations?: Annotation[] };
  actions?: { label: string; description: string; identifier: string }[];
}

/** One request's worth. Further requests would append, and so would their retries. */
const MAX_ANNOTATIONS = 50;
const MAX_MESSAGE_BYTES = 8000;
const LEVELS = { error: 'failure', warning: 'warning', notice: 'notice' } as const;
const SHARED_FAILURE = 'This commit fails in another pull request';
const SEVERITIES: Severity[] = ['error', 'warning', 'notice'];

const UNTOUCHED: Verdict = {
  conclusion: 'success',
  output: {
    title: 'Nothing watched has changed',
    summary:
      'This change has no bump to review, and touches no watched pin, chart values, ledger, policy or policy test.',
  },
};

export const UNCONFIGURED: Verdict = {
  conclusion: 'neutral',
  output: {
    title: 'Nothing to review',
    summary: 'No chart pin is seen to move, and there is no `.github/pinledger.yml` that asks for more.',
  },
};

/** Whether neither the gate nor the review had anything to do. */
export function isIdle(verdict: Verdict): boolean {
  return verdict === UNTOUCHED || verdict === UNCONFIGURED;
}

export const SUPERSEDED: Verdict = {
  conclusion: 'cancelled',
  output: { title: 'Superseded', summary: 'The pull request moved on before this commit was judged.' },
};

/** Where only advice was still to come, and could not be given. */
export function unreviewed(standing: Standing, cause: string): Verdict {
  const summary = paragraphs(
    text(cause),
    'The review is advice, and does not fail the check. To try again, re-run it.',
  );
  return { conclusion: standing, output: { title: 'The review could not run', summary } };
}

export function failsElsewhere(pull: number): Verdict {
  const remedy = 'Settle or close that one and comment `/pinledger check` here, or push another commit.';
  const summary = `The same commit fails in #${pull}, and GitHub shows one result for both. ${remedy}`;
  return { conclusion: 'failure', output: { title: SHARED_FAILURE, summary } };
}

export function verdictOf(gate: Outcome, view: View): Verdict {
  return verdictOn({ gate }, view);
}

/** `standing` is what a pass concludes. */
export function verdictOn(assessment: Assessment, view: View, standing: Standing = 'success'): Verdict {
  const { gate, review } = assessment;
  if (!gate && !review) return standing === 'success' ? UNTOUCHED : UNCONFIGURED;
  const report = combined(assessment);
  const canSync = view.controls === 'commit' && !view.isBehind && gate !== undefined && gate.edits.length > 0;
  return {
    // Anything but a pass must fail, since `neutral` would satisfy a required check.
    conclusion: report.conclusion === 'pass' ? standing : 'failure',
    output: {
      title: titleOf(assessment),
      summary: renderAssessment(assessment, view),
      annotations: annotationsOf(wordedFor(view.controls, report.findings)),
    },
    actions: canSync
      ? [{ label: 'Sync ledger', description: 'Commit the ledger change to this branch', identifier: SYNC_BUTTON }]
      : [],
  };
}

function annotationsOf(findings: readonly Finding[]): Annotation[] {
  return findings
    .toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .flatMap(({ file, line = 1, severity, code, message }) => {
      if (!file) return [];
      const words = { title: oneLine(`${codes[code]} (${code})`), message: cut(printable(message), MAX_MESSAGE_BYTES) };
      return { path: file, start_line: line, end_line: line, annotation_level: LEVELS[severity], ...words };
    })
    .slice(0, MAX_ANNOTATIONS);
}

/** The App's runs on a commit, newest first. */
export async function runsOn({ client, at, app }: Session, commit: string, name = CHECK_NAME): Promise<CheckRun[]> {
  const query = { ...at, ref: commit, check_name: name, app_id: app.id, filter: 'all', per_page: 100 } as const;
  const { data } = await client.rest.checks.listForRef(query);
  return data.check_runs.toSorted((a, b) => b.id - a.id);
}

export async function postVerdict({ client, at }: Repo, commit: string, verdict: Verdict, name: string): Promise<void> {
  await client.rest.checks.create({ ...at, name, head_sha: commit, status: 'completed', ...verdict });
}

/** The one check run of a job, whichever attempt at the job opened it. */
export interface JobCheck {
  /** An earlier attempt, or another delivery of the same event, has completed it. */
  isDone: boolean;
  isOpen: boolean;
  /** The other pull requests whose own verdict on this commit is a failure. */
  failedFor: number[];
  /** What an earlier attempt had concluded before it turned to advice. */
  standing: Standing | undefined;
  /** Shows that work is under way, and with `standing`, that none of it can fail the check. */
  open: (standing?: Standing) => Promise<void>;
  /** One request, so that it lands whole or not at all. */
  complete(verdict: Verdict): Promise<void>;
}

export async function findJobCheck(session: Session, commit: string, identity: CheckIdentity): Promise<JobCheck> {
  const { client, at } = session;
  const runsByPull = groupBy(await runsOn(session, commit), (run) => identityOf(run)?.pull);
  const runs: CheckRun[] = runsByPull.get(identity.pull) ?? [];
  const [latest] = runs;
  const unfinished = runs.find(({ status }) => status !== 'completed');
  const earlier = unfinished && identityOf(unfinished);
  let [openId, recorded] = [unfinished?.id, earlier?.standing];
  const isAnswered =
    identity.rerun === undefined
      ? latest !== undefined && latest.conclusion !== 'cancelled' && identityOf(latest)?.base === identity.base
      : runs.some((run) => identityOf(run)?.rerun === identity.rerun);
  const naming = { ...at, name: CHECK_NAME, external_id: externalId(identity) };

  return {
    isDone: isAnswered && openId === undefined,
    isOpen: openId !== undefined,
    failedFor: [...runsByPull].flatMap(([pull, [{ conclusion, output }]]) =>
      pull && pull !== identity.pull && conclusion === 'failure' && output.title !== SHARED_FAILURE ? pull : [],
    ),
    standing: earlier?.base === identity.base ? earlier.standing : undefined,
    async open(standing) {
      const opening = { ...naming, external_id: externalId({ ...identity, standing }), status: 'in_progress' } as const;
      if (openId === undefined) openId = (await client.rest.checks.create({ ...opening, head_sha: commit })).data.id;
      else if (standing !== recorded) await client.rest.checks.update({ ...opening, check_run_id: openId });
      recorded = standing;
    },
    async complete(verdict) {
      const result = { ...naming, status: 'completed', ...verdict } as const;
      if (openId === undefined) await client.rest.checks.create({ ...result, head_sha: commit });
      else await client.rest.checks.update({ ...result, check_run_id: openId });
    },
  };
}
