// One installation keeps more than 500 bumps in the queue. Another opens ten, one after the other. Every job runs the
// whole gate with warm caches. A job time is the mean of the first installation's jobs over the same stretch.
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile, times } from './world.js';

const BACKLOG = 560;
const TRIALS = 10;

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
  return {
    holds: worst <= 2,
    says: `waited at most ${worst.toFixed(2)} job times (median ${median.toFixed(2)}; a job took ${Math.round(jobMs)} ms) behind over 500 jobs`,
  };
}
