import { parsePatch } from 'diff';
import { found, Refusal, Violation } from './refusal.js';
import { account, BOT } from './repository.js';

function withinLimit(body = '') {
  if (body.length > 65_536) throw new Violation('Body is too long (maximum is 65536 characters)');
  return body;
}

const pullOf = ({ repository, params }) => found(repository.pulls.find(({ number }) => number === +params.pull_number));
const inState =
  ({ state = 'open' }) =>
  (item) =>
    state === 'all' || item.state === state;

/** The routes that comments in the conversation and comments on the diff have in common. */
function commentRoutes(area, list) {
  const path = `/repos/{owner}/{repo}/${area}/comments/{comment_id}`;
  const commentOf = ({ repository, params }) => found(repository[list].find(({ id }) => id === +params.comment_id));
  return {
    [`GET ${path}`]: commentOf,
    [`PATCH ${path}`]: (call) => Object.assign(commentOf(call), { body: withinLimit(call.body.body) }),
    [`GET ${path}/reactions`]: (call) =>
      call.page(commentOf(call).reacted.map((content) => ({ content, user: account(BOT) }))),
    [`POST ${path}/reactions`]: (call) => {
      const comment = commentOf(call);
      comment.reacted = [...new Set([...comment.reacted, call.body.content])];
      return call.body;
    },
  };
}

function isInDiff(files, { path, line }) {
  const patch = files.find(({ filename }) => filename === path)?.patch;
  const hunks = patch ? parsePatch(patch)[0].hunks : [];
  return hunks.some(({ newStart, newLines }) => line >= newStart && line < newStart + newLines);
}

export const conversationRoutes = {
  ...commentRoutes('issues', 'comments'),
  ...commentRoutes('pulls', 'reviewComments'),
  'GET /repos/{owner}/{repo}/issues/{issue_number}/comments': ({ repository, params, page }) =>
    page(repository.commentsOn(+params.issue_number)),
  'POST /repos/{owner}/{repo}/issues/{issue_number}/comments': ({ repository, params, body }) =>
    repository.comment({ number: +params.issue_number }, withinLimit(body.body), BOT),

  'GET /repos/{owner}/{repo}/issues': ({ repository, query, page }) => {
    const pulls = repository.pulls.map((pull) => ({ ...repository.pullJson(pull), pull_request: {} }));
    const all = [...repository.issues, ...pulls].sort((a, b) => b.number - a.number);
    return page(all.filter(inState(query)).filter(({ user }) => user.login === (query.creator ?? user.login)));
  },
  'POST /repos/{owner}/{repo}/issues': ({ repository, body }) => {
    if (!repository.hasIssues) throw new Refusal(410, 'Issues are disabled for this repo');
    withinLimit(body.body);
    repository.issues.push({ ...body, number: repository.nextNumber(), state: 'open', user: account(BOT) });
    return repository.issues.at(-1);
  },
  'PATCH /repos/{owner}/{repo}/issues/{issue_number}': ({ repository, params, body }) => {
    withinLimit(body.body);
    return Object.assign(found(repository.issues.find(({ number }) => number === +params.issue_number)), body);
  },

  'GET /repos/{owner}/{repo}/pulls': ({ repository, query, page }) => {
    const fromHead = ({ branch, fork }) => !query.head || (!fork && query.head === `${repository.owner}:${branch}`);
    const pulls = repository.pulls
      .filter(inState(query))
      .filter(fromHead)
      .filter(({ base }) => base === (query.base ?? base))
      .reverse();
    return page(pulls).map((pull) => repository.pullJson(pull));
  },
  'POST /repos/{owner}/{repo}/pulls': ({ repository, body: { head, base, title, body } }) => {
    if (repository.pulls.some(({ branch, state }) => branch === head && state === 'open')) {
      throw new Violation(`A pull request already exists for ${head}`);
    }
    found(repository.branches.get(head));
    const pull = repository.openPull({ branch: head, base, title, body: withinLimit(body), author: BOT });
    return repository.pullJson(pull);
  },
  'GET /repos/{owner}/{repo}/pulls/{pull_number}': (call) => call.repository.pullJson(pullOf(call)),
  'PATCH /repos/{owner}/{repo}/pulls/{pull_number}': (call) => {
    withinLimit(call.body.body);
    return call.repository.pullJson(Object.assign(pullOf(call), call.body));
  },
  'GET /repos/{owner}/{repo}/pulls/{pull_number}/commits': (call) =>
    call.page(call.repository.store.commitsBetween(pullOf(call).base, pullOf(call).head)),
  'GET /repos/{owner}/{repo}/pulls/{pull_number}/files': (call) =>
    call.page(call.repository.store.changedFiles(pullOf(call).base, pullOf(call).head)),
  'GET /repos/{owner}/{repo}/pulls/{pull_number}/comments': (call) =>
    call.page(call.repository.reviewComments.filter(({ number }) => number === pullOf(call).number)),
  'POST /repos/{owner}/{repo}/pulls/{pull_number}/comments/{comment_id}/replies': (call) => {
    const parent = found(call.repository.reviewComments.find(({ id }) => id === +call.params.comment_id));
    if (parent.in_reply_to_id) throw new Violation('Replies to replies are not supported');
    return call.repository.reviewComment(pullOf(call), withinLimit(call.body.body), BOT, { in_reply_to_id: parent.id });
  },
  'POST /repos/{owner}/{repo}/pulls/{pull_number}/reviews': (call) => {
    const { event, commit_id, comments = [] } = call.body;
    if (!event) throw new Violation('A review without an event stays pending');
    const pull = pullOf(call);
    const files = call.repository.store.changedFiles(pull.base, commit_id ?? pull.head);
    if (!comments.every((comment) => isInDiff(files, comment))) throw new Violation('Line could not be resolved');
    for (const { body, ...anchor } of comments) call.repository.reviewComment(pull, withinLimit(body), BOT, anchor);
    return { id: call.github.nextId() };
  },
};
