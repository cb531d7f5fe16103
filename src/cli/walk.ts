// Asks a person for the status of each undecided input.
import { count, listed, quoted } from '../core/words.js';
import type { Scope } from '../gate/facts/ledger-files.js';
import { decide, type Ruling } from '../gate/use-cases/decide.js';
import { undecidedInputs, type OpenInput } from '../gate/use-cases/undecided.js';
import { allOf } from '../ledger/varying.js';
import { printable } from '../report/text.js';
import { repositoryAt, save } from './repository.js';
import type { ExitCode, Terminal } from './terminal.js';

type Ask = NonNullable<Terminal['ask']>;
type Answer = Pick<Ruling, 'status' | 'reason' | 'evidence'>;

const CHOICES = ['read', 'unread', 'plumbing', 'quit'];

/** Each answer is saved at once, so that leaving early loses nothing. */
export async function walk(terminal: Terminal, ask: Ask, scope: Scope): Promise<ExitCode> {
  const inputs = await undecidedInputs(repositoryAt(terminal), terminal.host, scope);
  let decided = 0;
  let lastReason: string | undefined;
  for (const [index, input] of inputs.entries()) {
    terminal.print(printable(`\n${index + 1}/${inputs.length} ${described(input).join('\n    ')}`));
    const answer = await answerOn(ask, input, lastReason);
    if (answer === 'quit') break;
    if (!answer) continue;
    const ruling = { ...scope, ledger: input.ledger, id: input.id, ...answer, onlyUndecided: true };
    const { conclusion, findings, notes = [] } = await save(terminal, undefined, (tree) => decide(tree, ruling));
    terminal.print(printable([...findings.map(({ message }) => message), ...notes.slice(0, 1)].join('\n')));
    if (conclusion === 'pass') decided++;
    lastReason = answer.reason ?? lastReason;
  }
  const left = inputs.length - decided;
  terminal.print(
    left > 0 ? `\nStill undecided: ${count(left, 'input')}.` : 'Nothing is undecided. Run `pinledger check`.',
  );
  return 0;
}

function described({ id, ledger, decisions, symbol, policyLines }: OpenInput): string[] {
  const fact = (title: string, texts: string[]): string[] => (texts.length > 0 ? [`${title} ${listed(texts)}`] : []);
  const places = policyLines.map(({ file, line }) => (line === undefined ? file : `${file}:${line}`));
  return [
    id,
    `in ${listed(decisions)} of ${ledger}`,
    ...fact('read from', allOf(symbol.object)),
    ...fact('compared with', allOf(symbol.values).map(quoted)),
    ...fact('set to', allOf(symbol.value).map(quoted)),
    ...allOf(symbol.why),
    ...fact('seems to be read at', places),
  ];
}

/** An empty answer skips the input, and is all that comes once input has ended. */
async function answerOn(ask: Ask, input: OpenInput, lastReason?: string): Promise<Answer | 'quit' | undefined> {
  const typed = (await ask('[r]ead, [u]nread, [p]lumbing, [q]uit, or Enter to skip: ')).trim().toLowerCase();
  if (typed === '') return undefined;
  const status = CHOICES.find((choice) => choice.startsWith(typed));
  if (status === undefined) return answerOn(ask, input, lastReason);
  if (status === 'quit') return status;
  if (status === 'read') {
    if (input.hasEvidence) return { status };
    const evidence = (await ask('Which text in the policy shows it? ')).trim();
    return evidence ? { status, evidence } : undefined;
  }
  const given = (await ask(lastReason ? 'Why? (= repeats the last reason) ' : 'Why? ')).trim();
  const reason = given === '=' ? lastReason : given;
  return reason ? { status, reason } : undefined;
}
