import type { RestEndpointMethodTypes } from '@octokit/rest';
import { codes } from '../../core/codes.js';
import type { Finding, Severity } from '../../core/finding.js';
import { groupBy } from '../../core/values.js';
import type { Outcome } from '../../gate/report.js';
import { headline, renderOutcome, type View } from '../../report/markdown.js';
import { wordedFor } from '../../report/markdown-commands.js';
import { cut, oneLine } from '../../report/markdown-text.js';
import { printable } from '../../report/text.js';
import { CHECK_NAME, externalId, identityOf, SYNC_BUTTON, type CheckIdentity } from './check-identity.js';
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

export const UNTOUCHED: Verdict = {
  conclusion: 'success',
  output: {
    title: 'Nothing watched has changed',
    summary: 'This change touches no watched pin, chart values, ledger, policy or policy test.',
  },
};

export const UNCONFIGURED: Verdict = {
  conclusion: 'neutral',
  output: {
    title: 'Not set up',
    summary: 'This repository has no `.github/pinledger.yml`. `pinledger init` writes one.',
  },
};

export const SUPERSEDED: Verdict = {
  conclusion: 'cancelled',
  output: { title: 'Superseded', summary: 'The pull request moved on before this commit was judged.' },
};

export function failsElsewhere(pull: number): Verdict {
  const remedy = 'Settle or close that one and comment `/pinledger check` here, or push another commit.';
  const summary = `The same commit fails in #${pull}, and GitHub shows one result for both. ${remedy}`;
  return { conclusion: 'failure', output: { title: SHARED_FAILURE, summary } };
}

export function verdictOf(outcome: Outcome, view: View): Verdict {
  const { report, edits } = outcome;
  const canSync = view.controls === 'commit' && !view.isBehind && edits.length > 0;
  return {
    // Anything but a pass must fail, since `neutral` would satisfy a required check.
    conclusion: report.conclusion === 'pass' ? 'success' : 'failure',
    output: {
      title: headline(report),
      summary: renderOutcome(outcome, view),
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
  /** Shows that work is under way. */
  open(): Promise<void>;
  /** One request, so that it lands whole or not at all. */
  complete(verdict: Verdict): Promise<void>;
}

export async function findJobCheck(session: Session, commit: string, identity: CheckIdentity): Promise<JobCheck> {
  const { client, at } = session;
  const runsByPull = groupBy(await runsOn(session, commit), (run) => identityOf(run)?.pull);
  const runs: CheckRun[] = runsByPull.get(identity.pull) ?? [];
  const [latest] = runs;
  let openId = runs.find(({ status }) => status !== 'completed')?.id;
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
    async open() {
      openId ??= (await client.rest.checks.create({ ...naming, head_sha: commit, status: 'in_progress' })).data.id;
    },
    async complete(verdict) {
      const result = { ...naming, status: 'completed', ...verdict } as const;
      if (openId === undefined) await client.rest.checks.create({ ...result, head_sha: commit });
      else await client.rest.checks.update({ ...result, check_run_id: openId });
    },
  };
}
