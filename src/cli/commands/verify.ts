import { CannotRun } from '../../core/cannot-run.js';
import { verify, type VerifyOptions } from '../../gate/use-cases/verify.js';
import { printReport } from '../print-report.js';
import { repositoryAt, runAndSave } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function (terminal: Terminal, [dir]: [string?], options: VerifyOptions): Promise<ExitCode> {
  if (options.propose && options.writeTests)
    throw new CannotRun('usage', 'Tests come from a mirror that a person has confirmed. Leave out --write-tests.');
  if (options.writeTests) return runAndSave(terminal, dir, (tree) => verify(tree, terminal.host, options));
  const { report } = await verify(repositoryAt(terminal, dir), terminal.host, options);
  return printReport(terminal, report);
}
