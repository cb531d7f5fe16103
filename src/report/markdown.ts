import type { Code } from '../core/codes.js';
import type { Finding } from '../core/finding.js';
import { unique } from '../core/values.js';
import { count, listed, shellWord } from '../core/words.js';
import type { Change, Outcome, Report } from '../gate/report.js';
import { mergedFindings, movedKeys } from './causes.js';
import { readCommand, wordedFor, type Controls } from './markdown-commands.js';
import {
  BYTES,
  bumpOf,
  changeTable,
  coverageList,
  findingList,
  hasMoved,
  patchOf,
  upstreamDiffs,
} from './markdown-parts.js';
import type { LinkTo } from './markdown-parts.js';
import { asManyAsFit, fenced, folded, item, oneLine, paragraphs, table, text } from './markdown-text.js';

export interface View {
  controls: Controls;
  linkTo?: LinkTo;
  /** The branch lacks the ledger that was judged, so nothing can be recorded on it yet. */
  isBehind?: boolean;
}

type Task = 'weakened' | 'dropped' | 'decide' | 'disagree' | 'review' | 'sync' | 'fix';

const TASK_OF: Partial<Record<Code, Task>> = {
  'gate-weakened': 'weakened',
  'reads-dropped-input': 'dropped',
  'undecided-symbol': 'decide',
  'policy-disagrees': 'disagree',
  'symbol-removed': 'review',
  'symbol-changed': 'review',
  'logic-changed': 'review',
  'value-drift': 'review',
  'entry-unused': 'review',
  'stale-ledger': 'sync',
};

const ROW_OF: Partial<Record<Code, Change['kind']>> = {
  'symbol-removed': 'removed',
  'symbol-changed': 'changed',
  'logic-changed': 'logic',
  'value-drift': 'value',
};

function errorsFor({ findings }: Report, task: Task): Finding[] {
  return findings.filter(({ severity, code }) => severity === 'error' && (TASK_OF[code] ?? 'fix') === task);
}

/** The verdict in one line of plain text. */
export function headline(report: Report): string {
  if (report.conclusion === 'error') return 'Could not run';
  if (report.conclusion === 'pass') {
    // It may have been switched off altogether, so the title must not vouch for the policies.
    if (report.findings.some(({ code }) => code === 'gate-weakened')) return 'Passes, but the gate is loosened';
    if (report.ledgers?.length === 0) return 'The configuration is valid';
    if (
      report.ledgers?.some(({ quietBump, unresolved, mayHaveChanged }) => mayHaveChanged ?? (quietBump && unresolved))
    )
      return 'No change found in the code that could be followed';
    const isQuietBump = report.ledgers?.some(({ quietBump }) => quietBump);
    return isQuietBump ? 'This bump changes no decision' : 'The policies account for every input';
  }
  const amount = (task: Task): number => errorsFor(report, task).length;
  const dropped = unique(errorsFor(report, 'dropped').map(({ symbol }) => symbol)).length;
  const tasks = [
    amount('weakened') > 0 && 'the gate is loosened',
    dropped > 0 && `the policy reads ${count(dropped, 'dropped input')}`,
    amount('disagree') > 0 && `${count(amount('disagree'), 'object')} that the policy gets wrong`,
    amount('decide') > 0 && `${count(amount('decide'), 'input')} to decide`,
    amount('review') > 0 && `${count(amount('review'), 'change')} to review`,
    amount('fix') > 0 && `${count(amount('fix'), 'problem')} to fix`,
  ].filter((task) => task !== false);
  return (listed(tasks) || 'the ledger needs a sync').replace(/^./, (first) => first.toUpperCase());
}

/** What changed, then what to do, then the detail. It goes under a heading or a check run's title. */
export function renderOutcome({ report: given, edits }: Outcome, view: View): string {
  const report = { ...given, findings: wordedFor(view.controls, given.findings) };
  const weakened = report.findings.filter(({ code }) => code === 'gate-weakened');
  const remarks = report.findings.filter(({ code, severity }) => severity !== 'error' && code !== 'gate-weakened');
  const dropped = mergedFindings(errorsFor(report, 'dropped'), []);
  const changes = report.changes ?? [];
  return paragraphs(
    weakened.length > 0 && paragraphs('**This change loosens the gate.**', findingList(weakened, view.linkTo)),
    dropped.length > 0 &&
      paragraphs('**The controller dropped what the policy reads.**', findingList(dropped, view.linkTo)),
    report.conclusion === 'pass' ? examined(report) : bumps(report),
    changeTable(changes),
    report.conclusion === 'error' ? cause(report, view) : steps({ report, edits }, view),
    coverageList(report),
    upstreamDiffs(changes),
    report.conclusion === 'fail' && patchOf(edits),
    remarks.length > 0 && folded(count(remarks.length, 'remark'), findingList(remarks, view.linkTo)),
  );
}

export function bumps({ ledgers = [], changes = [] }: Report): string {
  const concerned = ledgers.filter((each) => hasMoved(each) || changes.some(({ ledger }) => ledger === each.name));
  const lines = unique(concerned.map((ledger) => `**${text(bumpOf(ledger))}**`));
  return asManyAsFit(lines, BYTES.commands / 4, (some) => some.join('<br>'));
}

