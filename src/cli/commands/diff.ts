import { isChanged } from '../../derive/difference.js';
import { diff } from '../../derive/derive.js';
import { differenceText } from '../../report/derivation.js';
import { absoluteLocation, openSource } from '../../source/source.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function diffCommand(
  terminal: Terminal,
  [source]: [string],
  { from, to, entry, opaque }: { from: string; to: string; entry?: string[]; opaque?: string[] },
): Promise<ExitCode> {
  const { host, cwd, colour } = terminal;

  const location = absoluteLocation(source, cwd);
  const [before, after] = await Promise.all([openSource(host, location, from), openSource(host, location, to)]);
  if (!entry) return (await import('../surfaces.js')).printSurfaceDifference(terminal, opaque, before, after);
  const decisions = await diff(host, before, after, entry, { opaque });
  if (terminal.format === 'json') printJson(terminal, { decisions });
  else terminal.print(decisions.map((difference) => differenceText(difference, colour)).join('\n\n'));
  return decisions.some(isChanged) ? 1 : 0;
}
