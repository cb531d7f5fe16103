import { join } from 'node:path';
import type { Host } from '../../host/host.js';
import type { GitHubApp } from './connect.js';

/** What the service lends to a job. */
export interface JobContext {
  app: GitHubApp;
  /** Settings such as PATH, GOPROXY and PINLEDGER_ALLOW_HOSTS, and each installation's logins. None of the App's secrets. */
  env: Readonly<Record<string, string | undefined>>;
  /** A directory that no other installation shares. */
  cacheDir(installation: number): string;
  progress?: Host['progress'];
  onCacheLookup?: Host['onCacheLookup'];
}

/** Where one repository's own data lies inside its installation's cache. It may be removed between jobs. */
export function repositoryCache(cacheDir: string, repositoryId: number): string {
  return join(cacheDir, 'repositories', String(repositoryId));
}
