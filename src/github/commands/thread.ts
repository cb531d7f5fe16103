import { unless } from '../api/errors.js';
import type { JobOf } from '../jobs/job.js';
import { marked, markOn, type Posted } from '../api/marks.js';
import type { Session } from '../api/session.js';

type Reaction = 'eyes' | '+1' | 'confused';

/** A person's comment, in the conversation or on the diff, and the ways to answer it. */
export interface Thread {
  /** Unique among the repository's comments of both kinds. */
  name: string;
  body: string;
  author: string;
  isFromBot: boolean;
  /** Seconds since the epoch. */
  postedAt: number;
  /** The App's last act on a comment is a reaction other than eyes, which nobody else can leave in its name. */
  isAnswered(): Promise<boolean>;
  react(content: Reaction): Promise<void>;
  /** Replies unless it has. */
  reply(text: string): Promise<void>;
}

/** Undefined where the comment has been deleted. */
export async function openThread(job: JobOf<'comment'>, session: Session): Promise<Thread | undefined> {
  const { client, at, app } = session;
  const { issues, pulls, reactions } = client.rest;
  const onDiff = job.place === 'review';
  const target = { ...at, comment_id: job.comment };
  const request = onDiff ? pulls.getReviewComment(target) : issues.getComment(target);
  const comment = (await unless<Awaited<typeof request>>([404], request))?.data;
  if (!comment?.user) return undefined;
  const name = `${job.place}-${job.comment}`;
  const top = ('in_reply_to_id' in comment ? comment.in_reply_to_id : undefined) ?? comment.id;

  return {
    name,
    body: comment.body ?? '',
    author: comment.user.login,
    isFromBot: comment.user.type === 'Bot',
    postedAt: Date.parse(comment.created_at) / 1000,
    async isAnswered() {
      const list = onDiff ? reactions.listForPullRequestReviewComment : reactions.listForIssueComment;
      const login = await app.login();
      const left = await client.paginate(list, { ...target, per_page: 100 });
      return left.some(({ user, content }) => user?.login === login && content !== 'eyes');
    },
    async react(content) {
      const create = onDiff ? reactions.createForPullRequestReviewComment : reactions.createForIssueComment;
      // A locked conversation takes no reactions.
      await unless([403, 404], create({ ...target, content }));
    },
    reply: (text) => replyOnce(session, job.pull, { name, text, thread: onDiff ? top : undefined }),
  };
}

interface Reply {
  /** What it answers. */
  name: string;
  text: string;
  /** The first comment of a thread on the diff. Without it, the reply goes to the conversation. */
  thread?: number;
}

export async function replyOnce(
  { client, at, app }: Session,
  pull: number,
  { name, text, thread }: Reply,
): Promise<void> {
  const { issues, pulls } = client.rest;
  const earlier: Posted[] =
    thread === undefined
      ? await client.paginate(issues.listComments, { ...at, issue_number: pull, per_page: 100 })
      : await client.paginate(pulls.listReviewComments, { ...at, pull_number: pull, per_page: 100 });
  const login = await app.login();
  if (earlier.some((comment) => markOn(comment, 'reply', login) === name)) return;
  const body = marked('reply', name, text);
  if (thread === undefined) await issues.createComment({ ...at, issue_number: pull, body });
  else await pulls.createReplyForReviewComment({ ...at, pull_number: pull, comment_id: thread, body });
}
