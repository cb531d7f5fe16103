// Loaded into the service and its workers. On a signal, each collects its garbage and notes what it still holds.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const directory = new URL(import.meta.url).searchParams.get('into');

process.on('SIGUSR2', () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  writeFileSync(join(directory, String(process.pid)), JSON.stringify({ live: heapUsed + external, rss }));
});
