import { CannotRun } from '../../core/cannot-run.js';
import { explain } from '../../gate/use-cases/explain.js';
import { prove } from '../../gate/use-cases/prove.js';
import { verify } from '../../gate/use-cases/verify.js';
import { sha256 } from '../../host/cache.js';
import { renderExplanations, renderProof, renderVerification } from '../../report/markdown-answers.js';
import { asManyAsFit, item, paragraphs, text } from '../../report/markdown-text.js';
import { amend, changesBranch, refusal, type Answer } from './amend.js';
import { answerApproval } from './approve.js';
import type { Job, JobOf } from '../jobs/job.js';
import { requireMerged, unlessOutage } from '../jobs/judge.js';
import { approvalIn, helpText, parseCommands, type Command, type Parsed } from './parse-commands.js';
import { comparePull, hostFor, readPull, type Pull } from '../api/pull.js';
import type { Session } from '../api/session.js';
import { openThread, replyOnce, type Thread } from './thread.js';

const MAX_REPLY_BYTES = 60_000;
const EDITED = 'This comment was edited before it was handled. Post the commands in a new one.';

/** Follows the commands in a comment, and answers with a reaction and at most one reply. */
export async function followComment(job: JobOf<'comment'>, session: Session): Promise<Job[]> {
  const thread = await openThread(job, session);
  if (!thread || thread.isFromBot) return [];
  const parsed = parseCommands(thread.body);
  if (parsed.commands.length + parsed.mistakes.length === 0) return [];

  const pull = await readPull(session, job.pull);
  // Others can edit a comment, and it would still bear its author's name.
  const refused = job.digest === undefined || job.digest === sha256(thread.body) ? whyRefused(parsed, pull) : EDITED;
  if (!(await thread.isAnswered())) {
    await thread.react('eyes');
    const answers = refused ? [refusal(refused)] : await answersTo(parsed.commands, thread, pull, session);
    const texts = answers.flatMap((answer) => answer.text ?? []);
    if (texts.length > 0) await thread.reply(asManyAsFit(texts, MAX_REPLY_BYTES, (some) => some.join('\n\n---\n\n')));
    await thread.react(answers.some(({ isRefusal }) => isRefusal) ? 'confused' : '+1');
  }

  if (refused || !parsed.commands.some(({ name }) => name === 'check' || name === 'approve')) return [];
  const { version, installation, delivery, repository } = job;
  const check = { kind: 'check-pull', pull: pull.number, head: pull.head, rerun: thread.name } as const;
  return [{ version, installation, delivery, repository, ...check }];
}

function whyRefused({ mistakes }: Parsed, pull: Pull): string | undefined {
  if (!pull.isOpen) return 'This pull request is closed.';
  const list = (some: readonly string[]): string => some.map((mistake) => item('-', mistake)).join('\n');
  return asManyAsFit(mistakes, MAX_REPLY_BYTES / 2, list) || undefined;
}

async function answersTo(
  commands: readonly Command[],
  thread: Thread,
  pull: Pull,
  session: Session,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  const code = approvalIn(commands);
  if (code) answers.push(await answerApproval(session, pull, thread.author, code));
  if (commands.some(changesBranch)) {
    answers.push(await amend(session, pull, { name: thread.name, by: thread.author, at: thread.postedAt, commands }));
  }
  // Anyone may ask, so a question that is repeated is answered once.
  for (const command of new Map(commands.map((each) => [JSON.stringify(each), each])).values()) {
    if (command.name === 'help') answers.push({ text: helpText() });
    if (['explain', 'prove', 'verify'].includes(command.name))
      answers.push(await answerQuestion(command, pull, session));
  }
  return answers;
}

async function answerQuestion(command: Command, pull: Pull, session: Session): Promise<Answer> {
  const comparison = await comparePull(session, pull);
  const host = await hostFor(session, pull, comparison);
  try {
    const tree = requireMerged(comparison);
    if (command.name === 'explain') return { text: renderExplanations(await explain(tree, host, command.id)) };
    if (command.name === 'verify') return { text: renderVerification(unlessOutage(await verify(tree, host)).report) };
    return { text: renderProof(unlessOutage(await prove(tree, host)).report) };
  } catch (error) {
    if (!(error instanceof CannotRun) || error.transient) throw error;
    return { text: text(error.message), isRefusal: true };
  }
}

/** The check run's button, which stands for the head that it was shown on. */
export async function followButton(job: JobOf<'button'>, session: Session): Promise<void> {
  const pull = await readPull(session, job.pull);
  if (!pull.isOpen || pull.head !== job.head) return;
  const name = `button-${job.head}`;
  const { text } = await amend(session, pull, { name, by: job.sender, at: 0, commands: [] });
  if (text) await replyOnce(session, job.pull, { name, text });
}

export async function giveUpOnCommand(
  job: JobOf<'comment' | 'button'>,
  cause: string,
  session: Session,
): Promise<void> {
  const words = (retry: string): string => paragraphs(`pinledger could not do that: ${text(cause)}`, retry);
  if (job.kind === 'button') {
    await replyOnce(session, job.pull, {
      name: `button-${job.head}`,
      text: words('To try again, comment `/pinledger sync`.'),
    });
    return;
  }
  const thread = await openThread(job, session);
  if (!thread || (await thread.isAnswered())) return;
  await thread.reply(words('To try again, post the comment again.'));
  await thread.react('confused');
}
