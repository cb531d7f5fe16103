import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { CannotRun } from '../core/cannot-run.js';
import type { Credential, Environment, Host } from './host.js';
import { isLoopback, webUrl } from './urls.js';

/** The waits before the second and the third try of a request that met a passing fault. */
export const RETRY_DELAYS_MS = [200, 800];

const LONGEST_TIMEOUT_SECONDS = 86_400;

/** PINLEDGER_TIMEOUT, which replaces the time limit of every program and download. */
export function timeoutMsOf({ PINLEDGER_TIMEOUT: text }: Environment): number | undefined {
  if (!text) return undefined;
  const seconds = Number(text);
  if (seconds > 0 && seconds <= LONGEST_TIMEOUT_SECONDS) return Math.ceil(seconds * 1000);
  const message = `PINLEDGER_TIMEOUT is "${text}". Give a number of seconds, at most ${LONGEST_TIMEOUT_SECONDS}.`;
  throw new CannotRun('usage', message);
}

/** How long a server may say nothing. Less when confined, where others wait for the worker. */
export function silenceMsOf({ env, confined }: Pick<Host, 'env' | 'confined'>): number {
  return timeoutMsOf(env) ?? (confined ? 20_000 : 60_000);
}

/** PINLEDGER_CREDENTIALS: `host[:port]=user:password`, separated by white space. Plain http must be spelled out. */
export function credentialOf({ PINLEDGER_CREDENTIALS: text = '' }: Environment, url: URL): Credential | undefined {
  for (const [index, entry] of (text.match(/\S+/g) ?? []).entries()) {
    const [, site = '', username = '', password = ''] = /^([^=]+)=([^:]*):(.*)$/.exec(entry) ?? [];
    const scheme = isLoopback(url) ? url.protocol : 'https:';
    const origin = webUrl(site.includes('://') ? site : `${scheme}//${site}`)?.origin;
    if (!origin) {
      throw new CannotRun('usage', `Write entry ${index + 1} of PINLEDGER_CREDENTIALS as host=user:password.`);
    }
    if (origin === url.origin) return { username, password };
  }
  return undefined;
}

/** The first of these settings that is not empty. */
export function firstSet(env: Environment, ...names: string[]): string | undefined {
  return names.map((name) => env[name]).find(Boolean);
}

export function homeOf(env: Environment): string {
  return firstSet(env, 'HOME') ?? homedir();
}

export function cacheDirOf(env: Environment): string {
  const caches = firstSet(env, 'XDG_CACHE_HOME') ?? join(homeOf(env), '.cache');
  return resolve(firstSet(env, 'PINLEDGER_CACHE_DIR') ?? join(caches, 'pinledger'));
}

/** Apart from the cache, which is pruned and is private to an installation. */
export function toolsDirOf(env: Environment): string {
  const data = firstSet(env, 'XDG_DATA_HOME') ?? join(homeOf(env), '.local', 'share');
  return resolve(firstSet(env, 'PINLEDGER_TOOLS_DIR') ?? join(data, 'pinledger', 'tools'));
}