function examined({ ledgers }: Report): string {
  if (!ledgers?.length) return 'There is no ledger, so no policy was checked.';
  const rows = ledgers.map((ledger) => [
    text(ledger.name),
    text(bumpOf(ledger)),
    ...[ledger.decisions, ledger.symbols, ledger.tests ?? 0].map(String),
  ]);
  const header = ['Ledger', 'Chart', 'Decisions', 'Inputs', 'Policy tests'];
  return asManyAsFit(rows, BYTES.findings, (some) => table(header, some));
}

function cause(report: Report, { controls, linkTo }: View): string {
  const causes = report.findings.filter(({ code, severity }) => severity === 'error' && code !== 'gate-weakened');
  const retry = controls === 'terminal' ? 're-run this check' : 're-run this check or comment `/pinledger check`';
  return paragraphs(findingList(causes, linkTo), `There is no verdict yet. To try again, ${retry}.`);
}

function steps({ report, edits }: Outcome, view: View): string {
  const { controls, linkTo } = view;
  const [undecided, review, fix] = [report.undecided ?? [], errorsFor(report, 'review'), errorsFor(report, 'fix')];
  const disagree = errorsFor(report, 'disagree');
  // In a comment, deciding and accepting sync the ledger too.
  const syncIsImplied = controls !== 'terminal' && undecided.length + review.length > 0;
  const all = [
    view.isBehind === true && '**Update the branch** by a merge or a rebase, because its base has a newer ledger.',
    errorsFor(report, 'weakened').length > 0 && approveStep(report, controls),
    disagree.length > 0 && paragraphs('**Make the policy agree with the controller:**', findingList(disagree, linkTo)),
    errorsFor(report, 'sync').length > 0 && !syncIsImplied && syncStep(edits.length > 0 ? controls : 'terminal'),
    report.conclusion === 'fail' && undecided.length > 0 && decideStep(report, controls),
    review.length > 0 && reviewStep(report, view),
    fix.length > 0 && paragraphs(`**Fix ${fix.length === 1 ? 'this' : 'these'}:**`, findingList(fix, linkTo)),
  ].filter((step) => step !== false);
  const numbered = all.length > 1 ? all.map((step, index) => item(`${index + 1}.`, step)) : all;
  return all.length > 0 ? paragraphs('#### What to do', ...numbered) : '';
}

function approveStep({ approvalCode }: Report, controls: Controls): string {
  if (!approvalCode) return '**Undo the loosening.**';
  return paragraphs(
    '**Undo the loosening, or approve it.** Someone with write access reads the change to the configuration, and comments:',
    fenced(`/pinledger approve ${approvalCode}`),
    controls === 'terminal' && 'Then re-run this job. Its token needs `pull-requests: read` to see the comment.',
  );
}

function syncStep(controls: Controls): string {
  return controls === 'commit'
    ? '**Sync the ledger:** comment `/pinledger sync`, or press **Sync ledger** on the check run.'
    : '**Sync the ledger:** run `pinledger sync` or apply the patch below, and commit the result.';
}

function decideStep({ undecided = [], changes = [], findings }: Report, controls: Controls): string {
  const inTerminal = controls === 'terminal';
  // A key that a policy has, under its old name or its new, keeps a command of its own.
  const inPolicies = findings.flatMap(({ policies, symbol, replacedBy }) => (policies ? [symbol, replacedBy] : []));
  const moves = movedKeys(
    undecided.map(({ id }) => id).filter((id) => !inPolicies.includes(id)),
    changes,
  );
  const single = undecided.filter(({ id }) => !moves.some(([, ids]) => ids.includes(id)));
  const commands = unique(single.map((symbol) => readCommand(symbol, controls)));
  const together = moves.map(([pattern, ids]) =>
    paragraphs(
      `${commands.length > 0 ? 'Then decide' : '**Decide**'} the ${count(ids.length, 'key')} that moved to a new prefix and that no policy has:`,
      fenced(
        inTerminal
          ? `pinledger decide ${shellWord(oneLine(pattern))} unread --reason <why>`
          : `/pinledger unread ${oneLine(pattern)} <reason>`,
      ),
    ),
  );
  const rest = asManyAsFit(together, BYTES.commands / 4, (some) => paragraphs(...some));
  if (commands.length === 0) return rest;
  const reason = inTerminal ? 'a `--reason`' : 'your reason at the end';
  return paragraphs(
    `**Decide ${commands.length === 1 ? 'the' : 'each'} input.** If the policy reads it, ${inTerminal ? 'run' : 'comment'}:`,
    asManyAsFit(commands, BYTES.commands, (some) => fenced(some.join('\n'))),
    `If not, replace \`read\` with \`unread\` (or \`plumbing\`, if it decides nothing), and add ${reason}.`,
    rest,
  );
}

function reviewStep(report: Report, { controls, linkTo }: View): string {
  const accept = controls === 'terminal' ? 'run `pinledger accept`' : 'comment `/pinledger accept`';
  // An `accept` covers all of them, so each must be in sight.
  const untabled = errorsFor(report, 'review').filter((finding) => !isTabled(finding, report.changes ?? []));
  return paragraphs(
    `**Review what changed.** Once the policy agrees with it, ${accept}.`,
    findingList(untabled, linkTo),
  );
}

function isTabled({ code, message }: Finding, changes: readonly Change[]): boolean {
  return changes.some(
    ({ kind, decision, subject }) => kind === ROW_OF[code] && message.includes(decision) && message.includes(subject),
  );
}
