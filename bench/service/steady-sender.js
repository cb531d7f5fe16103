// A thread of its own, so that the stand-in's work is not counted as the service's. Each webhook is timed from when it
// was due, so a slow answer cannot hide the ones behind it.
import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';

/** The stand-in's payloads are bare; a real pull request event is about this large. */
const PAYLOAD_BYTES = 25_000;

const { url, secret, deliveries, perSecond } = workerData;
const requests = deliveries.map(({ event, guid, payload }) => {
  const body = JSON.stringify({ ...payload, padding: 'x'.repeat(PAYLOAD_BYTES) });
  const headers = {
    'content-type': 'application/json',
    'x-github-event': event,
    'x-github-delivery': guid,
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  };
  return { method: 'POST', headers, body };
});

await (await fetch(new URL('/healthz', url))).text();
const start = performance.now() + 100;
const latencies = requests.map(async (request, index) => {
  const due = start + (index * 1000) / perSecond;
  await sleep(due - performance.now());
  const response = await fetch(url, request);
  await response.text();
  if (response.status !== 200) throw new Error(`A delivery was answered ${response.status}.`);
  return performance.now() - due;
});
parentPort.postMessage(await Promise.all(latencies));
