import { readFile, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCode } from '../core/cannot-run.js';
import { SCRATCH_SUFFIX } from './cache-prune.js';

const POLL_MS = 25;
const HEARTBEAT_MS = 2_000;
/** How long to wait without a heartbeat: for a holder that may be dead, and for one that is alive but computing. */
const PATIENCE_MS = { unknown: 15_000, alive: 300_000, dead: -1 };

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
    await writeFile(lock, [hostname(), process.pid, await startTime(process.pid)].join(' '), { flag: 'wx' });
    return true;
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw error;
  }
}

async function isAbandoned(lock: string): Promise<boolean> {
  const stats = await stat(lock).catch(() => undefined);
  if (!stats) return false;
  const holder = await readFile(lock, 'utf8').catch(() => '');
  return Math.abs(Date.now() - stats.mtimeMs) > PATIENCE_MS[await stateOf(holder)];
}

async function stateOf(holder: string): Promise<keyof typeof PATIENCE_MS> {
  const [machine, pid, started] = holder.split(' ');
  if (machine !== hostname()) return 'unknown';
  if (started) return started === (await startTime(Number(pid))) ? 'alive' : 'dead';
  return isRunning(Number(pid)) ? 'unknown' : 'dead';
}

/** On Linux, tells a process from a later one with its id, as in a restarted container. */
async function startTime(pid: number): Promise<string | undefined> {
  const status = await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => '');
  const [state, ...fields] = status.slice(status.lastIndexOf(') ') + 2).split(' ');
  return state === 'Z' ? undefined : fields[18];
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'EPERM';
  }
}
