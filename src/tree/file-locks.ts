import { access, constants, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';

const LOCKING = {
  // The file may not exist yet.
  realpath: false,
  // A lock is held only to compare and write, so one that is this old was left by a kill.
  stale: 10_000,
  retries: { retries: 600, factor: 1, minTimeout: 25, randomize: true },
};

/** Keeps other pinledger processes from writing the files during `work`. Makes their folders if need be. */
export async function withFileLocks<T>(files: readonly string[], work: () => Promise<T>): Promise<T> {
  // Always in one order, so that two processes never wait for each other.
  const [first, ...others] = files.toSorted();
  if (first === undefined) return work();
  const release = await lock(first);
  try {
    return await withFileLocks(others, work);
  } finally {
    await release();
  }
}

async function lock(file: string): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  try {
    await mkdir(dirname(file), { recursive: true });
    // The library would wait for a read-only folder as it does for a lock.
    await access(dirname(file), constants.W_OK);
    return await lockfile.lock(file, LOCKING);
  } catch (error) {
    throw new CannotRun('invalid-file', `${file} cannot be written: ${messageOf(error)}.`);
  }
}
