import { resolve } from 'node:path';
import { groupBy, unique } from '../../core/values.js';
import { listed, quoted, shellWord } from '../../core/words.js';
import { decide } from '../../gate/use-cases/decide.js';
import { reportOf } from '../../gate/report.js';
import { init, type InitReport } from '../../init/init.js';
import { proposalLines } from '../../init/proposal-text.js';
import type { Suggestion } from '../../init/suggestions.js';
import { printable, renderFindings } from '../../report/text.js';
import { absoluteLocation } from '../../source/location.js';
import { directoryTree } from '../../tree/directory-tree.js';
import { editFiles, saveEdits } from '../../tree/save-edits.js';
import { exitCodes, printReport } from '../print-report.js';
import type { ExitCode, Terminal } from '../terminal.js';

interface Options {
  presets: boolean;
  chart?: string[];
  source?: string;
  tag?: string;
  keys?: boolean;
}

interface SymbolOf {
  ledger: string;
  id: string;
}

export default async function (terminal: Terminal, [dir = '.']: [string?], options: Options): Promise<ExitCode> {
  const root = resolve(terminal.cwd, dir);
  // In the configuration, a path starts at the repository.
  const source =
    options.source && root !== terminal.cwd ? absoluteLocation(options.source, terminal.cwd) : options.source;
  const { report, edits } = await init(directoryTree(root, terminal.host), terminal.host, {
    ...options,
    charts: options.chart,
    source,
  });
  await saveEdits(root, edits);
  const notes = [...edits.map(({ path }) => `Wrote ${path}.`), ...(report.notes ?? [])];
  if (terminal.format === 'json' || report.conclusion === 'error' || report.audited)
    return printReport(terminal, { ...report, notes });

  // The undecided symbols are listed below, as commands.
  const findings = report.findings.filter(({ code }) => code !== 'undecided-symbol');
  terminal.print(printable([...notes, ...proposalLines(report.proposals)].join('\n')));
  if (findings.length > 0) terminal.print(`\n${renderFindings(findings, terminal.colour)}`);
  const confirmed = await confirm(terminal, root, report.suggestions);
  const undecided = (report.undecided ?? []).filter((symbol) => !confirmed.some(isSame(symbol)));
  terminal.print(printable(nextSteps(report, undecided).join('\n')));
  return undecided.length > 0 ? 1 : exitCodes[reportOf(findings).conclusion];
}

function isSame({ ledger, id }: SymbolOf): (other: SymbolOf) => boolean {
  return (other) => other.ledger === ledger && other.id === id;
}

function placeOf({ file, line }: Suggestion): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** Each yes is saved at once, so that leaving early loses nothing. */
async function confirm(terminal: Terminal, root: string, suggestions: readonly Suggestion[]): Promise<Suggestion[]> {
  const confirmed: Suggestion[] = [];
  for (const suggestion of suggestions) {
    const { ledger, id, lacking } = suggestion;
    const answer = await terminal.ask?.(
      printable(`\n${placeOf(suggestion)} seems to read ${id}.\nMark it read? [y/N] `),
    );
    if (!/^y(?:es)?$/i.test(answer?.trim() ?? '')) continue;
    const question = `The controller also tells apart ${listed(lacking.map(quoted))}. Why can the policy do without? `;
    const reason = lacking.length > 0 ? (await terminal.ask?.(printable(question)))?.trim() : undefined;
    const excusing = reason ? { excuse: lacking, reason } : {};
    const { report } = await editFiles(root, (tree) => decide(tree, { ledger, id, status: 'read', ...excusing }));
    if (report.conclusion === 'pass') confirmed.push(suggestion);
    else printReport(terminal, report);
  }
  return confirmed;
}

/** Two commands a ledger: one for what the policies seem to read, and one for the rest. */
function nextSteps({ ledgers = [], suggestions }: InitReport, undecided: readonly SymbolOf[]): string[] {
  const steps = [...groupBy(undecided, ({ ledger }) => ledger)].flatMap(([ledger, symbols]) => {
    const where = ledgers.length > 1 ? ` --ledger ${ledger}` : '';
    const read = suggestions.filter((suggestion) => symbols.some(isSame(suggestion)));
    const rest = symbols.filter((symbol) => !read.some(isSame(symbol))).map(({ id }) => id);
    const lacking = unique(read.flatMap((suggestion) => suggestion.lacking));
    const excuses = lacking.map((value) => ` --excuse${value.startsWith('-') ? '=' : ' '}${shellWord(value)}`).join('');
    const confirming = [
      '\nThe policies seem to read these inputs. Confirm those that they do:',
      ...read.map((suggestion) => `  # ${placeOf(suggestion)}: ${suggestion.id}`),
      ...(excuses
        ? [`  # The controller also tells apart ${listed(lacking.map(quoted))}. Handle that, or say why not.`]
        : []),
      `  pinledger decide ${read.map(({ id }) => shellWord(id)).join(' ')} read${excuses && `${excuses} --reason ''`}${where}`,
    ];
    const excusing = [
      `\nNothing shows that they read ${listed(rest, 4)}.`,
      'Go through those with `pinledger decide`, or give one reason for all:',
      `  pinledger decide '*' unread --reason ''${where}`,
    ];
    return [...(read.length > 0 ? confirming : []), ...(rest.length > 0 ? excusing : [])];
  });
  return [...steps, '\nThen run `pinledger check`.'];
}
