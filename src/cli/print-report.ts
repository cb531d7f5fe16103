import { inspect } from 'node:util';
import type { CannotRun } from '../core/cannot-run.js';
import { couldNotRun, type Conclusion } from '../gate/report.js';
import { renderSarif } from '../report/sarif.js';
import { renderShortReport } from '../report/short-report.js';
import { renderReport, type PrintedReport } from '../report/text-report.js';
import { wantsColour, type Streams } from './streams.js';
import { printJson, type ExitCode, type Terminal } from './terminal.js';

export const exitCodes: Record<Conclusion, ExitCode> = { pass: 0, fail: 1, error: 2 };

type Printer = Pick<Terminal, 'print' | 'colour'> & { format: string | undefined };

export function printReport(printer: Printer, report: PrintedReport, { short = false } = {}): ExitCode {
  const render = short ? renderShortReport : renderReport;
  if (printer.format === 'json') printJson(printer, report);
  else printer.print(printer.format === 'sarif' ? renderSarif(report) : render(report, printer.colour));
  return exitCodes[report.conclusion];
}

/** A program that asked for JSON or SARIF gets it on standard output even now; a person reads standard error. */
export function printFailure({ stdout, stderr, env }: Streams, format: string | undefined, error: CannotRun): void {
  const output = format === 'json' || format === 'sarif' ? stdout : stderr;
  printReport(
    { format, colour: wantsColour(output, env), print: (text) => output.write(`${text}\n`) },
    couldNotRun(error),
  );
  if (env.PINLEDGER_DEBUG) stderr.write(`${inspect(error.cause ?? error)}\n`);
}
