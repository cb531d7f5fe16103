import { sync } from '../../gate/use-cases/sync.js';
import { runAndSave } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default function (terminal: Terminal, [dir]: [string?]): Promise<ExitCode> {
  return runAndSave(terminal, dir, (tree) => sync(tree, terminal.host));
}
