import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Environment, Host } from './host.js';
import type { RunOptions, RunResult } from './process.js';
import type { PinnedTool } from './releases.js';
import { isDiskFull, unusableTemporaryFolder } from './shortages.js';

interface IsolatedOptions extends Pick<RunOptions, 'input' | 'timeoutMs' | 'maxOutputBytes' | 'onOutput'> {
  cwd: string;
  env?: Environment;
}

/** No such port exists, so whatever obeys proxy settings fails before it opens a socket. */
const DEAD_PROXY = 'http://127.0.0.1:99999';

/** Runs a tool on a stranger's files: no credentials, an empty home, no terminal and no network. */
export async function runIsolated(
  host: Host,
  tool: PinnedTool,
  args: readonly string[],
  options: IsolatedOptions,
): Promise<RunResult> {
  const [program, isolation] = await Promise.all([host.tool(tool), host.isolation()]);
  return withTemporaryDirectory((home) => {
    const env = {
      PATH: host.env.PATH,
      HOME: home,
      TMPDIR: home,
      HTTP_PROXY: DEAD_PROXY,
      HTTPS_PROXY: DEAD_PROXY,
      ...options.env,
    };
    return isolation
      ? host.run(isolation.program, [...isolation.args, program, ...args], { ...options, env, name: tool })
      : host.run(program, args, { ...options, env });
  });
}

/** A private, empty directory that lasts as long as `work`. */
export async function withTemporaryDirectory<T>(work: (directory: string) => Promise<T>): Promise<T> {
  const directory = await mkdtemp(join(tmpdir(), 'pinledger-')).catch((error: unknown) => {
    throw unusableTemporaryFolder(error);
  });
  try {
    return await work(await realpath(directory));
  } catch (error) {
    throw isDiskFull(error) ? unusableTemporaryFolder(error) : error;
  } finally {
    await rm(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}
