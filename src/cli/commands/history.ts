import { history } from '../../derive/history.js';
import { historyText } from '../../report/derivation.js';
import { absoluteLocation } from '../../source/source.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function historyCommand(
  terminal: Terminal,
  [source]: [string],
  { from, to, entry, opaque }: { from: string; to: string; entry: string[]; opaque?: string[] },
): Promise<ExitCode> {
  const found = await history(terminal.host, absoluteLocation(source, terminal.cwd), { from, to }, entry, { opaque });
  if (terminal.format === 'json') printJson(terminal, found);
  else terminal.print(historyText(found, terminal.colour));
  return 0;
}
