import type { Probe } from '../../github/doctor/probe.js';
import { diagnose, type Diagnosis, type ToolState } from '../../host/diagnosis.js';
import { printable } from '../../report/text.js';
import { diagnoseApp } from '../../service/diagnosis.js';
import { printJson, type ExitCode, type Terminal } from '../terminal.js';

type Row = [status: 'ok' | 'note' | 'FAIL', subject: string, detail: string];

const NO_ISOLATION =
  'None: charts and policies are kept off the network by proxy settings alone, which do not cover loopback. ' +
  'On Linux, install unshare (util-linux) and allow user namespaces.';

export default async function doctor(terminal: Terminal, _args: [], options: { install?: boolean }): Promise<ExitCode> {
  const diagnosis = await diagnose(terminal.host, { install: options.install ?? false });
  // Scripts and images install with it, and must not hang on GitHub.
  const app = options.install ? undefined : await diagnoseApp(terminal.host.env, terminal.cwd);
  const rows = [...rowsOf(diagnosis), ...(app ?? []).map(appRow)];
  if (terminal.format === 'json') printJson(terminal, { ...diagnosis, app });
  else
    for (const [status, subject, detail] of rows) terminal.print(`${status.padEnd(5)} ${subject.padEnd(11)} ${detail}`);
  return rows.some(([status]) => status === 'FAIL') ? 1 : 0;
}

function rowsOf({ tools, isolation, cache }: Diagnosis): Row[] {
  return [
    ...tools.map(toolRow),
    isolation ? ['ok', 'isolation', `${isolation} keeps tools off the network`] : ['note', 'isolation', NO_ISOLATION],
    cache.problem ? ['FAIL', 'cache', `${cache.path}: ${cache.problem}`] : ['ok', 'cache', cache.path],
  ];
}

function toolRow({ name, required, path, version = 'unknown version', problem }: ToolState): Row {
  const found = path && `${version} at ${path}`;
  if (!problem) return ['ok', name, found ?? ''];
  const detail = found ? `${found}: ${problem}` : problem;
  return required ? ['FAIL', name, detail] : ['note', name, `${detail} Only policies kept as a kustomization need it.`];
}

function appRow({ status, subject, detail }: Probe): Row {
  return [status === 'fault' ? 'FAIL' : status, subject, printable(detail)];
}
