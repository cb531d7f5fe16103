import { resolve } from 'node:path';
import type { Host, HostOptions, Isolation } from './host.js';
import { findIsolation } from './isolation.js';
import { run } from './process.js';
import { cacheDirOf, timeoutMsOf } from './settings.js';

export function createHost(options: HostOptions): Host {
  const { env, confined = false } = options;
  const timeoutMs = timeoutMsOf(env);
  let isolation: Promise<Isolation | undefined> | undefined;
  return {
    run: (program, args, given) => run(program, args, { ...given, timeoutMs: timeoutMs ?? given.timeoutMs }),
    async http(url, request) {
      const response = await fetch(url, request);
      const body = Buffer.from(await response.arrayBuffer());
      return { status: response.status, url: response.url, headers: Object.fromEntries(response.headers), body };
    },
    tool: (name) => Promise.resolve(name),
    credentialFor: async (url) => options.credentials?.(new URL(url)),
    addressesFor: async (url) =>
      confined ? (await import('./addresses.js')).publicAddresses(url, env, options.resolve) : undefined,
    isolation: () => (isolation ??= findIsolation(run, env)),
    env,
    cacheDir: resolve(options.cacheDir ?? cacheDirOf(env)),
    confined,
    progress: options.progress ?? (() => undefined),
  };
}
