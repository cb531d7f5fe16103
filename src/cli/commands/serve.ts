import { runService } from '../../service/service.js';
import { setUp } from '../../service/set-up.js';
import { needsRegistration, readSettings, withEnvFile } from '../../service/settings.js';
import { stopSignal } from '../../service/signals.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function serve(terminal: Terminal): Promise<ExitCode> {
  const { cwd, host } = terminal;
  const print = (line: string): void => terminal.print(line);
  const env = withEnvFile(host.env, cwd);
  const stopped = stopSignal();
  const credentials = needsRegistration(env) ? await setUp({ env, cwd, print, stopped }) : {};
  if (credentials) await runService(readSettings('serve', { ...env, ...credentials }, cwd), print, stopped);
  return 0;
}
