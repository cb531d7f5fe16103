import type { Session } from '../api/session.js';
import { readConfig, readDefaultBranch } from './default-branch.js';
import type { Job, JobOf } from './job.js';

/** GitHub keeps a pull request's verdict when its base moves, though it was given under another gate, or none. */
export async function recheckPulls(job: JobOf<'recheck-pulls'>, session: Session): Promise<Job[]> {
  const { client, at } = session;
  const branch = (await readConfig(session)) && (await readDefaultBranch(session));
  if (!branch) return [];
  const pulls = await client.paginate(client.rest.pulls.list, {
    ...at,
    state: 'open',
    base: branch.name,
    per_page: 100,
  });
  const rerun = `base-${branch.commit}`;
  return pulls.map(({ number, head }) => ({ ...job, kind: 'check-pull', pull: number, head: head.sha, rerun }));
}
