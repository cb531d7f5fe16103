import { sync } from '../../gate/use-cases/sync.js';
import { printReport } from '../print-report.js';
import { save } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

interface Options {
  verbose?: boolean;
}

export default async function (terminal: Terminal, [dir]: [string?], { verbose }: Options): Promise<ExitCode> {
  return printReport(terminal, await save(terminal, dir, (tree) => sync(tree, terminal.host)), { short: !verbose });
}
