import { shellWord } from '../../core/words.js';
import { audit } from '../../gate/use-cases/audit.js';
import { printReview } from '../print-review.js';
import { checkoutAt } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function (
  terminal: Terminal,
  [dir]: [string?],
  { chart, all }: { chart?: string[]; all?: boolean },
): Promise<ExitCode> {
  const outcome = await audit(checkoutAt(terminal, dir), terminal.host, { charts: chart });
  const words = ['pinledger', 'audit', ...(chart ?? []).flatMap((name) => ['--chart', name])];
  return printReview(terminal, outcome, words.map(shellWord).join(' '), all);
}
