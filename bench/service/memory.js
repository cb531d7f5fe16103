// 5,000 jobs in ten batches, through processes that are never replaced. A batch is 10 bumps that run the whole gate,
// 40 catalog changes that touch nothing watched, 225 pull requests without a configuration and 225 `/pinledger help`.
// After each, the resident memory of the service and its workers is added up. The first two batches warm the heaps.
import { execFileSync } from 'node:child_process';
import { quantile, times } from './world.js';

const BATCHES = 10;
const TOLERANCE = 1.1;

export default async function memory(world) {
  const { github } = world;
  const catalog = world.catalog(1);
  const service = await world.start();
  await world.idle();

  const samples = [];
  for (let batch = 0; batch < BATCHES; batch++) {
    const plain = github.createRepository({ files: { 'README.md': '' } });
    const plainPulls = world.openPulls(
      plain,
      times(225, () => ({ 'README.md': 'changed' })),
    );
    const catalogPulls = world.openPulls(
      catalog,
      times(50, (index) => (index % 5 ? { 'notes.md': '' } : world.bump())),
    );
    for (const { pull } of plainPulls) plain.comment(pull, '/pinledger help');
    const deliveries = [
      ...[...catalogPulls, ...plainPulls].map(({ delivery }) => delivery),
      ...github.pending.splice(0),
    ];
    for (const delivery of deliveries) await world.send(delivery);
    await world.idle();
    samples.push(processesOf(service.process.pid));
  }

  const jobs = service.matching({ result: 'done' }).filter(({ delivery }) => delivery).length;
  const sizes = samples.map((processes) => Math.round(processes.reduce((sum, { kb }) => sum + kb, 0) / 1024));
  const growth = quantile(sizes.slice(-3), 0.5) / quantile(sizes.slice(2, 5), 0.5);
  const processes = new Set(samples.flat().map(({ pid }) => pid)).size;
  return {
    holds: growth <= TOLERANCE && jobs === BATCHES * 500 && processes === 3,
    says: `${growth.toFixed(2)}x from batches 3-5 to 8-10; ${jobs} jobs, ${processes} processes; MB after each: ${sizes.join(' ')}`,
  };
}

function processesOf(service) {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => pid === service || parent === service)
    .map(([pid, , kb]) => ({ pid, kb }));
}
