import { decide, type Ruling } from '../../gate/use-cases/decide.js';
import { runAndSave } from '../repository.js';
import type { ExitCode, Terminal } from '../terminal.js';

type Options = Omit<Ruling, 'id' | 'status'>;

export default function (terminal: Terminal, [id, status]: [string, string], options: Options): Promise<ExitCode> {
  return runAndSave(terminal, undefined, (tree) => decide(tree, { ...options, id, status }));
}
