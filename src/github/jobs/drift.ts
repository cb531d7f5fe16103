import type { Outcome } from '../../gate/report.js';
import { driftNotice } from '../../report/markdown-scheduled.js';
import { editedBytes } from '../../tree/edited-bytes.js';
import type { FileEdit } from '../../tree/tree.js';
import { requestsIn, trailerFor } from '../commands/commit.js';
import { unless } from '../api/errors.js';
import { digestOf, marked, markOn } from '../api/marks.js';
import type { Repo } from '../api/repo.js';

export interface DefaultBranch {
  name: string;
  commit: string;
}

const BRANCH = 'pinledger/refresh';

/** Keeps one pull request with the ledger change that the default branch needs, and none where it needs none. */
export async function keepDriftPull(repo: Repo, login: string, base: DefaultBranch, outcome: Outcome): Promise<void> {
  const { client, at } = repo;
  const { data: pulls } = await client.rest.pulls.list({ ...at, head: `${at.owner}:${BRANCH}`, state: 'all' });
  const open = pulls.find(({ state }) => state === 'open');
  if (!open && outcome.edits.length === 0) return;

  const basehead = `${base.name}...${BRANCH}`;
  const commits = (await unless([404], client.rest.repos.compareCommitsWithBasehead({ ...at, basehead })))?.data
    .commits;
  const isTakenOver = open && (open.user?.login !== login || commits?.some(({ author }) => author?.login !== login));
  if (isTakenOver) return;
  if (open && outcome.edits.length === 0) {
    const body = marked('drift', 'settled', 'The ledger no longer needs this change.');
    await client.rest.pulls.update({ ...at, pull_number: open.number, state: 'closed', body });
    return;
  }

  const digest = digestOf(outcome.edits);
  const [latest] = pulls;
  const wasDeclined = !open && latest && !latest.merged_at && markOn(latest, 'drift', login) === digest;
  if (wasDeclined) return;

  const { title, body: text } = driftNotice(outcome.report);
  const request = `drift-${digest}`;
  if (!commits?.some(({ commit }) => requestsIn(commit.message).includes(request))) {
    const sha = await commitOn(repo, base.commit, outcome.edits, `${title}\n\n${trailerFor(request)}`);
    if (commits) await client.rest.git.updateRef({ ...at, ref: `heads/${BRANCH}`, sha, force: true });
    else await client.rest.git.createRef({ ...at, ref: `refs/heads/${BRANCH}`, sha });
  }
  const body = marked('drift', digest, text);
  if (!open) await client.rest.pulls.create({ ...at, head: BRANCH, base: base.name, title, body });
  else if (markOn(open, 'drift', login) !== digest)
    await client.rest.pulls.update({ ...at, pull_number: open.number, body });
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
