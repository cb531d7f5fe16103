import { CannotRun } from '../core/cannot-run.js';
import type { Probe } from '../github/doctor/probe.js';
import type { Environment } from '../host/host.js';
import { readSettings, withEnvFile } from './settings.js';

/** The App that `serve` would run here, held against GitHub. Undefined where none is set up. */
export async function diagnoseApp(given: Environment, cwd: string): Promise<Probe[] | undefined> {
  try {
    const env = withEnvFile(given, cwd);
    const named = [env.APP_ID, env.PRIVATE_KEY ?? env.PRIVATE_KEY_PATH].filter(Boolean);
    if (named.length === 0) return undefined;
    // Either name alone may be another program's.
    if (named.length === 1) return unchecked('Set both APP_ID and PRIVATE_KEY or PRIVATE_KEY_PATH.');
    return await examine(env, cwd);
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return unchecked(error.message);
  }
}

function unchecked(why: string): Probe[] {
  return [{ subject: 'settings', status: 'note', detail: `No GitHub App was checked. ${why}` }];
}

async function examine(env: Environment, cwd: string): Promise<Probe[]> {
  const { connectApp } = await import('../github/api/connect.js');
  const { examineApp } = await import('../github/doctor/examine-app.js');
  try {
    const { app, jobEnv, webhookPath } = readSettings(
      env.REDIS_URL && !env.WEBHOOK_SECRET ? 'worker' : 'serve',
      env,
      cwd,
    );
    return await examineApp(connectApp(app, jobEnv), webhookPath);
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    return error.message.split('\n').map((detail) => ({ subject: 'settings', status: 'fault', detail }));
  }
}
