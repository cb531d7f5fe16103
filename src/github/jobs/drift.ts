import type { RestEndpointMethodTypes } from '@octokit/rest';
import type { Outcome } from '../../gate/report.js';
import { driftNotice } from '../../report/markdown-scheduled.js';
import { editedBytes } from '../../tree/edited-bytes.js';
import type { FileEdit } from '../../tree/tree.js';
import { requestsIn, trailerFor } from '../commands/commit.js';
import { refusalOf, unless } from '../api/errors.js';
import { digestOf, marked, markOn } from '../api/marks.js';
import type { Repo } from '../api/repo.js';

export interface DefaultBranch {
  name: string;
  commit: string;
}

const BRANCH = 'pinledger/refresh';
const NEEDS_WORKFLOWS = /`?workflows`? (permission|scope)|not accessible by integration/i;

type ListedPull = RestEndpointMethodTypes['pulls']['list']['response']['data'][number];
type BranchCommit =
  RestEndpointMethodTypes['repos']['compareCommitsWithBasehead']['response']['data']['commits'][number];

/** Keeps one pull request with the ledger change that the default branch needs, and none where it needs none. */
export async function keepDriftPull(repo: Repo, login: string, base: DefaultBranch, outcome: Outcome): Promise<void> {
  const { client, at } = repo;
  const { data: pulls } = await client.rest.pulls.list({ ...at, head: `${at.owner}:${BRANCH}`, state: 'all' });
  const open = pulls.find(({ state }) => state === 'open');
  if (!open && outcome.edits.length === 0) return;

  const commits = await commitsOnBranch(repo, base);
  if (open && isTakenOver(open, commits, login)) return;
  if (open && outcome.edits.length === 0) return withdraw(repo, open, 'The ledger no longer needs this change.');
  const digest = digestOf(outcome.edits);
  if (!open && wasDeclined(pulls[0], digest, login)) return;

  const { title, body: text } = driftNotice(outcome.report);
  const kept = await pushOnce(
    repo,
    base,
    { commits, open },
    { title, edits: outcome.edits, request: `drift-${digest}` },
  );
  const body = marked('drift', digest, text);
  if (!kept) await client.rest.pulls.create({ ...at, head: BRANCH, base: base.name, title, body });
  else if (markOn(kept, 'drift', login) !== digest)
    await client.rest.pulls.update({ ...at, pull_number: kept.number, body });
}

/** Closes it under a mark that does not read as declined. */
async function withdraw({ client, at }: Repo, { number }: ListedPull, why: string): Promise<void> {
  await client.rest.pulls.update({
    ...at,
    pull_number: number,
    state: 'closed',
    body: marked('drift', 'settled', why),
  });
}

/** Undefined where there is no such branch. */
async function commitsOnBranch({ client, at }: Repo, base: DefaultBranch): Promise<BranchCommit[] | undefined> {
  const basehead = `${base.name}...${BRANCH}`;
  return (await unless([404], client.rest.repos.compareCommitsWithBasehead({ ...at, basehead })))?.data.commits;
}

function isTakenOver({ user }: ListedPull, commits: readonly BranchCommit[] | undefined, login: string): boolean {
  return user?.login !== login || (commits ?? []).some(({ author }) => author?.login !== login);
}

function wasDeclined(latest: ListedPull | undefined, digest: string, login: string): boolean {
  return latest !== undefined && !latest.merged_at && markOn(latest, 'drift', login) === digest;
}

/** Makes the branch one commit on top of the base, unless it has that commit already. Returns the pull request left open. */
async function pushOnce(
  repo: Repo,
  base: DefaultBranch,
  { commits, open }: { commits?: readonly BranchCommit[]; open?: ListedPull },
  { title, edits, request }: { title: string; edits: FileEdit[]; request: string },
): Promise<ListedPull | undefined> {
  if (commits?.some(({ commit }) => requestsIn(commit.message).includes(request))) return open;
  const { client, at } = repo;
  const sha = await commitOn(repo, base.commit, edits, `${title}\n\n${trailerFor(request)}`);
  if (commits && (await moveBranch(repo, sha))) return open;
  // A new branch off the base's tip changes no workflow, which spares the App the right to edit them.
  if (open) await withdraw(repo, open, 'A new pull request replaces this one, whose branch could not be moved.');
  if (commits) await client.rest.git.deleteRef({ ...at, ref: `heads/${BRANCH}` });
  await client.rest.git.createRef({ ...at, ref: `refs/heads/${BRANCH}`, sha });
  return undefined;
}

/** False where GitHub takes the move for an edit of a workflow, because the base has changed one. */
async function moveBranch({ client, at }: Repo, sha: string): Promise<boolean> {
  try {
    await client.rest.git.updateRef({ ...at, ref: `heads/${BRANCH}`, sha, force: true });
    return true;
  } catch (error) {
    if (NEEDS_WORKFLOWS.test(refusalOf(error))) return false;
    throw error;
  }
}

/** Made off any branch, so that the branch moves once: were it reset first, GitHub would close the pull request. */
async function commitOn({ client, at }: Repo, parent: string, edits: FileEdit[], message: string): Promise<string> {
  const { git } = client.rest;
  const { data: parentCommit } = await git.getCommit({ ...at, commit_sha: parent });
  const files = [];
  for (const edit of edits) {
    // A tree takes content as UTF-8 text only.
    const content = editedBytes(edit).toString('base64');
    const { data: blob } = await git.createBlob({ ...at, content, encoding: 'base64' });
    files.push({ path: edit.path, sha: blob.sha, mode: '100644', type: 'blob' } as const);
  }
  const { data: tree } = await git.createTree({ ...at, base_tree: parentCommit.tree.sha, tree: files });
  return (await git.createCommit({ ...at, message, tree: tree.sha, parents: [parent] })).data.sha;
}
