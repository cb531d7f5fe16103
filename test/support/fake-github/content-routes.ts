import { found, Refusal, Violation } from './refusal.js';
import { BOT } from './repository.js';

export const contentRoutes = {
  'GET /repos/{owner}/{repo}': ({ repository }) => repository.json(),
  'GET /repos/{owner}/{repo}/collaborators/{username}/permission': ({ repository, params }) => ({
    permission: repository.writers.has(params.username) ? 'write' : 'read',
  }),
  'GET /repos/{owner}/{repo}/contents/{path}': ({ repository, params, query }) => {
    const content = Buffer.from(found(repository.read(query.ref ?? 'main', params.path)));
    return { type: 'file', encoding: 'base64', size: content.length, content: content.toString('base64') };
  },
  'GET /repos/{owner}/{repo}/compare/{basehead}': ({ repository, params }) => {
    const commitOf = (name) => (/^[0-9a-f]{40}$/.test(name) ? name : found(repository.branches.get(name)));
    const [base, head] = params.basehead.split('...').map(commitOf);
    return { commits: repository.store.commitsBetween(base, head), files: repository.store.changedFiles(base, head) };
  },
  'GET /repos/{owner}/{repo}/git/ref/{ref}': ({ repository, params }) => ({
    object: { sha: found(repository.branches.get(params.ref.replace(/^heads\//, ''))) },
  }),
  'GET /repos/{owner}/{repo}/git/commits/{commit_sha}': ({ repository, params }) => ({
    tree: { sha: repository.store.git(['rev-parse', `${params.commit_sha}^{tree}`]).trim() },
  }),
  'POST /repos/{owner}/{repo}/git/blobs': ({ repository, body }) => ({
    sha: repository.store.writeBlob(Buffer.from(body.content, body.encoding)),
  }),
  'POST /repos/{owner}/{repo}/git/trees': ({ repository, body }) => {
    const files = Object.fromEntries(body.tree.map(({ path, sha }) => [path, sha && { sha }]));
    return { sha: repository.store.writeTree(body.base_tree, files) };
  },
  'POST /repos/{owner}/{repo}/git/commits': ({ repository, body }) => ({
    sha: repository.store.writeCommit({ ...body, author: BOT }),
  }),
  'POST /repos/{owner}/{repo}/git/refs': ({ repository, body }) => {
    const branch = body.ref.replace(/^refs\/heads\//, '');
    if (repository.branches.has(branch)) throw new Violation('Reference already exists');
    return moveAsBot(repository, branch, body.sha);
  },
  'PATCH /repos/{owner}/{repo}/git/refs/{ref}': ({ repository, params, body }) => {
    const branch = params.ref.replace(/^heads\//, '');
    const lost = repository.store.commitsBetween(body.sha, found(repository.branches.get(branch)));
    if (lost.length > 0 && !body.force) throw new Refusal(422, 'Update is not a fast forward');
    if (repository.protectedBranches.has(branch)) throw new Refusal(422, 'Cannot force-push to this branch');
    // The App has no `workflows` permission.
    const moved = ['diff', '--name-only', repository.branches.get(branch), body.sha, '--', '.github/workflows'];
    if (repository.store.git(moved)) throw new Refusal(403, 'Resource not accessible by integration');
    return moveAsBot(repository, branch, body.sha);
  },
  'DELETE /repos/{owner}/{repo}/git/refs/{ref}': ({ repository, params }) => {
    const branch = params.ref.replace(/^heads\//, '');
    if (!repository.branches.delete(branch)) throw new Violation('Reference does not exist');
    repository.store.git(['update-ref', '-d', `refs/heads/${branch}`]);
    for (const pull of repository.pulls) if (pull.branch === branch) pull.state = 'closed';
    return {};
  },
};

function moveAsBot(repository, branch, sha) {
  repository.botCommits.push(sha);
  repository.moveBranch(branch, sha, BOT);
  return { object: { sha } };
}

/** The one GraphQL operation that the stand-in knows. */
export function createCommitOnBranch(repository, { branch: { branchName }, expectedHeadOid, message, fileChanges }) {
  const failure = (type, text) => Object.assign(new Error(text), { type });
  if (repository.pulls.some(({ branch, fork }) => fork && branch === branchName)) {
    throw new Violation("A fork's branch is not in this repository");
  }
  if (repository.protectedBranches.has(branchName)) throw failure('FORBIDDEN', 'Protected branch update failed');
  if (repository.branches.get(branchName) !== expectedHeadOid) {
    throw failure('STALE_DATA', `Expected branch to point to "${expectedHeadOid}" but it did not.`);
  }
  const files = fileChanges.additions.map(({ path, contents }) => [path, Buffer.from(contents, 'base64')]);
  const text = `${message.headline}\n\n${message.body}`;
  const oid = repository.push(branchName, Object.fromEntries(files), { author: BOT, message: text });
  repository.botCommits.push(oid);
  return { commit: { oid } };
}
