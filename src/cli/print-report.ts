import { inspect } from 'node:util';
import type { CannotRun } from '../core/cannot-run.js';
import { couldNotRun, type Conclusion, type Report } from '../gate/report.js';
import { renderFindings } from '../report/text.js';
import { wantsColour, type Streams } from './streams.js';
import { printJson, type ExitCode, type Terminal } from './terminal.js';

export const exitCodes: Record<Conclusion, ExitCode> = { pass: 0, fail: 1, error: 2 };

export function printReport(terminal: Terminal, report: Report): ExitCode {
  if (terminal.format === 'json') printJson(terminal, report);
  else terminal.print(renderFindings(report.findings, terminal.colour));
  return exitCodes[report.conclusion];
}

export function printFailure({ stdout, stderr, env }: Streams, format: string | undefined, error: CannotRun): void {
  const report = couldNotRun(error);
  if (format === 'json') printJson({ print: (text) => stdout.write(`${text}\n`) }, report);
  else stderr.write(`${renderFindings(report.findings, wantsColour(stderr, env))}\n`);
  if (env.PINLEDGER_DEBUG) stderr.write(`${inspect(error.cause ?? error)}\n`);
}
