import { resolve } from 'node:path';
import { listed, shellWord } from '../../core/words.js';
import { decide } from '../../gate/use-cases/decide.js';
import { reportOf } from '../../gate/report.js';
import { init, type InitReport } from '../../init/init.js';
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
  if (terminal.format === 'json' || report.conclusion === 'error') return printReport(terminal, { ...report, notes });

  // The undecided symbols are listed below, as commands.
  const findings = report.findings.filter(({ code }) => code !== 'undecided-symbol');
  terminal.print(printable([...notes, ...proposalLines(report)].join('\n')));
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

function proposalLines({ proposals }: InitReport): string[] {
  if (proposals.length === 0) return [];
  return [
    '\nFunctions that decide with keys in your policies, likeliest first. Those with a * are in the configuration:',
    ...proposals.map(({ chosen, entry, keys }) => `  ${chosen ? '*' : ' '} ${entry}\n      ${listed(keys, 3)}`),
  ];
}

/** Each yes is saved at once, so that leaving early loses nothing. */
async function confirm(terminal: Terminal, root: string, suggestions: readonly Suggestion[]): Promise<Suggestion[]> {
  const confirmed: Suggestion[] = [];
  for (const suggestion of suggestions) {
    const { ledger, id } = suggestion;
    const answer = await terminal.ask?.(
      printable(`\n${placeOf(suggestion)} seems to read ${id}.\nMark it read? [y/N] `),
    );
    if (!/^y(?:es)?$/i.test(answer?.trim() ?? '')) continue;
    const { report } = await editFiles(root, (tree) => decide(tree, { ledger, id, status: 'read' }));
    if (report.conclusion === 'pass') confirmed.push(suggestion);
    else printReport(terminal, report);
  }
  return confirmed;
}

function nextSteps({ ledgers = [], suggestions }: InitReport, undecided: readonly SymbolOf[]): string[] {
  const command = ({ ledger, id }: SymbolOf, status: string): string =>
    `  pinledger decide ${shellWord(id)} ${status}${ledgers.length > 1 ? ` --ledger ${ledger}` : ''}`;
  const section = (heading: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : [`\n${heading}`, ...lines];
  return [
    ...section(
      'The policies seem to read these inputs. Confirm each one that they do:',
      suggestions
        .filter((suggestion) => undecided.some(isSame(suggestion)))
        .map((suggestion) => `${command(suggestion, 'read')}  # ${placeOf(suggestion)}`),
    ),
    ...section(
      'Nothing shows that they read these. Make a policy read each, or say why it is unread or plumbing:',
      undecided
        .filter((symbol) => !suggestions.some(isSame(symbol)))
        .map((symbol) => `${command(symbol, 'unread')} --reason ''`),
    ),
    '\nThen run `pinledger check`.',
  ];
}
