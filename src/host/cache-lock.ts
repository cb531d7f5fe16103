import { readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from '../core/cannot-run.js';
import { SCRATCH_SUFFIX } from './cache-prune.js';

const POLL_MS = 25;
const HEARTBEAT_MS = 2_000;
const SILENCE_MS = 30_000;

/** Saves work and no more: entries are published by renaming, so two holders at once do no harm. */
export async function withLock<T>(entry: string, work: () => Promise<T>): Promise<T> {
  const lock = `${entry}.lock${SCRATCH_SUFFIX}`;
  while (!(await acquire(lock))) {
    if (await isAbandoned(lock)) await rm(lock, { force: true });
    else await sleep(POLL_MS);
  }
  const heartbeat = setInterval(() => void utimes(lock, new Date(), new Date()).catch(() => undefined), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { force: true });
  }
}

async function acquire(lock: string): Promise<boolean> {
  try {
    await writeFile(lock, `${process.pid} ${hostname()}`, { flag: 'wx' });
    return true;
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw error;
  }
}

async function isAbandoned(lock: string): Promise<boolean> {
  const stats = await stat(lock).catch(() => undefined);
  if (!stats) return false;
  const [pid, machine] = (await readFile(lock, 'utf8').catch(() => '')).split(' ');
  return Math.abs(Date.now() - stats.mtimeMs) > SILENCE_MS || (machine === hostname() && !isRunning(Number(pid)));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}
