import { derive, warmUp } from '../../derive/derive.js';
import { decisionText } from '../../report/derivation.js';
import { absoluteLocation, openSource } from '../../source/source.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

export default async function deriveCommand(
  terminal: Terminal,
  [location]: [string],
  { ref, entry, opaque, verbose }: { ref?: string; entry?: string[]; opaque?: string[]; verbose?: boolean },
): Promise<ExitCode> {
  const { host, cwd, colour } = terminal;

  const source = await openSource(host, absoluteLocation(location, cwd), ref, warmUp);
  if (!entry) return (await import('../surfaces.js')).printSurface(terminal, opaque, source);
  const decisions = await derive(host, source, entry, { opaque });
  if (terminal.format === 'json') {
    printJson(terminal, {
      decisions: decisions.map(({ entry, movedTo, at, symbols, guesses }) => ({
        entry,
        movedTo,
        at,
        symbols,
        guesses,
      })),
    });
  } else {
    terminal.print(decisions.map((decision) => decisionText(decision, colour, verbose)).join('\n\n'));
  }
  return 0;
}
