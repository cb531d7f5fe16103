import { closest } from '../../core/words.js';
import { code, table } from '../../report/markdown-text.js';
import { commandLines } from './command-lines.js';

export type Command =
  | { name: 'check' | 'fix' | 'sync' | 'prove' | 'verify' | 'help' }
  | { name: 'accept'; decision?: string }
  | { name: 'approve'; code: string }
  | { name: 'explain'; id: string }
  | { name: 'read'; id: string; evidence?: string }
  | { name: 'unread' | 'plumbing'; id: string; reason: string }
  | { name: 'excuse'; id: string; value: string; reason: string };

export interface Parsed {
  commands: Command[];
  /** In Markdown, each with the right usage. */
  mistakes: string[];
}

const USAGE: Record<Command['name'], [parameters: string, does: string]> = {
  check: ['', 'Checks the pull request again'],
  fix: ['', 'Commits the renames that the review found'],
  sync: ['', 'Commits the ledger as `pinledger sync` would write it'],
  read: [' <id> [evidence]', 'Records that the policy reads an input. The evidence is a string in the policy'],
  unread: [' <id> <reason>', 'Records why the policy cannot or will not read an input'],
  plumbing: [' <id> <reason>', 'Records why an input decides nothing'],
  excuse: [' <id> <value> <reason>', 'Records why the policy reads an input but can do without one of its values'],
  accept: [' [decision]', 'Records that changed logic or values were reviewed'],
  approve: [' <code>', 'Lets the pull request loosen the gate. The report gives the code'],
  explain: [' <id>', 'Shows where the controller reads an input'],
  prove: ['', 'Shows whether a test fails when the policy stops reading an input'],
  verify: ['', 'Shows the objects on which a policy and the controller disagree'],
  help: ['', 'Shows this table'],
};

const MAX_COMMANDS = 100;
const MAX_LINE_CHARACTERS = 2000;
const PLACEHOLDER = /^(<(id|value|reason|evidence|code)>|\[(evidence|decision)\])$/;

export function helpText(): string {
  const rows = Object.entries(USAGE).map(([name, [parameters, does]]) => [
    code(`/pinledger ${name}${parameters}`),
    does,
  ]);
  const rules =
    'Put each on a line of its own. Any part of an id that fits only one input will do. ' +
    'To give several a status, join them with commas, or write a pattern such as `field:*`, which takes only what is undecided.';
  return `${table(['Command', 'What it does'], rows)}\n\n${rules} Those that commit or approve need write access.`;
}

export function parseCommands(body: string): Parsed {
  const lines = commandLines(body);
  if (lines.length > MAX_COMMANDS)
    return { commands: [], mistakes: [`Give at most ${MAX_COMMANDS} commands at a time.`] };
  const results = lines.map(parseLine);
  return {
    commands: results.filter((result) => typeof result !== 'string'),
    mistakes: results.filter((result) => typeof result === 'string'),
  };
}

/** The code that a comment approves. */
export function approvalIn(commands: readonly Command[]): string | undefined {
  return commands.findLast((command) => command.name === 'approve')?.code;
}

function parseLine(line: string): Command | string {
  if (line.length > MAX_LINE_CHARACTERS) return `Keep a command under ${MAX_LINE_CHARACTERS} characters.`;
  const [word, parameters] = firstWord(line);
  const name = Object.keys(USAGE).find((known): known is Command['name'] => known === word.toLowerCase());
  if (!name) {
    const meant = closest(word, Object.keys(USAGE));
    const hint = meant ? `Did you mean ${usageOf(meant as Command['name'])}?` : '`/pinledger help` lists them.';
    return `There is no command ${code(word)}. ${hint}`;
  }
  const [first, rest] = firstWord(parameters);
  const command = [first, rest].some((part) => PLACEHOLDER.test(part))
    ? undefined
    : build(name, withoutShellQuotes(first), rest);
  return command ?? `${code(`/pinledger ${line}`)} is not complete or has too much. Write ${usageOf(name)}.`;
}

function build(name: Command['name'], first: string, rest: string): Command | undefined {
  switch (name) {
    case 'read':
      return first ? { name, id: first, evidence: unquoted(rest) || undefined } : undefined;
    case 'unread':
    case 'plumbing':
      return first && unquoted(rest) ? { name, id: first, reason: unquoted(rest) } : undefined;
    case 'excuse': {
      const [value, reason] = firstWord(rest);
      const isGiven = [first, value, unquoted(reason)].every((part) => part && !PLACEHOLDER.test(part));
      return isGiven ? { name, id: first, value, reason: unquoted(reason) } : undefined;
    }
    case 'explain':
      return first && !rest ? { name, id: first } : undefined;
    case 'approve':
      return first && !rest ? { name, code: first } : undefined;
    case 'accept':
      return rest ? undefined : { name, decision: first || undefined };
    default:
      return first ? undefined : { name };
  }
}

function usageOf(name: Command['name']): string {
  return code(`/pinledger ${name}${USAGE[name][0]}`);
}

function firstWord(text: string): [word: string, rest: string] {
  const [, word = '', rest = ''] = /^("(?:[^"\\]|\\.)*"(?!\S)|`[^`]*`(?!\S)|\S*)\s*(.*)$/s.exec(text) ?? [];
  return [unquoted(word), rest];
}

/** A pattern is often pasted as a shell needs it. */
function withoutShellQuotes(word: string): string {
  return /^'[^']*'$/.test(word) && word.includes('*') ? word.slice(1, -1) : word;
}

function unquoted(text: string): string {
  if (/^"([^"\\]|\\.)*"$/.test(text)) return text.slice(1, -1).replace(/\\(["\\])/g, '$1');
  return /^`[^`]*`$/.test(text) ? text.slice(1, -1) : text;
}
