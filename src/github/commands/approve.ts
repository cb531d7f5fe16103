import { weakenings } from '../../gate/verdicts/weakened.js';
import { findingList } from '../../report/markdown-parts.js';
import { paragraphs } from '../../report/markdown-text.js';
import { comparePull, type Pull } from '../api/pull.js';
import { hasWriteAccess } from '../api/repo.js';
import type { Session } from '../api/session.js';
import { approvalCode } from '../jobs/consent.js';
import type { Answer } from './amend.js';

const UNSEEN =
  'That code does not name what this pull request loosens now. Read the latest report and the change to the configuration, then approve with the code given there.';

/** Only answers. The comment is the approval, and the check that follows reads it. */
export async function answerApproval(session: Session, pull: Pull, by: string, code: string): Promise<Answer> {
  const refused = (text: string): Answer => ({ text, isRefusal: true });
  if (!(await hasWriteAccess(session, by))) return refused('Approving needs write access to this repository.');
  const comparison = await comparePull(session, pull);
  if (comparison.conflicts) return refused('This branch conflicts with its base. Merge or rebase it first.');
  const loosened = await weakenings(comparison.base, comparison.merged);
  if (loosened.length === 0) return refused('This pull request loosens nothing, so there is nothing to approve.');
  if (code !== (await approvalCode(comparison, loosened))) return refused(UNSEEN);
  return { text: paragraphs('Approved, until the configuration changes again:', findingList(loosened)) };
}
