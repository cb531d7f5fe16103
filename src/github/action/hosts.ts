import { createHost } from '../../host/create-host.js';
import type { Environment, Host } from '../../host/host.js';
import { credentialOf } from '../../host/settings.js';
import type { Tree } from '../../tree/tree.js';
import { gitLogin } from '../api/repo.js';
import { sourcesNamedIn } from '../api/session.js';
import type { Workflow } from './workflow.js';

/** For the repository's own branches. A login that the workflow gives for the host comes before the token. */
export function trustingHost(workflow: Workflow, env: Environment): Host {
  return hostWithToken(workflow, env, (url) => !credentialOf(env, url));
}

/** A fork's files must not reach the runner's disk, network or logins, nor choose what the token opens. */
export async function hostForFork(workflow: Workflow, env: Environment, base: Tree): Promise<Host> {
  const sources = await sourcesNamedIn(base);
  return hostWithToken(workflow, env, (url) => sources.has(url.href), true);
}

/** GitHub throttles anonymous git by address, and runners share theirs. */
function hostWithToken(
  { repo, token }: Workflow,
  env: Environment,
  mayLogIn: (url: URL) => boolean,
  confined = false,
): Host {
  const { origin } = new URL(repo.url);
  return createHost({
    env,
    confined,
    credentials: (url, client) =>
      client === 'git' && url.origin === origin && mayLogIn(url) ? gitLogin(token) : undefined,
  });
}
