import { resolve } from 'node:path';
import type { Host, HostOptions, Isolation, Tool } from './host.js';
import { findIsolation } from './isolation.js';
import { run } from './process.js';
import { cacheDirOf, credentialOf, timeoutMsOf } from './settings.js';
import { obtainTool } from './tools.js';

/** The real world. HTTP and the address rules are loaded on first use, to keep start-up short. */
export function createHost(options: HostOptions): Host {
  const { env, confined = false } = options;
  const timeoutMs = timeoutMsOf(env);
  const tools = new Map<Tool, string>();
  let isolation: Promise<Isolation | undefined> | undefined;

  const host: Host = {
    run: (program, args, given) => run(program, args, { ...given, timeoutMs: timeoutMs ?? given.timeoutMs }),
    http: async (url, request) => (await import('./http.js')).http(host, url, request),
    async tool(name) {
      const path = tools.get(name) ?? (await obtainTool(host, name));
      tools.set(name, path);
      return path;
    },
    async credentialFor(text, client = 'http') {
      const url = new URL(text);
      return (await options.credentials?.(url, client)) ?? (confined ? undefined : credentialOf(env, url));
    },
    async addressesFor(url) {
      return confined ? (await import('./addresses.js')).publicAddresses(url, env, options.resolve) : undefined;
    },
    isolation: () => (isolation ??= findIsolation(run, env)),
    env,
    cacheDir: resolve(options.cacheDir ?? cacheDirOf(env)),
    confined,
    progress: options.progress ?? (() => undefined),
    onCacheLookup: options.onCacheLookup,
  };
  return host;
}
