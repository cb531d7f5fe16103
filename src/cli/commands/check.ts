import { CannotRun } from '../../core/cannot-run.js';
import { check } from '../../gate/use-cases/check.js';
import { printReport } from '../print-report.js';
import { repositoryAt } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

interface Options {
  offline?: boolean;
  latest?: boolean;
  verbose?: boolean;
}

export default async function (
  terminal: Terminal,
  [dir]: [string?],
  { offline, latest, verbose }: Options,
): Promise<ExitCode> {
  if (offline && latest) throw new CannotRun('usage', '--latest asks the chart repository. Leave out --offline.');
  const tree = repositoryAt(terminal, dir);
  const { report, edits } = latest
    ? await (await import('../../gate/use-cases/look-ahead.js')).lookAhead(tree, terminal.host)
    : await check(tree, terminal.host, { offline });
  const patch = edits.length > 0 ? (await import('../../report/diff.js')).unifiedDiff(edits) : undefined;
  return printReport(terminal, { ...report, patch }, { short: !verbose });
}
