import { GitStore } from './git-store.js';

export const BOT = 'pinledger[bot]';
const NO_COMMIT = '0'.repeat(40);

export const account = (login) => ({ login, type: login.endsWith('[bot]') ? 'Bot' : 'User' });
export const timestamp = () => new Date().toISOString().replace(/\.\d+Z$/, 'Z');

/** One repository's state, and what people do to it. Each deed queues the webhooks that GitHub would send. */
export class FakeRepository {
  branches = new Map();
  protectedBranches = new Set();
  writers = new Set(['maintainer']);
  hasIssues = true;
  /** Whether git can read it with any token, or with none. */
  isPublic = false;
  /** For git: `anonymous` throttles those without a token, and `token` is an IP allow list. */
  refuses = undefined;
  pulls = [];
  issues = [];
  checkRuns = [];
  comments = [];
  reviewComments = [];
  /** The commits that the App made through the API. */
  botCommits = [];

  constructor(github, { owner, name, installation, directory }) {
    Object.assign(this, { github, owner, name, installation, id: github.nextId(), store: new GitStore(directory) });
  }

  json() {
    const { id, owner, name } = this;
    const naming = { id, name, full_name: `${owner}/${name}`, owner: account(owner) };
    return { ...naming, default_branch: 'main', archived: false, has_issues: this.hasIssues };
  }

  pullJson({ number, branch, head, base, baseCommit, author, fork, ...rest }) {
    return {
      ...rest,
      number,
      user: account(author),
      comments: this.commentsOn(number).length,
      head: { ref: branch, sha: head, repo: fork ? { id: -this.id } : this.json() },
      base: { ref: base, sha: baseCommit, repo: this.json() },
    };
  }

  emit(event, sender, payload) {
    const common = { repository: this.json(), installation: { id: this.installation }, sender: account(sender) };
    return this.github.emit(event, { ...payload, ...common });
  }

  nextNumber() {
    return this.pulls.length + this.issues.length + 1;
  }

  commentsOn(number) {
    return this.comments.filter((comment) => comment.number === number);
  }

  runsOn(commit) {
    return this.checkRuns.filter((run) => run.head_sha === commit);
  }

  read(ref, path) {
    return this.store.read(this.branches.get(ref) ?? ref, path);
  }

  /** Commits `files` to a branch. With `from`, on top of that branch or commit instead: a force-push, if it existed. */
  push(branch, files, { from = branch, author = 'maintainer', message = `Change ${branch}` } = {}) {
    const parent = this.branches.get(from) ?? (from === branch ? this.branches.get('main') : from);
    const tree = this.store.writeTree(parent, files);
    const commit = this.store.writeCommit({ tree, parents: parent ? [parent] : [], message, author });
    this.moveBranch(branch, commit, author, Object.keys(files));
    return commit;
  }

  moveBranch(branch, after, sender, modified = []) {
    const before = this.branches.get(branch) ?? NO_COMMIT;
    this.branches.set(branch, after);
    this.store.git(['update-ref', `refs/heads/${branch}`, after]);
    this.emit('push', sender, { ref: `refs/heads/${branch}`, before, after, commits: [{ modified }] });
    for (const pull of this.pulls.filter((pull) => pull.branch === branch && pull.state === 'open')) {
      this.changePull(pull, 'synchronize', { head: after }, sender);
    }
  }

  openPull({ branch, base = 'main', author = 'maintainer', fork = false, title = branch, body = '' }) {
    const pull = { number: this.nextNumber(), state: 'open', merged_at: null, branch, base, author, fork, title, body };
    this.pulls.push(pull);
    this.changePull(pull, 'opened', { head: this.branches.get(branch) }, author);
    return pull;
  }

  changePull(pull, action, fields, sender = 'maintainer', more = {}) {
    Object.assign(pull, fields, { updated_at: timestamp() });
    // As on GitHub, it does not follow the base while nothing happens to the pull request.
    pull.baseCommit = this.branches.get(pull.base);
    this.emit('pull_request', sender, { action, number: pull.number, pull_request: this.pullJson(pull), ...more });
  }

  retarget(pull, base) {
    this.changePull(pull, 'edited', { base }, 'maintainer', { changes: { base: { ref: { from: pull.base } } } });
  }

  /** Merges by fast-forward. */
  merge(pull) {
    const changed = this.store.changedFiles(pull.base, pull.head).map(({ filename }) => filename);
    this.changePull(pull, 'closed', { state: 'closed', merged_at: timestamp() });
    this.moveBranch(pull.base, pull.head, 'maintainer', changed);
  }

  /** Puts a pull request in the merge queue, and returns the group's commit. */
  queue(pull) {
    const base = this.branches.get(pull.base);
    const tree = this.store.git(['merge-tree', '--write-tree', base, pull.head]).trim();
    const head = this.store.writeCommit({ tree, parents: [base], message: 'Queue', author: 'maintainer' });
    const group = { head_sha: head, base_sha: base };
    this.emit('merge_group', 'maintainer', { action: 'checks_requested', merge_group: group });
    return head;
  }

  comment({ number }, body, author = 'maintainer') {
    const comment = this.#newComment(number, body, author);
    this.comments.push(comment);
    const isPull = this.pulls.some((pull) => pull.number === number);
    const issue = { number, ...(isPull && { pull_request: {} }) };
    this.emit('issue_comment', author, { action: 'created', issue, comment });
    return comment;
  }

  reviewComment(pull, body, author = 'maintainer', anchor = {}) {
    const comment = { ...this.#newComment(pull.number, body, author), ...anchor };
    this.reviewComments.push(comment);
    this.emit('pull_request_review_comment', author, { action: 'created', pull_request: this.pullJson(pull), comment });
    return comment;
  }

  #newComment(number, body, author) {
    const id = this.github.nextId();
    return { id, node_id: `C_${id}`, number, body, user: account(author), created_at: timestamp(), reacted: [] };
  }

  editComment(comment, body) {
    Object.assign(comment, { body, lastEditedAt: timestamp() });
  }

  commentNode(id) {
    const comment = [...this.comments, ...this.reviewComments].find(({ node_id }) => node_id === id);
    return (
      comment && {
        ...comment,
        __typename: this.comments.includes(comment) ? 'IssueComment' : 'PullRequestReviewComment',
      }
    );
  }

  pressButton(run, sender = 'maintainer') {
    const requested = { identifier: run.actions[0].identifier };
    this.emit('check_run', sender, { action: 'requested_action', check_run: run, requested_action: requested });
  }

  rerun(run) {
    this.emit('check_run', 'maintainer', { action: 'rerequested', check_run: run });
  }

  rerunSuite(commit) {
    this.emit('check_suite', 'maintainer', { action: 'rerequested', check_suite: { head_sha: commit } });
  }
}
