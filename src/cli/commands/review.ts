import { shellWord } from '../../core/words.js';
import { review } from '../../gate/use-cases/review.js';
import { baseTree } from '../../tree/base-tree.js';
import { printReview } from '../print-review.js';
import { checkoutAt } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function (
  terminal: Terminal,
  [dir]: [string?],
  { base, all }: { base?: string; all?: boolean },
): Promise<ExitCode> {
  const { host, cwd } = terminal;
  const head = checkoutAt(terminal, dir);
  const outcome = await review(await baseTree(host, head.directory ?? cwd, base), head, host);
  const words = ['pinledger', 'review', ...(base === undefined ? [] : ['--base', base])];
  return printReview(terminal, outcome, words.map(shellWord).join(' '), all);
}
