import { accept } from '../../gate/use-cases/accept.js';
import type { Scope } from '../../gate/facts/ledger-files.js';
import { runAndSave } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default function (terminal: Terminal, [decision]: [string?], { ledger }: Scope): Promise<ExitCode> {
  return runAndSave(terminal, undefined, (tree) => accept(tree, { ledger, decision }));
}
