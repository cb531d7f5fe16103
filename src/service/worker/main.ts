import { connectApp } from '../../github/api/connect.js';
import { Caches } from '../caches.js';
import { createLog } from '../log.js';
import type { FromWorker, ToWorker, WorkerSettings } from './messages.js';
import { perform, type Workplace } from './perform.js';

function send(message: FromWorker): void {
  process.send?.(message, undefined, undefined, () => undefined);
}

function openWorkplace({ app, cacheDir, cacheBytes, logLevel, jobEnv }: WorkerSettings): Workplace {
  return {
    app: connectApp(
      {
        ...app,
        onRemaining: (installation, remaining) => send({ type: 'rate-limit', installation, remaining }),
      },
      jobEnv,
    ),
    onCacheLookup: (kind, hit) => send({ type: 'cache-lookup', kind, hit }),
    env: jobEnv,
    caches: new Caches(cacheDir),
    cacheBytes,
    log: createLog(logLevel, (line) => send({ type: 'log', line })),
  };
}

function work(): void {
  let workplace: Workplace | undefined;
  process.on('message', ({ settings, task }: ToWorker) => {
    void perform(task, (workplace ??= openWorkplace(settings))).then((outcome) =>
      send({ type: 'outcome', outcome, rss: process.memoryUsage.rss() }),
    );
  });
  // Once the service is gone nobody renews the claim, and another worker will get this job. Its tools go too.
  const die = (): void => void process.kill(-process.pid, 'SIGKILL');
  process.on('disconnect', die);
  if (!process.connected) die();
  // Some init systems signal every process at once. It is for the service to say when a job ends.
  process.on('SIGTERM', () => undefined);
}

work();
