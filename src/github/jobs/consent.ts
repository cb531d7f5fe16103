// Who may loosen the gate. An approval is the comment itself, so the App and the Action read it alike,
// and it outlives a force-push.
import { CONFIG_FILE } from '../../config/path.js';
import type { Finding } from '../../core/finding.js';
import { groupBy, valueAt } from '../../core/values.js';
import { sha256 } from '../../host/cache.js';
import type { Comparison } from '../api/clone.js';
import type { Pull } from '../api/pull.js';
import { hasWriteAccess, type Repo } from '../api/repo.js';
import { approvalIn, parseCommands } from '../commands/parse-commands.js';

export interface Consent {
  /** Absent where nobody had to approve. */
  approver?: string;
}

export type AskConsent = (code: string) => Promise<Consent | undefined>;

/** Long enough that nobody can prepare two configurations with one code. */
const CODE_LENGTH = 32;

// The REST API does not tell an edit from other updates.
const LAST_EDIT = 'query ($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt } } }';

/** Names a loosening by both configurations, since a finding says that `source` changes but not to what. */
export async function approvalCode({ base, merged }: Comparison, loosened: readonly Finding[]): Promise<string> {
  const files = await Promise.all([base, merged].map((tree) => tree.read(CONFIG_FILE)));
  const subject = [files.map((bytes) => bytes && sha256(bytes)), loosened.map(({ message }) => message)];
  return sha256(JSON.stringify(subject)).slice(0, CODE_LENGTH);
}

/** Each pull request in a merge group has answered for what it loosens, and only a writer can queue one. */
export const consentOfQueue: AskConsent = () => Promise.resolve({});

export async function consentOn(
  repo: Repo,
  pull: Pick<Pull, 'number' | 'author'>,
  code: string,
): Promise<Consent | undefined> {
  if (await hasWriteAccess(repo, pull.author)) return {};
  const { client, at } = repo;
  const comments = [
    ...(await client.paginate(client.rest.issues.listComments, { ...at, issue_number: pull.number, per_page: 100 })),
    ...(await client.paginate(client.rest.pulls.listReviewComments, {
      ...at,
      pull_number: pull.number,
      per_page: 100,
    })),
  ];
  const approvals = comments.filter(({ user, body = '' }) => user?.type === 'User' && approves(body, code));
  for (const [approver, theirs] of groupBy(approvals, ({ user }) => user?.login)) {
    if (!approver || !(await hasWriteAccess(repo, approver))) continue;
    for (const { node_id: id } of theirs) if (await isUnedited(repo, id)) return { approver };
  }
  return undefined;
}

function approves(body: string, code: string): boolean {
  if (!body.includes(code)) return false;
  const { commands, mistakes } = parseCommands(body);
  return mistakes.length === 0 && approvalIn(commands) === code;
}

/** Others, bots among them, can edit a comment, and it would still bear its author's name. */
async function isUnedited({ client }: Repo, id: string): Promise<boolean> {
  return valueAt(await client.graphql(LAST_EDIT, { id }), 'node', 'lastEditedAt') === null;
}
