import type { Environment, Isolation } from './host.js';
import type { Run } from './process.js';

const BY_PLATFORM: Partial<Record<NodeJS.Platform, Isolation[]>> = {
  linux: [
    { program: 'unshare', args: ['--user', '--map-root-user', '--net', '--'] },
    // Ubuntu's AppArmor lets a user make the namespaces, but not be root in them.
    { program: 'unshare', args: ['--user', '--net', '--'] },
  ],
  darwin: [{ program: '/usr/bin/sandbox-exec', args: ['-p', '(version 1) (allow default) (deny network*)'] }],
};

/** Tries each way, since a container or a security module may forbid one that is installed. */
export async function findIsolation(run: Run, env: Environment): Promise<Isolation | undefined> {
  for (const isolation of BY_PLATFORM[process.platform] ?? []) {
    const trial = run(isolation.program, [...isolation.args, 'true'], { env: { PATH: env.PATH } });
    if ((await trial.catch(() => undefined))?.exitCode === 0) return isolation;
  }
  return undefined;
}
