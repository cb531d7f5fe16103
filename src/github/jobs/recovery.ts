import { CONFIG_FILE } from '../../config/path.js';
import { groupBy } from '../../core/values.js';
import { CHECK_NAME } from '../api/check-identity.js';
import type { GitHubApp } from '../api/connect.js';
import { statusOf, unless } from '../api/errors.js';
import type { Job, Repository } from './job.js';

/** What GitHub answers for an installation that is suspended or removed, or a repository that is out of it. */
const GONE = [403, 404, 410, 451];

const PAGE = { per_page: 100 };
const MAX_DELIVERIES = 20_000;
const MAX_ATTEMPTS = 5;

interface Attempt {
  id: number | bigint;
  guid: string;
  delivered_at: string;
  status_code: number;
}

/** Asks GitHub to send again, oldest first, what it has failed to deliver since `since`. Returns the delivery ids. */
export async function redeliverFailures(app: GitHubApp, since: number): Promise<string[]> {
  const oldestFirst = (await attemptsSince(app, since)).reverse();
  const failed = [...groupBy(oldestFirst, ({ guid }) => guid).values()].filter(
    (attempts) => attempts.length < MAX_ATTEMPTS && !attempts.some(succeeded),
  );
  const serverErrors: unknown[] = [];
  for (const [{ id }] of failed) {
    try {
      // These ids outgrew a JavaScript number, so they go into the path as text.
      await unless([400, 404, 422], app.client.request(`POST /app/hook/deliveries/${String(id)}/attempts`));
    } catch (error) {
      // Otherwise every later delivery would wait out a back-off for each one that GitHub stumbles over.
      if ((statusOf(error) ?? 0) < 500) throw error;
      serverErrors.push(error);
    }
  }
  if (serverErrors.length > 0) throw serverErrors[0];
  return failed.map(([{ guid }]) => guid);
}

/** GitHub's own filter for failures misses time-outs and refused connections, which have no status. */
async function attemptsSince(app: GitHubApp, since: number): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for await (const { data } of app.client.paginate.iterator('GET /app/hook/deliveries', PAGE)) {
    const recent = data.filter(({ delivered_at: at }) => Date.parse(at) >= since);
    attempts.push(...recent);
    if (recent.length < data.length || attempts.length >= MAX_DELIVERIES) break;
  }
  return attempts;
}

/** Probot answers 202 when it tires of waiting for the queue, which says nothing of what was stored. */
export function succeeded({ status_code: status }: Attempt): boolean {
  return status === 200;
}

/** Throws while GitHub is out of reach. */
export async function requireGitHub(app: GitHubApp): Promise<void> {
  await app.client.rest.apps.getAuthenticated();
}

export async function listInstallations(app: GitHubApp): Promise<number[]> {
  const installations = await app.client.paginate('GET /app/installations', PAGE);
  return installations.filter(({ suspended_at: suspended }) => !suspended).map(({ id }) => id);
}

/** Those that can take a check. None, where the App has lost the installation. */
export async function listRepositories(app: GitHubApp, installation: number): Promise<Repository[]> {
  const signedIn = await unless(GONE, app.installation(installation));
  const repositories = (await signedIn?.client.paginate('GET /installation/repositories', PAGE)) ?? [];
  return repositories
    .filter(({ archived }) => !archived)
    .map(({ id, owner, name }) => ({ id, owner: owner.login, name }));
}

/** A job for each open pull request whose head lacks a verdict, if the repository uses pinledger. */
export async function missedChecks(app: GitHubApp, installation: number, repository: Repository): Promise<Job[]> {
  const client = (await unless(GONE, app.installation(installation)))?.client;
  const where = { owner: repository.owner, repo: repository.name };
  if (!client || !(await unless(GONE, client.rest.repos.getContent({ ...where, path: CONFIG_FILE })))) return [];

  const jobs: Job[] = [];
  for (const { number, head } of await client.paginate(client.rest.pulls.list, { ...where, ...PAGE, state: 'open' })) {
    const ours = { ...where, ref: head.sha, check_name: CHECK_NAME, app_id: app.id };
    const runs = (await unless([404, 422], client.rest.checks.listForRef(ours)))?.data.check_runs;
    if (runs && !runs.some(({ status, conclusion }) => status === 'completed' && conclusion !== 'cancelled')) {
      jobs.push({ version: 1, kind: 'check-pull', installation, repository, pull: number, head: head.sha });
    }
  }
  return jobs;
}
