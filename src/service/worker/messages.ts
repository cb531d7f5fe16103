import type { Entry } from '../queue/queue.js';
import type { Settings } from '../settings.js';
import type { Work } from '../work.js';

export type WorkerSettings = Pick<Settings, 'app' | 'cacheDir' | 'cacheBytes' | 'logLevel' | 'jobEnv'>;

export type Task =
  | { type: 'run'; entry: Entry<Work> }
  | { type: 'give-up'; entry: Entry<Work>; cause: string }
  /** Concerns this machine's cache, so it does not go through the queue. */
  | { type: 'tidy' };

export type Outcome =
  | { type: 'done'; followUps: Entry<Work>[] }
  | { type: 'rate-limited'; retryAt: number }
  | { type: 'failed'; cause: string };

export type Observation =
  | { type: 'rate-limit'; installation: number; remaining: number }
  | { type: 'cache-lookup'; kind: string; hit: boolean };

/** The settings travel this way because they hold the private key, which a process's environment would expose. */
export interface ToWorker {
  settings: WorkerSettings;
  task: Task;
}

export type FromWorker =
  { type: 'outcome'; outcome: Outcome; rss: number } | { type: 'log'; line: string } | Observation;
