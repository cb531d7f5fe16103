import { setTimeout as sleep } from 'node:timers/promises';
import { CannotRun, messageOf, systemCode } from '../core/cannot-run.js';
import type { Host, HttpRequest, HttpResponse } from './host.js';
import { exchange } from './http-exchange.js';
import { RETRY_DELAYS_MS, silenceMsOf, timeoutMsOf } from './settings.js';
import { basicAuthorization, loginIn, shownUrl, webUrl, withoutLogins } from './urls.js';

type Network = Pick<Host, 'env' | 'confined' | 'addressesFor'>;

const DEFAULT_TIMEOUT_MS = 300_000;
const MAX_REDIRECTS = 10;
const LONGEST_RETRY_AFTER_MS = 10_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const LASTING_FAULT = /CERT|SELF_SIGNED|UNABLE_TO_|EPROTO|ERR_SSL|ERR_INVALID/;

/** Implements `Host.http`. */
export async function http(network: Network, target: string, request: HttpRequest = {}): Promise<HttpResponse> {
  const url = webUrl(target);
  if (!url) throw new CannotRun('fetch-failed', `${withoutLogins(target)} is not an http or https URL. Correct it.`);
  const login = loginIn(url);
  const headers = { ...(login && { authorization: basicAuthorization(login) }), ...lowerCased(request.headers) };
  const timeoutMs = timeoutMsOf(network.env) ?? DEFAULT_TIMEOUT_MS;
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    return await follow(network, url, { ...request, headers }, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    const message = `${shownUrl(url)} did not answer in ${timeoutMs / 1000} s. Try again, or raise PINLEDGER_TIMEOUT.`;
    throw new CannotRun('timed-out', message, { transient: true });
  }
}

async function follow(network: Network, first: URL, given: HttpRequest, signal: AbortSignal): Promise<HttpResponse> {
  let url = first;
  let request = given;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await withRetries(network, url, request, signal);
    const { location } = response.headers;
    // A body may hold a secret, so a POST goes nowhere else.
    if (!REDIRECTS.has(response.status) || location === undefined || request.method === 'POST') return response;
    const next = webUrl(location, url);
    if (!next || (url.protocol === 'https:' && next.protocol === 'http:')) {
      const message = `${shownUrl(url)} redirects to a URL that is not https. Ask its owner to correct that.`;
      throw new CannotRun('not-allowed', message);
    }
    if (next.origin !== first.origin) request = withoutAuthorization(request);
    url = next;
  }
  throw new CannotRun('fetch-failed', `${shownUrl(first)} redirects more than ${MAX_REDIRECTS} times. Check the URL.`);
}

async function withRetries(
  network: Network,
  url: URL,
  request: HttpRequest,
  signal: AbortSignal,
): Promise<HttpResponse> {
  for (let attempt = 0; ; attempt++) {
    const outcome = await network
      .addressesFor(url)
      .then((addresses) =>
        exchange(url, request, { addresses, env: network.env, signal, silenceMs: silenceMsOf(network) }),
      )
      .catch((error: unknown) => asCannotRun(url, error));
    if (!(outcome instanceof CannotRun) && !isOutage(outcome.status)) return outcome;

    const failure = outcome instanceof CannotRun ? outcome : outage(url, `it answered ${outcome.status}`);
    const askedMs = outcome instanceof CannotRun ? 0 : Number(outcome.headers['retry-after']) * 1000 || 0;
    const delayMs = RETRY_DELAYS_MS[attempt];
    const isWorthRetrying = failure.transient && failure.code !== 'timed-out';
    if (!isWorthRetrying || delayMs === undefined || askedMs > LONGEST_RETRY_AFTER_MS) throw failure;
    await sleep(Math.max(delayMs, askedMs), undefined, { signal });
  }
}

function isOutage(status: number): boolean {
  return status >= 500 || status === 408 || status === 429;
}

function asCannotRun(url: URL, cause: unknown): CannotRun {
  if (cause instanceof CannotRun) return cause;
  const code = systemCode(cause) ?? '';
  const reason = withoutLogins(messageOf(cause).trim()) || code;
  if (!LASTING_FAULT.test(code)) return outage(url, reason);
  const remedy = 'Check the URL. For a private certificate authority, set NODE_EXTRA_CA_CERTS.';
  return new CannotRun('fetch-failed', `${shownUrl(url)} cannot be fetched: ${reason}. ${remedy}`);
}

function outage(url: URL, reason: string): CannotRun {
  const message = `${shownUrl(url)} cannot be fetched: ${reason}. Check the URL and the network, or try again later.`;
  return new CannotRun('fetch-failed', message, { transient: true });
}

function lowerCased(headers: HttpRequest['headers'] = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

function withoutAuthorization(request: HttpRequest): HttpRequest {
  const kept = Object.entries(request.headers ?? {}).filter(([name]) => name !== 'authorization');
  return { ...request, headers: Object.fromEntries(kept) };
}
