import { prove } from '../../gate/use-cases/prove.js';
import { printReport } from '../print-report.js';
import { repositoryAt } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function (terminal: Terminal, [dir]: [string?]): Promise<ExitCode> {
  const { report } = await prove(repositoryAt(terminal, dir), terminal.host);
  return printReport(terminal, report);
}
