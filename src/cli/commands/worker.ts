import { runService } from '../../service/service.js';
import { readSettings, withEnvFile } from '../../service/settings.js';
import { stopSignal } from '../../service/signals.js';
import type { ExitCode, Terminal } from '../terminal.js';

export default async function worker(terminal: Terminal): Promise<ExitCode> {
  const settings = readSettings('worker', withEnvFile(terminal.host.env, terminal.cwd), terminal.cwd);
  await runService(settings, (line) => terminal.print(line), stopSignal());
  return 0;
}
