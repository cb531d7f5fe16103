import { CannotRun } from '../../core/cannot-run.js';
import { decide, type Ruling } from '../../gate/use-cases/decide.js';
import { runAndSave } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

type Options = Omit<Ruling, 'id' | 'status'>;

export default async function (terminal: Terminal, [words]: [string[]], options: Options): Promise<ExitCode> {
  const [id, status] = [words.slice(0, -1), words.at(-1)];
  if (status !== undefined && id.length > 0)
    return runAndSave(terminal, undefined, (tree) => decide(tree, { ...options, id, status }));
  const { ledger, decision, reason, evidence, policy, rule, excuse } = options;
  if (status !== undefined || !terminal.ask || (reason ?? evidence ?? policy ?? rule ?? excuse) !== undefined) {
    const message = 'Give one or more ids and then a status. On a terminal, `pinledger decide` alone asks for each.';
    throw new CannotRun('usage', message);
  }
  return (await import('../walk.js')).walk(terminal, terminal.ask, { ledger, decision });
}
