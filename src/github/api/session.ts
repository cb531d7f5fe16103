import { join } from 'node:path';
import { loadConfig } from '../../config/load.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import { createHost } from '../../host/create-host.js';
import type { Credential, Host } from '../../host/host.js';
import { credentialOf } from '../../host/settings.js';
import { portOf, webUrl } from '../../host/urls.js';
import type { Tree } from '../../tree/tree.js';
import { cloneOf, type Clone } from './clone.js';
import type { GitHubApp } from './connect.js';
import { repositoryCache, type JobContext } from './context.js';
import type { Repository } from '../jobs/job.js';
import { gitLogin, repoOn, type Repo } from './repo.js';

/** What one job works with: the App, signed in to one repository. */
export interface Session extends Repo {
  app: GitHubApp;
  clone: Clone;
  host: Host;
  /**
   * For a fork's files, which anyone can write. They must not aim the installation's token or cache at its other
   * private repositories, so the token goes only to the sources that `base` already names.
   */
  hostForFork(base: Tree): Promise<Host>;
}

export async function openSession(
  { installation, repository }: { installation: number; repository: Repository },
  context: JobContext,
): Promise<Session> {
  const { app, progress, onCacheLookup } = context;
  const { client, token } = await app.installation(installation);
  const repo = repoOn(app.baseUrl, repository, client);
  const github = new URL(repo.url);
  const allowed = [context.env.PINLEDGER_ALLOW_HOSTS, `${github.hostname}:${portOf(github)}`];
  // Programs that a job starts may inherit these, so they hold nobody's logins.
  const settings = Object.entries(context.env).filter(([name]) => !name.startsWith('PINLEDGER_CREDENTIALS'));
  const env = { ...Object.fromEntries(settings), PINLEDGER_ALLOW_HOSTS: allowed.filter(Boolean).join(',') };
  const logins = { PINLEDGER_CREDENTIALS: context.env[`PINLEDGER_CREDENTIALS_${installation}`] };
  const loginFor = (url: URL): Credential | undefined =>
    url.origin === github.origin ? gitLogin(token) : credentialOf(logins, url);

  const hostWith = (cacheDir: string, mayLogIn: (url: URL) => boolean): Host =>
    createHost({
      env,
      cacheDir,
      progress,
      onCacheLookup,
      confined: true,
      credentials: (url) => (mayLogIn(url) ? loginFor(url) : undefined),
    });
  const host = hostWith(context.cacheDir(installation), () => true);

  async function hostForFork(base: Tree): Promise<Host> {
    const sources = await sourcesNamedIn(base);
    return hostWith(join(repositoryCache(host.cacheDir, repo.id), 'forks'), (url) => sources.has(url.href));
  }

  return { ...repo, app, host, hostForFork, clone: cloneOf(repo, host) };
}

export async function sourcesNamedIn(tree: Tree): Promise<Set<string>> {
  const config = await unlessCannotRun(loadConfig(tree));
  const named = [...(config?.ledgers.map(({ source }) => source) ?? []), ...Object.values(config?.sources ?? {})];
  return new Set(named.flatMap((source) => webUrl(source ?? '')?.href ?? []));
}
