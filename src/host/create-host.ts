import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Host, HostOptions } from './host.js';
import { run } from './process.js';

export function createHost(options: HostOptions): Host {
  const { env } = options;
  return {
    run,
    async http(url, request) {
      const response = await fetch(url, request);
      const body = Buffer.from(await response.arrayBuffer());
      return { status: response.status, url: response.url, headers: Object.fromEntries(response.headers), body };
    },
    tool: (name) => Promise.resolve(name),
    credentialFor: async (url) => options.credentials?.(new URL(url)),
    env,
    cacheDir: options.cacheDir ?? env.PINLEDGER_CACHE_DIR ?? join(homedir(), '.cache', 'pinledger'),
    confined: options.confined ?? false,
    progress: options.progress ?? (() => undefined),
  };
}
