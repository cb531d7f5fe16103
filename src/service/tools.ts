import { createHost } from '../host/create-host.js';
import type { Environment } from '../host/host.js';
import { findTool } from '../host/tools.js';
import type { Log } from './log.js';

/** Says at start what a job would otherwise find out. Only a missing git stops the service. */
export async function checkTools(env: Environment, log: Log): Promise<void> {
  const host = createHost({ env });
  await host.tool('git');
  for (const tool of ['helm', 'kyverno'] as const) {
    if (!findTool(env, tool)) log.warn(`${tool} is missing, so the first job that needs it will install it`);
  }
  if (!(await host.isolation())) log.warn('helm and kyverno can reach loopback here; see `pinledger doctor`');
}
