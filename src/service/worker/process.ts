import { type ChildProcess, fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { packageFile } from '../../core/package.js';
import { Caches } from '../caches.js';
import type { FromWorker, Observation, Outcome, Task, ToWorker, WorkerSettings } from './messages.js';

/** Does one task at a time. */
export interface Worker {
  /** Never rejects: a worker that dies has failed. */
  run(task: Task): Promise<Outcome>;
  /** Ends the task in hand, if any. The worker can be used again. */
  stop(): void;
}

interface Options {
  settings: WorkerSettings;
  print: (line: string) => void;
  observe: (observation: Observation) => void;
  timeLimitMs?: number;
}

const TIME_LIMIT_MS = 20 * 60_000;

/** The Go parser's memory never shrinks, so a process that has grown this large is replaced. */
const MAX_RESTING_BYTES = 512 * 2 ** 20;

/** A child process, started on demand. A derivation can then neither delay a webhook nor take the service down. */
export class WorkerProcess implements Worker {
  readonly #options: Options;
  #child: ChildProcess | undefined;
  #settle: ((outcome: Outcome) => void) | undefined;

  constructor(options: Options) {
    this.#options = options;
  }

  run(task: Task): Promise<Outcome> {
    const { timeLimitMs = TIME_LIMIT_MS } = this.#options;
    // The other settings include secrets that a worker has no use for.
    const { app, cacheDir, cacheBytes, logLevel, jobEnv } = this.#options.settings;
    const message: ToWorker = { settings: { app, cacheDir, cacheBytes, logLevel, jobEnv }, task };
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#end(`The job did not finish in ${timeLimitMs / 1000} s.`), timeLimitMs);
      this.#settle = (outcome) => {
        clearTimeout(timer);
        this.#settle = undefined;
        resolve(outcome);
      };
      try {
        (this.#child ??= this.#start()).send(message);
      } catch (error) {
        this.#end(`The worker could not be started: ${String(error)}.`);
      }
    });
  }

  stop(): void {
    this.#end('The worker was stopped.');
  }

  #start(): ChildProcess {
    const { jobEnv, cacheDir } = this.#options.settings;
    const child = fork(packageFile('dist/service/worker/main.js'), {
      // A group of its own keeps Ctrl-C from it, and lets it be ended together with the tools that it runs.
      detached: true,
      env: { ...jobEnv, TMPDIR: new Caches(cacheDir).temporary },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const lost = (how: string): void => {
      if (this.#child === child) this.#end(`The worker ${how}.`);
    };
    child.on('error', (error) => lost(`broke down: ${error.message}`));
    child.on('exit', (code, signal) => lost(`ended with ${signal ?? `status ${String(code)}`}, perhaps out of memory`));
    child.on('message', (message: FromWorker) => {
      if (this.#child === child) this.#receive(message);
    });
    withProcess(child, (pid) => setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL));
    return child;
  }

  #receive(message: FromWorker): void {
    if (message.type === 'outcome') {
      this.#settle?.(message.outcome);
      if (message.rss > MAX_RESTING_BYTES) this.stop();
    } else if (message.type === 'log') this.#options.print(message.line);
    else this.#options.observe(message);
  }

  #end(cause: string): void {
    withProcess(this.#child, (pid) => process.kill(-pid, 'SIGKILL'));
    this.#child = undefined;
    this.#settle?.({ type: 'failed', cause });
  }
}

function withProcess(child: ChildProcess | undefined, act: (pid: number) => void): void {
  try {
    if (child?.pid !== undefined) act(child.pid);
  } catch {
    // It has ended already.
  }
}
