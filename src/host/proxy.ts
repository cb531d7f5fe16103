import type { Agent } from 'node:http';
import type { Environment } from './host.js';
import { firstSet } from './settings.js';
import { isLoopback, portOf } from './urls.js';

/** The way through the proxy that the environment names for this URL, if it names one. */
export async function proxyAgentFor(url: URL, env: Environment): Promise<Agent | undefined> {
  const secure = url.protocol === 'https:';
  const setting = secure ? firstSet(env, 'https_proxy', 'HTTPS_PROXY') : firstSet(env, 'http_proxy', 'HTTP_PROXY');
  if (!setting || isLoopback(url) || isExempt(url, firstSet(env, 'no_proxy', 'NO_PROXY') ?? '')) return undefined;
  const proxy = setting.includes('://') ? setting : `http://${setting}`;
  return secure
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy)
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}

function isExempt(url: URL, list: string): boolean {
  const names = [`.${url.hostname}`, `.${url.hostname}:${portOf(url)}`];
  return list
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || names.some((name) => name.endsWith(entry.replace(/^(\*?\.)?/, '.'))));
}
