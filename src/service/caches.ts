import { lstat, mkdir, readdir, rm, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import type { GitHubApp } from '../github/api/connect.js';
import { repositoryCache } from '../github/api/context.js';
import { listRepositories } from '../github/jobs/recovery.js';
import { pruneCache } from '../host/cache.js';

/** Well past the time limit of a job. */
const ABANDONED_MS = 3600_000;

/** The service's part of the cache directory: one cache for each installation, and the jobs' temporary files. */
export class Caches {
  readonly temporary: string;
  readonly #installations: string;

  constructor(root: string) {
    this.temporary = join(root, 'tmp');
    this.#installations = join(root, 'installations');
  }

  async create(): Promise<void> {
    try {
      for (const path of [this.temporary, this.#installations]) await mkdir(path, { recursive: true, mode: 0o700 });
      await utimes(this.temporary, new Date(), new Date());
    } catch (cause) {
      const message = `Cannot write the cache: ${messageOf(cause)}. Set PINLEDGER_CACHE_DIR to a writable directory.`;
      throw new CannotRun('invalid-setting', message, { cause });
    }
  }

  of(installation: number, repository?: number): string {
    const directory = join(this.#installations, String(installation));
    return repository === undefined ? directory : repositoryCache(directory, repository);
  }

  forget(installation: number, repository?: number): Promise<void> {
    return remove(this.of(installation, repository));
  }

  /** Removes what killed jobs left, then the least recently used entries until the rest fits. */
  async trim(maxBytes: number): Promise<void> {
    for (const name of await namesIn(this.temporary)) {
      const path = join(this.temporary, name);
      const stats = await lstat(path).catch(() => undefined);
      if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await remove(path);
    }
    await pruneCache(this.#installations, maxBytes);
  }

  /** A `forget` job runs on one machine, and only if its webhook arrived. This covers the rest. */
  async forgetUninstalled(app: GitHubApp): Promise<void> {
    for (const installation of await idsIn(this.#installations)) {
      const cached = await idsIn(dirname(this.of(installation, 0)));
      const kept = new Set((await listRepositories(app, installation)).map(({ id }) => id));
      if (kept.size === 0) await this.forget(installation);
      for (const repository of cached) if (!kept.has(repository)) await this.forget(installation, repository);
    }
  }
}

function namesIn(directory: string): Promise<string[]> {
  return readdir(directory).catch(() => []);
}

async function idsIn(directory: string): Promise<number[]> {
  return (await namesIn(directory)).map(Number).filter(Number.isInteger);
}

function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
