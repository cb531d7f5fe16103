// 5,000 jobs in ten batches, through processes that are never replaced. A batch is 10 bumps that run the whole gate,
// 40 catalog changes that touch nothing watched, 225 pull requests without a configuration and 225 `/pinledger help`.
// After each, the service and its workers collect their garbage, and what they still hold is added up. Resident memory
// is given too, but it also follows how far V8 has let its heaps grow. The first two batches warm the caches.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../test/service/support/eventually.js';
import { quantile, times } from './world.js';

const BATCHES = 10;
const TOLERANCE = 1.1;

export default async function memory(world) {
  const { github } = world;
  const catalog = world.catalog(1);
  const notes = world.folder('memory');
  const reporter = new URL(`report-memory.js?into=${encodeURIComponent(notes)}`, import.meta.url);
  const service = await world.start({ NODE_OPTIONS: `--expose-gc --import=${reporter}` });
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
    samples.push(await Promise.all(processesOf(service.process.pid).map((pid) => memoryOf(pid, notes))));
  }

  const jobs = service.matching({ result: 'done' }).filter(({ delivery }) => delivery).length;
  const [live, resident] = ['live', 'rss'].map((key) => {
    const sizes = samples.map((processes) => Math.round(processes.reduce((sum, each) => sum + each[key], 0) / 2 ** 20));
    const growth = quantile(sizes.slice(-3), 0.5) / quantile(sizes.slice(2, 5), 0.5);
    return { growth, says: `${growth.toFixed(2)}x (MB after each: ${sizes.join(' ')})` };
  });
  const processes = new Set(samples.flat().map(({ pid }) => pid)).size;
  return {
    holds: live.growth <= TOLERANCE && jobs === BATCHES * 500 && processes === 3,
    says: `from batches 3-5 to 8-10, live ${live.says}, resident ${resident.says}; ${jobs} jobs, ${processes} processes`,
  };
}

function processesOf(service) {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => pid === service || parent === service)
    .map(([pid]) => pid);
}

async function memoryOf(pid, notes) {
  const note = join(notes, String(pid));
  rmSync(note, { force: true });
  process.kill(pid, 'SIGUSR2');
  const text = () => existsSync(note) && readFileSync(note, 'utf8');
  await eventually(text);
  return { pid, ...JSON.parse(text()) };
}
