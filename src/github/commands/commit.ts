import { listAt, stringAt, unique } from '../../core/values.js';
import { editedBytes } from '../../tree/edited-bytes.js';
import type { FileEdit } from '../../tree/tree.js';
import type { Comparison } from '../api/clone.js';
import { refusalOf, statusOf } from '../api/errors.js';
import type { Ruling } from './memory.js';
import { readPull, type Pull } from '../api/pull.js';
import { tryAgain, type Repo } from '../api/repo.js';

interface Commit {
  headline: string;
  edits: readonly FileEdit[];
  rulings: readonly Ruling[];
  /** Names what asked for the commit, so that a second attempt can see that it was made. */
  request: string;
}

const TRAILER = 'Pinledger-Request';
/** Rulesets and branch protection refuse under several names, so it is the passing faults that are listed. */
const WORTH_A_RETRY = /^(STALE_DATA|INTERNAL|SERVICE_UNAVAILABLE|TIMEOUT)$/;

// Unlike the REST API, this refuses any head but the expected one, and GitHub signs the commit.
const CREATE_COMMIT = `mutation ($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}`;

/** Commits on the head that was read. Returns the reason where the branch is not ours to write. */
export async function commitToPull(repo: Repo, pull: Pull, commit: Commit): Promise<string | undefined> {
  if (pull.isFork) return 'the branch is in a fork';
  const additions = commit.edits.map((edit) => ({ path: edit.path, contents: editedBytes(edit).toString('base64') }));
  const input = {
    branch: { repositoryNameWithOwner: `${repo.at.owner}/${repo.at.repo}`, branchName: pull.branch },
    expectedHeadOid: pull.head,
    message: { headline: commit.headline, body: bodyOf(commit) },
    fileChanges: { additions },
  };
  try {
    await repo.client.graphql(CREATE_COMMIT, { input });
    return undefined;
  } catch (error) {
    const [first] = listAt(error, 'errors');
    const type = stringAt(first, 'type');
    if (type === undefined ? statusOf(error) !== 403 : WORTH_A_RETRY.test(type)) throw error;
    if ((await readPull(repo, pull.number)).head !== pull.head) throw tryAgain('The branch moved during the commit.');
    return stringAt(first, 'message') ?? refusalOf(error);
  }
}

/** Whether the base has changed a file that the edits change, so that committing them would make a conflict. */
export function isBehind({ changedOnBase }: Comparison, edits: readonly FileEdit[]): boolean {
  return edits.some(({ path }) => changedOnBase.includes(path));
}

function bodyOf({ rulings, request }: Commit): string {
  // In a commit message, `@` would mention someone and `#` could close an issue.
  const plain = (words: string): string => words.replaceAll('@', ' on ').replace(/[^\w ./:*-]/g, '_');
  const lines = rulings.map(({ by, decision, symbol }) =>
    plain(symbol ? `${symbol.id} is ${symbol.status} - ${by}` : `${decision} is accepted - ${by}`),
  );
  // Without the first of these, Dependabot stops updating a branch that has someone else's commit.
  return [unique(lines).join('\n'), '[dependabot skip]', trailerFor(request)].filter(Boolean).join('\n\n');
}

export function trailerFor(request: string): string {
  return `${TRAILER}: ${request}`;
}

/** The requests that commit messages say they answer. */
export function requestsIn(messages: string): string[] {
  return messages
    .split('\n')
    .flatMap((line) => (line.startsWith(`${TRAILER}: `) ? line.slice(TRAILER.length + 2) : []));
}

/** Whether no commit that a command made to the ledger is on the branch. One that is there was not lost, even if it was reverted. */
export async function lacksRulings(comparison: Comparison): Promise<boolean> {
  return requestsIn(await comparison.messages()).every((request) => /^(drift|fix)-/.test(request));
}
