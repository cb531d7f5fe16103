import { join } from 'node:path';
import { packageVersion } from '../core/package.js';
import { Caches } from './caches.js';
import { Dispatcher } from './dispatcher.js';
import { listen, type Routes } from './http.js';
import { createLog, type Log } from './log.js';
import { createMetrics, type Metrics } from './metrics.js';
import type { Queue } from './queue/queue.js';
import { ROUTINE_MS, routineChores } from './routine.js';
import type { Settings } from './settings.js';
import { checkTools } from './tools.js';
import { webhookRoutes } from './webhooks.js';
import type { Work } from './work.js';
import { type Worker, WorkerProcess } from './worker/process.js';

interface Parts {
  settings: Settings;
  queue: Queue<Work>;
  log: Log;
  metrics: Metrics;
}

/** Within the 30 seconds that Kubernetes allows by default. */
const DRAIN_MS = 25_000;
const TIDY_MS = 30 * 60_000;

/** Runs until `stopped` resolves, then drains. With a webhook secret it takes deliveries; without, it only works. */
export async function runService(
  settings: Settings,
  print: (line: string) => void,
  stopped: Promise<unknown>,
): Promise<void> {
  const log = createLog(settings.logLevel, print);
  if (settings.workers > 0) await checkTools(settings.jobEnv, log);
  await new Caches(settings.cacheDir).create();
  const queue = await openQueue(settings, log);
  try {
    const drain = await start({ settings, queue, log, metrics: createMetrics(queue) }, print);
    await stopped;
    log.info('draining');
    await drain();
    log.info('stopped');
  } finally {
    await queue.close();
  }
}

/** Returns the function that drains. */
async function start(parts: Parts, print: (line: string) => void): Promise<() => Promise<unknown>> {
  const { settings, queue, log, metrics } = parts;
  const newWorker = (): Worker => new WorkerProcess({ settings, print, observe: (seen) => metrics.observe(seen) });
  const workers = Array.from({ length: settings.workers }, newWorker);
  const dispatcher = new Dispatcher({ ...parts, workers, spare: newWorker() });
  const routes = {
    ...operatorRoutes(parts, dispatcher),
    ...(await webhookRoutes({ ...parts, stored: () => dispatcher.wake() })),
  };
  const listener = await listen(settings, routes, (error) => log.warn({ err: error }, 'request failed'));

  dispatcher.start();
  const stopTidying = keepTidy(newWorker(), log);
  // Only where deliveries arrive is there any point in asking for them again.
  const stopRoutine = settings.webhookSecret === undefined ? undefined : keepRoutine(queue, log);
  log.info({ url: listener.url, version: packageVersion(), workers: settings.workers }, 'listening');

  return () => {
    stopTidying();
    stopRoutine?.();
    return Promise.all([listener.close(), dispatcher.drain(DRAIN_MS)]);
  };
}

async function openQueue({ redisUrl, dataDir }: Settings, log: Log): Promise<Queue<Work>> {
  if (redisUrl === undefined) {
    const { SqliteQueue } = await import('./queue/sqlite.js');
    return new SqliteQueue(join(dataDir, 'queue.db'));
  }
  const { openRedisQueue } = await import('./queue/redis.js');
  let quietUntil = 0;
  return openRedisQueue(redisUrl, {
    // Every connection reports every attempt to reconnect.
    onError(error) {
      if (Date.now() < quietUntil) return;
      quietUntil = Date.now() + 10_000;
      log.warn({ cause: error.message }, 'trouble with Redis');
    },
  });
}

function operatorRoutes({ queue, metrics: { registry } }: Parts, dispatcher: Dispatcher): Routes {
  return {
    'GET /healthz': () => ({ status: 200, body: 'ok\n' }),
    'GET /readyz': async () =>
      !dispatcher.isTroubled && (await queue.depth('command').catch(() => undefined))
        ? { status: 200, body: 'ok\n' }
        : { status: 503, body: 'The queue does not work. The log says why.\n' },
    'GET /metrics': async () => ({
      status: 200,
      body: await registry.metrics(),
      headers: { 'content-type': registry.contentType },
    }),
  };
}

function keepRoutine(queue: Queue<Work>, log: Log): () => void {
  let lastStored: number | undefined;
  const store = (): void => {
    queue.add(routineChores(Date.now(), lastStored)).then(
      () => (lastStored = Date.now()),
      (error: unknown) => log.error({ err: error }, 'cannot store the routine chores'),
    );
  };
  const timer = setInterval(store, ROUTINE_MS);
  store();
  return () => clearInterval(timer);
}

function keepTidy(janitor: Worker, log: Log): () => void {
  const tidy = async (): Promise<void> => {
    const outcome = await janitor.run({ type: 'tidy' });
    janitor.stop();
    if (outcome.type !== 'done') log.warn({ outcome }, 'the cache was not fully tidied');
  };
  const timer = setInterval(() => void tidy(), TIDY_MS);
  return () => {
    clearInterval(timer);
    janitor.stop();
  };
}
