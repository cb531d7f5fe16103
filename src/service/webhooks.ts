import type { IncomingMessage } from 'node:http';
import { Probot, ProbotOctokit } from 'probot';
import { pinledgerApp } from '../github/app.js';
import { type Route, type Routes, withoutTrailingSlash } from './http.js';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';
import type { Queue } from './queue/queue.js';
import type { Settings } from './settings.js';
import { entryFor, type Work } from './work.js';

/** GitHub sends nothing larger. */
const MAX_PAYLOAD_BYTES = 25 * 2 ** 20;

interface Options {
  settings: Settings;
  queue: Pick<Queue<Work>, 'add'>;
  stored: () => void;
  log: Log;
  metrics: Pick<Metrics, 'delivered'>;
}

/** None for an instance without the webhook secret. */
export async function webhookRoutes(options: Options): Promise<Routes> {
  const { webhookSecret, webhookPath } = options.settings;
  if (webhookSecret === undefined) return {};
  const middleware = await (await probotFor(webhookSecret, options)).getNodeMiddleware();

  const route: Route = async (request, response) => {
    const { 'x-github-delivery': delivery, 'x-github-event': event } = request.headers;
    response.on('finish', () => {
      options.metrics.delivered(response.statusCode);
      options.log.info({ delivery, event, status: response.statusCode }, 'delivery answered');
    });
    request.body = await payloadOf(request);
    if (request.body === undefined) return { status: 413, body: 'A webhook payload is at most 25 MB.\n' };
    await middleware(request, response);
    return response.headersSent ? undefined : { status: 404, body: 'Not found\n' };
  };
  return { [`POST ${withoutTrailingSlash(webhookPath)}`]: route };
}

/** Probot verifies a delivery, and answers 200 once its jobs are stored. */
async function probotFor(secret: string, { settings, queue, stored, log }: Options): Promise<Probot> {
  const probot = new Probot({
    ...settings.app,
    secret,
    webhookPath: settings.webhookPath,
    // Probot would log a bad signature twice, without the delivery id. The line below says it once.
    log: log.child({}, { level: 'silent' }),
    // Probot makes a client for every delivery. None of them is used, so none needs limiters.
    Octokit: ProbotOctokit.defaults({ throttle: { enabled: false }, retry: { enabled: false } }),
  });
  await probot.load(
    pinledgerApp(async (jobs) => {
      await queue.add(jobs.map((job) => entryFor(job, 'webhook')));
      stored();
    }),
  );
  probot.onError(({ event, errors: [cause] }) => log.warn({ delivery: event.id, err: cause }, 'delivery refused'));
  return probot;
}

/** Probot would keep any amount in memory before it checks the signature. */
async function payloadOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
  }
  return bytes <= MAX_PAYLOAD_BYTES ? Buffer.concat(chunks).toString() : undefined;
}
