import { accept } from '../../gate/use-cases/accept.js';
import { decide } from '../../gate/use-cases/decide.js';
import { orCouldNotRun, reportOf, type Outcome, type Report } from '../../gate/report.js';
import { sync } from '../../gate/use-cases/sync.js';
import { findingList, patchOf } from '../../report/markdown-parts.js';
import { paragraphs, text } from '../../report/markdown-text.js';
import type { Host } from '../../host/host.js';
import { queriesIn } from '../../ledger/resolve-id.js';
import { withEdits } from '../../tree/memory-tree.js';
import type { Tree } from '../../tree/tree.js';
import { commitToPull, isBehind, lacksRulings, requestsIn } from './commit.js';
import { draftOn, type Draft } from './draft.js';
import { requireMerged, unlessOutage } from '../jobs/judge.js';
import type { Memory, Ruling } from './memory.js';
import type { Command } from './parse-commands.js';
import type { Comparison } from '../api/clone.js';
import { comparePull, hostFor, type Pull } from '../api/pull.js';
import { hasWriteAccess } from '../api/repo.js';
import { applyAgain, reviewItemsIn, rulingsBetween } from './rulings.js';
import type { Session } from '../api/session.js';
import { reviewChange, termsOf } from '../jobs/review.js';
import { findStatusComment } from '../jobs/status-comment.js';

/** A person's wish to change a branch: its ledger, or the names that the review found. */
interface Amendment {
  name: string;
  by: string;
  /** When it was made, in seconds since the epoch. */
  at: number;
  commands: readonly Command[];
}

export interface Answer {
  /** In Markdown. Absent where the result speaks for itself. */
  text?: string;
  isRefusal?: boolean;
}

const UNSEEN =
  'What there is to accept changed before this comment was handled. Read the latest report (`/pinledger check` posts one), then accept again.';

const UNSEEN_INPUTS =
  'The pattern fits an input that had not been reported when this comment was written. Read the latest report (`/pinledger check` posts one), then try again.';

const BEHIND =
  'Nothing was committed, because the base has a newer ledger than this branch. Merge or rebase, and pinledger will report what is left to do.';

const BEHIND_RENAMES =
  'Nothing was committed, because the base has changed a file that needs a rename. Merge or rebase, and comment `/pinledger fix` again.';

export function changesBranch({ name }: Command): boolean {
  return name === 'fix' || changesLedger(name);
}

function changesLedger(name: Command['name']): boolean {
  return ['sync', 'read', 'unread', 'plumbing', 'excuse', 'accept'].includes(name);
}

export function refusal(why: string): Answer {
  return { text: paragraphs(why, 'Nothing was changed.'), isRefusal: true };
}

/** Makes the renames, syncs the ledger, applies all the commands or none, and makes one commit. */
export async function amend(session: Session, pull: Pull, amendment: Amendment): Promise<Answer> {
  const names = amendment.commands.map(({ name }) => name);
  const fixes = names.includes('fix');
  const onlyFixes = fixes && !names.some(changesLedger);
  if (!(await hasWriteAccess(session, amendment.by)))
    return refusal(
      `${onlyFixes ? 'Committing the renames' : 'Changing the ledger'} needs write access to this repository.`,
    );
  const comparison = await comparePull(session, pull);
  const request = onlyFixes ? `fix-${amendment.name}` : amendment.name;
  if (requestsIn(await comparison.messages()).includes(request)) return {};
  const host = await hostFor(session, pull, comparison);

  const draft = draftOn(comparison.merged, []);
  const refused = fixes ? await makeRenames(comparison, host, draft) : undefined;
  if (refused !== undefined) return refusal(refused);
  if (isBehind(comparison, draft.edits())) return { text: BEHIND_RENAMES };
  const rulings = onlyFixes ? [] : await amendLedger(session, pull, comparison, { host, draft, amendment });
  if (typeof rulings === 'string') return refusal(rulings);
  const edits = draft.edits();
  if (edits.length === 0)
    return {
      text: `${onlyFixes ? 'The review has no renames' : 'The ledger already says that'}, so there is nothing to commit.`,
    };
  if (isBehind(comparison, edits)) return { text: BEHIND };

  const inLedger = rulings.length > 0 ? 'Record decisions in the ledger' : 'Sync the ledger';
  const headline = onlyFixes ? 'Rename what the bump renames' : `${inLedger}${fixes ? ', with the renames' : ''}`;
  const obstacle = await commitToPull(session, pull, { headline, edits, rulings, request });
  if (obstacle === undefined) return {};
  const patch = fixes ? patchOf(edits, 'The change', 'review --format patch') : patchOf(edits);
  return { text: paragraphs(`pinledger cannot commit here: ${text(obstacle)}. Apply this instead.`, patch) };
}

