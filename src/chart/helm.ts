import { CannotRun } from '../core/cannot-run.js';
import type { Code } from '../core/codes.js';
import type { Host } from '../host/host.js';
import { runIsolated } from '../host/sandbox.js';

const TIMEOUT_MS = 120_000;
const MAX_OUTPUT_BYTES = 64 * 2 ** 20;
const SHOWN_LENGTH = 1_500;

/** What helm prints. Where it fails, `explain` gets helm's own reason and words the message. */
export async function helm(
  host: Host,
  args: readonly string[],
  cwd: string,
  failure: { code: Code; explain: (reason: string) => string },
): Promise<string> {
  const limits = { timeoutMs: TIMEOUT_MS, maxOutputBytes: MAX_OUTPUT_BYTES };
  const { exitCode, stdout, stderr } = await runIsolated(host, 'helm', args, { cwd, ...limits });
  if (exitCode === 0) return stdout.toString();
  const reason = stderr
    .slice(Math.max(0, stderr.search(/^Error: /m)))
    .replace(/^Error: |Use --debug flag.*/g, '')
    .replace(/\s+/g, ' ')
    .replace(/[. ]+$/, '');
  throw new CannotRun(failure.code, failure.explain(reason.slice(0, SHOWN_LENGTH) || `helm ended with ${exitCode}`));
}
