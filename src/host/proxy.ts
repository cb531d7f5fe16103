import type { Agent } from 'node:http';
import type { Environment } from './host.js';
import { firstSet } from './settings.js';
import { isLoopback, portOf } from './urls.js';

/** The proxy that the environment names for this URL, if it names one. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const secure = url.protocol === 'https:';
  const setting = secure ? firstSet(env, 'https_proxy', 'HTTPS_PROXY') : firstSet(env, 'http_proxy', 'HTTP_PROXY');
  if (!setting || isLoopback(url) || isExempt(url, firstSet(env, 'no_proxy', 'NO_PROXY') ?? '')) return undefined;
  return setting.includes('://') ? setting : `http://${setting}`;
}

export async function proxyAgentFor(url: URL, env: Environment, signal: AbortSignal): Promise<Agent | undefined> {
  const proxy = proxyFor(url, env);
  if (!proxy) return undefined;
  return url.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal })
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { signal });
}

function isExempt(url: URL, list: string): boolean {
  const names = [`.${url.hostname}`, `.${url.hostname}:${portOf(url)}`];
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || names.some((name) => name.endsWith(entry.replace(/^(\*?\.)?/, '.'))));
}
