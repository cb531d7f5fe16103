import type { Host } from '../../host/host.js';
import type { Controls } from '../../report/markdown-commands.js';
import type { Comparison } from './clone.js';
import type { Repo } from './repo.js';
import type { Session } from './session.js';

export interface Pull {
  number: number;
  isOpen: boolean;
  isFork: boolean;
  author: string;
  branch: string;
  head: string;
  baseBranch: string;
  hasComments: boolean;
  updatedAt: string;
}

/** As it is now: events arrive late and out of order. */
export async function readPull({ client, at, id }: Repo, number: number): Promise<Pull> {
  const { data } = await client.rest.pulls.get({ ...at, pull_number: number });
  // A fork that was deleted has no repository, whatever the types say.
  const headRepository = data.head.repo as { id: number } | null;
  return {
    number,
    isOpen: data.state === 'open',
    isFork: headRepository?.id !== id,
    author: data.user.login,
    branch: data.head.ref,
    head: data.head.sha,
    baseBranch: data.base.ref,
    hasComments: data.comments > 0,
    updatedAt: data.updated_at,
  };
}

export function comparePull({ clone }: Session, { baseBranch, head }: Pull): Promise<Comparison> {
  return clone.compare({ branch: baseBranch }, head);
}

export function controlsOf({ isFork }: Pull): Controls {
  return isFork ? 'patch' : 'commit';
}

export function hostFor(session: Session, { isFork }: Pull, { base }: Comparison): Promise<Host> {
  return isFork ? session.hostForFork(base) : Promise.resolve(session.host);
}
