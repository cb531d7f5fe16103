import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { CannotRun } from '../core/cannot-run.js';
import type { Environment, Resolver } from './host.js';
import { portOf } from './urls.js';

const resolveByDns: Resolver = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR('2000::/3');

/** The rule of a confined host: a URL's addresses must all be public, unless the operator lists its host. */
export async function publicAddresses(
  url: URL,
  env: Environment,
  resolve: Resolver = resolveByDns,
): Promise<string[] | undefined> {
  const allowed = isAllowed(url, env.PINLEDGER_ALLOW_HOSTS ?? '');
  const hostname = url.hostname.replace(/^\[|\]$/g, '');
  const addresses = isIP(hostname) ? [hostname] : await resolve(hostname).catch(() => []);
  // Behind a proxy, a listed name need not resolve here.
  if (allowed) return addresses.length > 0 ? addresses : undefined;
  if (addresses.length === 0) {
    throw new CannotRun('fetch-failed', `${hostname} does not resolve. Check the URL.`, { transient: true });
  }
  if (!addresses.every(isPublic)) {
    const remedy = "Use a public one, or ask the App's operator to add it to PINLEDGER_ALLOW_HOSTS.";
    throw new CannotRun('not-allowed', `${url.host} is a private or local address. ${remedy}`);
  }
  return addresses;
}

function isAllowed(url: URL, list: string): boolean {
  const names = list.split(',').map((name) => name.trim().toLowerCase());
  return names.includes(url.hostname) || names.includes(`${url.hostname}:${portOf(url)}`);
}

function isPublic(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address instanceof ipaddr.IPv4 || address.match(GLOBAL_IPV6));
}
