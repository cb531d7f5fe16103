// One installation keeps more than 500 bumps in the queue. Another opens ten, one after the other. Every job runs the
// whole gate with warm caches. A job time is the mean of the first installation's jobs over the same stretch.
// Before that, a third installation's chart server hangs with a job on every worker and more waiting, and the second
// opens five bumps.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../test/service/support/eventually.js';
import { PIN, quantile, times } from './world.js';

const BACKLOG = 560;
const TRIALS = 10;
const HANGING = 6;
const TRIALS_WHILE_HANGING = 5;

export default async function fairness(world) {
  const [busy, quiet] = [world.catalog(1), world.catalog(2)];
  const service = await world.start();
  await world.idle();
  const bumps = (repository, count) =>
    world
      .openPulls(
        repository,
        times(count, () => world.bump()),
      )
      .map(({ delivery }) => delivery);
  const [backlog, trials] = [bumps(busy, BACKLOG), bumps(quiet, TRIALS)];
  for (const warmUp of [...bumps(busy, 2), ...bumps(quiet, 1)]) await world.send(warmUp);
  await world.idle();
  const hang = await behindSilence(world, bumps(quiet, TRIALS_WHILE_HANGING));
  for (const delivery of backlog) await world.send(delivery);

  service.records.length = 0;
  const waits = [];
  for (const [index, delivery] of trials.entries()) {
    while ((await world.backlog()) < 510) await world.send(bumps(busy, 1)[0]);
    // Without this, each would arrive just as a worker has taken a new job.
    await sleep(index * 70);
    await world.send(delivery);
    waits.push((await world.done(delivery)).waitedMs);
  }

  const durations = service.matching({ installation: 1, result: 'done' }).map(({ tookMs }) => tookMs);
  const jobMs = durations.reduce((sum, each) => sum + each) / durations.length;
  const [median, worst] = [0.5, 1].map((fraction) => quantile(waits, fraction) / jobMs);
  const worstInHang = Math.max(...hang.waits) / jobMs;
  return {
    holds: worst <= 2 && worstInHang <= 2,
    says:
      `waited at most ${worst.toFixed(2)} job times (median ${median.toFixed(2)}; a job took ${Math.round(jobMs)} ms) behind over 500 jobs, ` +
      `and ${worstInHang.toFixed(2)} behind a silent chart server, which held a worker for ${Math.round(hang.heldMs / 1000)} s`,
  };
}

async function behindSilence(world, trials) {
  const { service, upstream } = world;
  let isSilent = true;
  const server = createServer((_, response) => isSilent || response.writeHead(404).end());
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const pin = world.bump()[PIN].replace(upstream.chartRepository, `http://127.0.0.1:${server.address().port}`);
  const pulls = world.openPulls(
    world.catalog(3),
    times(HANGING, () => ({ [PIN]: pin })),
  );
  const asked = once(server, 'request');
  for (const { delivery } of pulls) await world.send(delivery);
  await asked;
  await eventually(() => service.matching({ installation: 3, msg: 'job started' }).length >= 2);

  const waits = [];
  for (const delivery of trials) {
    await world.send(delivery);
    waits.push((await world.done(delivery)).waitedMs);
  }
  const { tookMs: heldMs } = await service.logged({ installation: 3, msg: 'job ended' });
  isSilent = false;
  server.closeAllConnections();
  await world.idle();
  return { waits, heldMs };
}
