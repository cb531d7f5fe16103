import { runAction } from '../../github/action/run-action.js';
import { exitCodes } from '../print-report.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function action(terminal: Terminal): Promise<ExitCode> {
  const isJson = terminal.format === 'json';
  // The runner reads commands from standard error too.
  const report = await runAction(terminal.host.env, (line) =>
    isJson ? terminal.host.progress(line) : terminal.print(line),
  );
  if (isJson) printJson(terminal, report);
  return exitCodes[report.conclusion];
}
