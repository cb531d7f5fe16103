import { tmpdir } from 'node:os';
import { CannotRun, messageOf, systemCode } from '../core/cannot-run.js';

// A machine that is short of memory or disk says nothing about the input, so each of these is transient.

/** How Go programs and git end for want of memory. Under a cap on address space Go cannot even start a thread. */
const PROGRAM_OUT_OF_MEMORY =
  /^(?:fatal(?: error)?: .*(?:out of memory|cannot allocate|failed to reserve)|runtime: (?:out of memory|failed to create new OS thread)|runtime\/cgo: pthread_create failed)/im;
const DISK_FULL = /^(?:fatal|error):.*(?:no space left on device|disk quota exceeded)/im;
const OWN_OUT_OF_MEMORY = /^WebAssembly\..*(?:could not allocate|out of) memory|^Array buffer allocation failed/i;
const MORE_MEMORY = "Raise the memory limit: the container's, or `ulimit -v` and `ulimit -d`.";

/** The shortage that ended a program, if one did. */
export function shortageOf(name: string, signal: NodeJS.Signals | null, stderr: string): CannotRun | undefined {
  if (signal === 'SIGKILL') return shortage(`${name} was killed, most likely for want of memory. ${MORE_MEMORY}`);
  if (PROGRAM_OUT_OF_MEMORY.test(stderr)) return shortage(`${name} ran out of memory. ${MORE_MEMORY}`);
  if (!DISK_FULL.test(stderr)) return undefined;
  const places = `the temporary folder ${tmpdir()} (TMPDIR) and in the cache (PINLEDGER_CACHE_DIR)`;
  return shortage(`${name} found no space left on the disk. Make room in ${places}.`);
}

/** The same for an error in this process. */
export function memoryShortage(cause: unknown): CannotRun | undefined {
  const reason = messageOf(cause);
  if (systemCode(cause) !== 'ENOMEM' && !OWN_OUT_OF_MEMORY.test(reason)) return undefined;
  // Node reserves 10 GB of addresses for each WebAssembly memory, and uses next to none of them.
  const aside = reason.startsWith('WebAssembly')
    ? ' Under `ulimit -v`, NODE_OPTIONS=--disable-wasm-trap-handler may do.'
    : '';
  return shortage(`pinledger ran out of memory: ${reason}. ${MORE_MEMORY}${aside}`, cause);
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT'].includes(systemCode(error) ?? '');
}

export function unusableTemporaryFolder(cause: unknown): CannotRun {
  const problem = isDiskFull(cause) ? 'is full. Make room, or set' : `cannot be written: ${messageOf(cause)}. Set`;
  return shortage(`The temporary folder ${tmpdir()} ${problem} TMPDIR to another.`, cause);
}

function shortage(message: string, cause?: unknown): CannotRun {
  return new CannotRun('limit-exceeded', message, { transient: true, cause });
}
