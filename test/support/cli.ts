import { Readable } from 'node:stream';
import { runCli } from '../../src/cli/program.js';
import { scratch } from './scratch.js';

const cache = scratch();

/** Runs the command line in this process. With `--format json`, `json` is its parsed output. */
export async function pinledger(cwd, args, env = {}) {
  let stdout = '';
  let stderr = '';
  const exit = await runCli(args, {
    cwd,
    env: { ...process.env, PINLEDGER_CACHE_DIR: cache, ...env },
    stdin: () => Readable.from([]),
    stdout: { write: (text) => (stdout += text) },
    stderr: { write: (text) => (stderr += text) },
  });
  return { exit, stdout, stderr, json: args.includes('json') ? JSON.parse(stdout) : undefined };
}
