import type { Context, Probot } from 'probot';
import { CONFIG_FILE } from '../config/path.js';
import { sha256 } from '../host/cache.js';
import { LEDGER_DIRECTORY } from '../ledger/path.js';
import { identityOf, SYNC_BUTTON } from './api/check-identity.js';
import type { Job, Repository } from './jobs/job.js';

/** Stores the jobs of one delivery. The delivery is acknowledged when this resolves, and fails if it rejects. */
type Enqueue = (jobs: Job[]) => Promise<void>;

type EventName = Exclude<Parameters<Probot['on']>[0], unknown[]>;
type Particulars<J> = J extends Job ? Omit<J, 'version' | 'installation' | 'delivery'> : never;
type Draft = Particulars<Job>;

/** A push lists no more commits than this, so one that reaches it may have changed anything. */
const MAX_LISTED_COMMITS = 2048;

/** The Probot app. It turns verified webhooks into jobs, and never calls GitHub. */
export function pinledgerApp(enqueue: Enqueue): (probot: Probot) => void {
  return (probot) => {
    function on<Name extends EventName>(names: Name[], draft: (event: Context<Name>) => Draft[]): void {
      probot.on(names, async (event) => {
        const installation = (event.payload as { installation?: { id: number } }).installation?.id;
        if (installation === undefined) return;
        const jobs = draft(event).map((job): Job => ({ version: 1, installation, delivery: event.id, ...job }));
        if (jobs.length > 0) await enqueue(jobs);
      });
    }

    on(['pull_request.opened', 'pull_request.reopened', 'pull_request.synchronize'], checkPull);
    on(['pull_request.edited'], (event) => (event.payload.changes.base ? checkPull(event) : []));
    on(['merge_group.checks_requested'], checkMergeGroup);
    on(['check_run.rerequested'], rerun);
    on(['check_suite.rerequested'], rerunSuite);
    on(['check_run.requested_action'], button);
    on(['issue_comment.created', 'pull_request_review_comment.created'], comment);
    on(['push'], push);
    on(['installation.created', 'installation.unsuspend'], ({ payload }) => reschedule(payload.repositories ?? []));
    on(['installation_repositories.added'], ({ payload }) => reschedule(payload.repositories_added));
    on(['repository.renamed', 'repository.transferred', 'repository.unarchived'], ({ payload }) =>
      reschedule([payload.repository]),
    );
    on(['installation.deleted'], () => [{ kind: 'forget' }]);
    on(['installation_repositories.removed'], ({ payload }) => forget(payload.repositories_removed));
    on(['repository.deleted'], ({ payload }) => forget([payload.repository]));
  };
}

interface Named {
  id?: number;
  full_name?: string;
}

function repositoryOf({ id = 0, full_name = '' }: Named): Repository {
  const [owner = '', name = ''] = full_name.split('/');
  return { id, owner, name };
}

function checkPull({ payload }: Pick<Context<'pull_request'>, 'payload'>): Draft[] {
  const { number: pull, head, updated_at: updatedAt } = payload.pull_request;
  return [{ kind: 'check-pull', repository: repositoryOf(payload.repository), pull, head: head.sha, updatedAt }];
}

function checkMergeGroup({ payload }: Context<'merge_group.checks_requested'>): Draft[] {
  const { head_sha: head, base_sha: base } = payload.merge_group;
  return payload.repository
    ? [{ kind: 'check-merge-group', repository: repositoryOf(payload.repository), head, base }]
    : [];
}

function rerun({ payload, id }: Context<'check_run.rerequested'>): Draft[] {
  const identity = identityOf(payload.check_run);
  if (!identity) return [];
  const job = { repository: repositoryOf(payload.repository), head: payload.check_run.head_sha, rerun: id };
  const { pull, base } = identity;
  return [pull === undefined ? { kind: 'check-merge-group', ...job, base } : { kind: 'check-pull', ...job, pull }];
}

function rerunSuite({ payload, id }: Context<'check_suite.rerequested'>): Draft[] {
  const repository = repositoryOf(payload.repository);
  return [{ kind: 'rerun-suite', repository, head: payload.check_suite.head_sha, rerun: id }];
}

function button({ payload }: Context<'check_run.requested_action'>): Draft[] {
  const pull = identityOf(payload.check_run)?.pull;
  if (pull === undefined || payload.requested_action?.identifier !== SYNC_BUTTON) return [];
  const repository = repositoryOf(payload.repository);
  return [{ kind: 'button', repository, pull, head: payload.check_run.head_sha, sender: payload.sender.login }];
}

function comment({ payload }: Context<'issue_comment.created' | 'pull_request_review_comment.created'>): Draft[] {
  if (payload.sender.type === 'Bot' || !/\/pinledger/i.test(payload.comment.body)) return [];
  const { id, body } = payload.comment;
  const job = {
    kind: 'comment',
    repository: repositoryOf(payload.repository),
    comment: id,
    digest: sha256(body),
  } as const;
  if ('pull_request' in payload) return [{ ...job, pull: payload.pull_request.number, place: 'review' }];
  return payload.issue.pull_request ? [{ ...job, pull: payload.issue.number, place: 'conversation' }] : [];
}

function push({ payload }: Context<'push'>): Draft[] {
  const { ref, before, deleted, forced, commits, repository } = payload;
  if (deleted || ref !== `refs/heads/${repository.default_branch}`) return [];
  const paths = commits.flatMap(({ added = [], modified = [], removed = [] }) => [...added, ...modified, ...removed]);
  const incomplete = forced || commits.length === 0 || commits.length >= MAX_LISTED_COMMITS;
  const mayChangeSchedule = incomplete || paths.includes(CONFIG_FILE);
  const mayChangeGate = mayChangeSchedule || paths.some((path) => path.startsWith(`${LEDGER_DIRECTORY}/`));
  return [
    ...(mayChangeGate ? [{ kind: 'recheck-pulls', repository: repositoryOf(repository) } as const] : []),
    ...reschedule(mayChangeSchedule ? [repository] : []),
    { kind: 'push', repository: repositoryOf(repository), before },
  ];
}

function reschedule(repositories: readonly Named[]): Draft[] {
  return repositories.map((repository) => ({ kind: 'reschedule', repository: repositoryOf(repository) }));
}

function forget(repositories: readonly Named[]): Draft[] {
  return repositories.map((repository) => ({ kind: 'forget', repository: repositoryOf(repository) }));
}
