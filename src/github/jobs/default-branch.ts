import { loadConfig, type Config } from '../../config/load.js';
import { unlessCannotRun } from '../../core/cannot-run.js';
import { check } from '../../gate/use-cases/check.js';

import type { Outcome } from '../../gate/report.js';
import { SCHEDULED_CHECK_NAME } from '../api/check-identity.js';
import { postVerdict, runsOn, verdictOf } from '../api/check-run.js';
import { keepDriftPull, type DefaultBranch } from './drift.js';
import type { JobOf } from './job.js';
import { checkLedgers, isWatched, lookAheadOfLedgers, unlessOutage } from './judge.js';
import { keepLookAheadIssue } from './look-ahead-issue.js';
import { reviewNewest } from './review.js';
import { configTree, linksAt, type Repo } from '../api/repo.js';
import type { Session } from '../api/session.js';

/** Undefined for an archived repository, which takes no writes. */
export async function readDefaultBranch({ client, at }: Repo): Promise<DefaultBranch | undefined> {
  const { default_branch: name, archived } = (await client.rest.repos.get(at)).data;
  if (archived) return undefined;
  return { name, commit: (await client.rest.git.getRef({ ...at, ref: `heads/${name}` })).data.object.sha };
}

/** The default branch's configuration. One that is there but broken is 'invalid', and the gate will say why. */
export async function readConfig(repo: Repo): Promise<Config | 'invalid' | undefined> {
  const tree = await configTree(repo);
  return tree && ((await unlessCannotRun(loadConfig(tree))) ?? 'invalid');
}

/** Opens the pull request that refreshes the ledger after a quiet bump was merged. */
export async function followPush({ before }: JobOf<'push'>, session: Session): Promise<void> {
  const config = await readConfig(session);
  if (typeof config !== 'object' || config.quietBumps !== 'pass') return;
  const branch = await readDefaultBranch(session);
  if (!branch) return;
  const isFirstPush = /^0+$/.test(before);
  if (!isFirstPush && !(await isWatched(await session.clone.compare(before, branch.commit)))) return;
  const outcome = unlessOutage(await check(await session.clone.treeAt(branch.commit), session.host));
  if (outcome.report.conclusion !== 'error') await keepDriftPull(session, await session.app.login(), branch, outcome);
}

/** Derives and renders the default branch again, then looks ahead to the newest chart. */
export async function runSchedule(session: Session): Promise<void> {
  const branch = (await readConfig(session)) && (await readDefaultBranch(session));
  if (!branch) return;
  const tree = await session.clone.treeAt(branch.commit);
  const outcome = unlessOutage(await checkLedgers(tree, session.host));
  await markDefaultBranch(session, branch, outcome);
  if (outcome.report.conclusion === 'error') return;
  const login = await session.app.login();
  await keepDriftPull(session, login, branch, outcome);
  const ahead = unlessOutage(await lookAheadOfLedgers(tree, session.host));
  await keepLookAheadIssue(session, login, ahead.report, (await reviewNewest(tree, session.host)).report);
}

/** What no ledger change mends, such as a deleted tag, shows as a failed check on the commit. That notifies nobody. */
async function markDefaultBranch(session: Session, { commit }: DefaultBranch, outcome: Outcome): Promise<void> {
  const verdict = verdictOf(outcome, { controls: 'terminal', linkTo: linksAt(session, commit) });
  const [latest] = await runsOn(session, commit, SCHEDULED_CHECK_NAME);
  const isNews = latest ? latest.output.summary !== verdict.output.summary : verdict.conclusion !== 'success';
  if (isNews) await postVerdict(session, commit, verdict, SCHEDULED_CHECK_NAME);
}
