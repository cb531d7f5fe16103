import type { Octokit } from '@octokit/rest';
import { CannotRun } from '../../core/cannot-run.js';
import type { Place } from '../../core/finding.js';
import { CONFIG_FILE } from '../../config/path.js';
import type { Credential } from '../../host/host.js';
import type { LinkTo } from '../../report/markdown-parts.js';
import { memoryTree } from '../../tree/memory-tree.js';
import type { Tree } from '../../tree/tree.js';
import { unless } from './errors.js';
import type { Repository } from '../jobs/job.js';

/** One repository on GitHub, and a client that may act on it. */
export interface Repo {
  id: number;
  /** What every request about it starts with. */
  at: { owner: string; repo: string };
  /** Its page, which git can fetch too. */
  url: string;
  client: Octokit;
}

export function repoOn(baseUrl: string, { id, owner, name }: Repository, client: Octokit): Repo {
  const api = new URL(baseUrl);
  // GitHub Enterprise Server has its API under a path. The others have it on a host of its own.
  const host = api.pathname === '/' ? api.host.replace(/^api\./, '') : api.host;
  return { id, at: { owner, repo: name }, url: `${api.protocol}//${host}/${owner}/${name}`, client };
}

export function gitLogin(token: string): Credential {
  return { username: 'x-access-token', password: token, isOptional: true };
}

/** Asked of the permission API, because `author_association` describes a relationship and not access. */
export async function hasWriteAccess({ client, at }: Repo, username: string): Promise<boolean> {
  const answer = await unless([404], client.rest.repos.getCollaboratorPermissionLevel({ ...at, username }));
  return answer?.data.permission === 'admin' || answer?.data.permission === 'write';
}

export function linksAt({ url }: Repo, commit: string): LinkTo {
  return ({ file, line }: Place) =>
    `${url}/blob/${commit}/${file.split('/').map(encodeURIComponent).join('/')}${line ? `#L${line}` : ''}`;
}

/** The configuration alone, at a commit or on the default branch, without fetching the repository. */
export async function configTree({ client, at }: Repo, ref?: string): Promise<Tree | undefined> {
  const file = await unless([404], client.rest.repos.getContent({ ...at, path: CONFIG_FILE, ref }));
  if (!file) return undefined;
  return memoryTree({ [CONFIG_FILE]: 'content' in file.data ? Buffer.from(file.data.content, 'base64') : '' });
}

/** For a job that lost a race, and will find things settled when it is tried again. */
export function tryAgain(message: string): CannotRun {
  return new CannotRun('fetch-failed', message, { transient: true });
}