/** Puts the review's renames into the draft, or returns why that cannot be done. */
async function makeRenames(comparison: Comparison, host: Host, draft: Draft): Promise<string | undefined> {
  const terms = await termsOf(comparison);
  if (terms.review === 'off') return 'The base branch has `review: off`.';
  const { report, edits } = await orCouldNotRun(async () => {
    requireMerged(comparison);
    return (await reviewChange(comparison, host, terms)) ?? { report: reportOf([]), edits: [] };
  });
  if (report.conclusion === 'error' && edits.length === 0) return errorsOf(unlessOutage({ report, edits }).report);
  // A link is mended with its target. Writing to it would replace it.
  const links = edits.length > 0 ? await comparison.links() : [];
  draft.apply(edits.filter(({ path }) => !links.includes(path)));
  return undefined;
}

/** Syncs the draft's ledger and records the rulings in it. Returns them, or why it cannot be done. */
async function amendLedger(
  session: Session,
  pull: Pull,
  comparison: Comparison,
  { host, draft, amendment }: { host: Host; draft: Draft; amendment: Amendment },
): Promise<Ruling[] | string> {
  const synced = unlessOutage(
    await orCouldNotRun(() => sync(withEdits(requireMerged(comparison), draft.edits()), host)),
  );
  // No ledger is reported where something kept all of them from being synced.
  if (!synced.report.ledgers?.length) return errorsOf(synced.report);
  draft.apply(synced.edits);
  return recordRulings(session, pull, comparison, draft, amendment);
}

/** Puts into the draft what the branch has lost, and then the commands. Returns all of it, or why it cannot be done. */
async function recordRulings(
  session: Session,
  pull: Pull,
  comparison: Comparison,
  draft: Draft,
  amendment: Amendment,
): Promise<Ruling[] | string> {
  const comment = await findStatusComment(session, pull);
  const { memory } = comment;
  const lost = (await lacksRulings(comparison)) ? memory.rulings : [];
  const restored = await applyAgain(draft, lost, (login) => hasWriteAccess(session, login));
  const made = await applyCommands(draft, amendment, memory);
  if (typeof made === 'string') return made;

  // Remembered before the commit, because afterwards a second attempt could not tell what was ruled on.
  const kept = memory.rulings.filter((old) => !made.some(({ on }) => on === old.on));
  if (made.length > 0) await comment.write({ memory: { ...memory, rulings: [...kept, ...made] } });
  return [...restored, ...made];
}

/** The rulings that the commands make, or why they cannot be followed. */
async function applyCommands(
  draft: Draft,
  { commands, by, at }: Amendment,
  { shown }: Memory,
): Promise<Ruling[] | string> {
  const isUnseen = ({ on }: Ruling): boolean => (shown[on] ?? Infinity) > at;
  const rulings: Ruling[] = [];
  for (const command of commands) {
    const before = await reviewItemsIn(draft.tree());
    const outcome = await useCaseFor(command, draft.tree());
    if (outcome?.report.conclusion === 'error') return errorsOf(outcome.report);
    draft.apply(outcome?.edits ?? []);
    const made = rulingsBetween(before, await reviewItemsIn(draft.tree()), by);
    if (made.some((ruling) => isUnseen(ruling) && isByPattern(command, ruling))) return UNSEEN_INPUTS;
    rulings.push(...made);
  }
  return rulings.some((ruling) => !ruling.symbol && isUnseen(ruling)) ? UNSEEN : rulings;
}

function isByPattern(command: Command, { symbol }: Ruling): boolean {
  if (!symbol || !('id' in command)) return false;
  return queriesIn(command.id, [symbol.id]).every(
    ({ query, isPattern }) => isPattern || !symbol.id.toLowerCase().includes(query.toLowerCase()),
  );
}

function useCaseFor(command: Command, tree: Tree): Promise<Outcome> | undefined {
  switch (command.name) {
    case 'read':
      return decide(tree, { id: command.id, status: command.name, evidence: command.evidence });
    case 'unread':
    case 'plumbing':
      return decide(tree, { id: command.id, status: command.name, reason: command.reason });
    case 'excuse':
      return decide(tree, { id: command.id, status: 'read', excuse: [command.value], reason: command.reason });
    case 'accept':
      return accept(tree, { decision: command.decision });
    default:
      return undefined;
  }
}

function errorsOf({ findings }: Report): string {
  return findingList(findings.filter(({ severity }) => severity === 'error'));
}
