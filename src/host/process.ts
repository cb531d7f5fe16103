import { spawn, type ChildProcess } from 'node:child_process';
import { basename } from 'node:path';
import { CannotRun, messageOf, systemCode } from '../core/cannot-run.js';
import { memoryShortage, shortageOf } from './shortages.js';

export interface RunOptions {
  cwd?: string;
  /** What messages call the program, where it runs under a wrapper. */
  name?: string;
  /** The child's whole environment: nothing is inherited. */
  env: Readonly<Record<string, string | undefined>>;
  /** Standard input, which is closed when this is absent. A function is called once the program has started. */
  input?: string | Buffer | (() => Promise<Buffer>);
  /** In a session of its own: it has no terminal, and its children are stopped with it. */
  detached?: boolean;
  timeoutMs?: number;
  maxOutputBytes?: number;
  /** Sees standard output as it arrives, for progress. */
  onOutput?: (chunk: Buffer) => void;
}

export interface RunResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs a program without a shell. A non-zero exit is a result; a missing program, a broken limit or a shortage is CannotRun. */
export type Run = (program: string, args: readonly string[], options: RunOptions) => Promise<RunResult>;

const DEFAULT_TIMEOUT_MS = 300_000;
const DEFAULT_MAX_OUTPUT_BYTES = 256 * 2 ** 20;

export const run: Run = (program, args, options) => {
  const { cwd, env, input, timeoutMs = DEFAULT_TIMEOUT_MS, maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = options;
  const name = options.name ?? basename(program);
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env, detached: options.detached });
    const stdout: Buffer[] = [];
    const stderr: Buffer[] = [];
    let bytes = 0;

    function abandon(error: CannotRun): void {
      clearTimeout(timer);
      kill(child, options.detached);
      // A grandchild may hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
      reject(error);
    }
    const collectInto = (chunks: Buffer[]) => (chunk: Buffer) => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > maxOutputBytes) {
        abandon(new CannotRun('limit-exceeded', `${name} printed more than ${maxOutputBytes} bytes. Give it less.`));
      }
    };
    const timer = setTimeout(() => {
      const message = `${name} did not finish in ${timeoutMs / 1000} s. Try again, or raise PINLEDGER_TIMEOUT.`;
      abandon(new CannotRun('timed-out', message, { transient: true }));
    }, timeoutMs);

    child.stdout.on('data', collectInto(stdout));
    child.stderr.on('data', collectInto(stderr));
    if (options.onOutput) child.stdout.on('data', options.onOutput);
    // A child may exit without reading its input; its exit code tells the story.
    child.stdin.on('error', () => undefined);
    if (typeof input === 'function') input().then((bytes) => child.stdin.end(bytes), abandon);
    else child.stdin.end(input);
    child.on('error', (error) => abandon(memoryShortage(error) ?? failureToStart(name, error)));
    child.on('close', (exitCode, signal) => {
      clearTimeout(timer);
      const said = Buffer.concat(stderr).toString();
      const shortage = exitCode === 0 ? undefined : shortageOf(name, signal, said);
      if (shortage) reject(shortage);
      else resolve({ exitCode: exitCode ?? -1, stdout: Buffer.concat(stdout), stderr: said });
    });
  });
};

function kill(child: ChildProcess, withItsGroup = false): void {
  try {
    if (withItsGroup && child.pid !== undefined) process.kill(-child.pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
  child.kill('SIGKILL');
}

function failureToStart(name: string, cause: Error): CannotRun {
  return systemCode(cause) === 'ENOENT'
    ? new CannotRun('tool-missing', `${name} is not installed. Run \`pinledger doctor\` to see how to get it.`)
    : new CannotRun('tool-failed', `${name} could not be started: ${messageOf(cause)}.`, { cause });
}
