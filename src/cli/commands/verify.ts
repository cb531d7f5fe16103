import { verify } from '../../gate/use-cases/verify.js';
import { printReport } from '../print-report.js';
import { repositoryAt } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function (terminal: Terminal, [dir]: [string?]): Promise<ExitCode> {
  const { report } = await verify(repositoryAt(terminal, dir), terminal.host);
  return printReport(terminal, report);
}
