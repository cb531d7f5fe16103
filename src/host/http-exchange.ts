import { request as plainRequest, type IncomingMessage, type RequestOptions } from 'node:http';
import { isIP, type LookupFunction } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { CannotRun } from '../core/cannot-run.js';
import type { Environment, HttpRequest, HttpResponse } from './host.js';
import { proxyAgentFor } from './proxy.js';
import { shownUrl } from './urls.js';

export type Request = Omit<HttpRequest, 'method'> & { method?: string };

interface Route {
  /** Connect only to these, so that a name cannot resolve to something else after it was checked. */
  addresses: readonly string[] | undefined;
  env: Environment;
  signal: AbortSignal;
  silenceMs: number;
}

const DEFAULT_MAX_BYTES = 128 * 2 ** 20;
const GROWTH = 8;

/** One request and its answer. */
export async function exchange(url: URL, request: Request, route: Route): Promise<HttpResponse> {
  const { method = 'GET', headers = {}, body, maxBytes = DEFAULT_MAX_BYTES } = request;
  const href = url.origin + url.pathname + url.search;
  const send = url.protocol === 'https:' ? (await import('node:https')).request : plainRequest;
  // A request's own timeout and signal miss a proxy's tunnel and the TLS handshake.
  const opening = new AbortController();
  const timer = setTimeout(() => opening.abort(silent(url, route.silenceMs)), route.silenceMs);
  const signal = AbortSignal.any([route.signal, opening.signal]);
  const options: RequestOptions = {
    method,
    headers: { 'user-agent': 'pinledger', ...headers },
    // No shared pool: another host's connection was not checked by this one's rules.
    agent: (await proxyAgentFor(url, route.env, signal)) ?? false,
    lookup: route.addresses && answerWith(route.addresses),
    signal,
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    send(href, options, resolve).on('error', reject).end(body);
  })
    .catch((error: unknown) => {
      throw opening.signal.aborted ? opening.signal.reason : error;
    })
    .finally(() => clearTimeout(timer));
  response.setTimeout(route.silenceMs, () => response.destroy(silent(url, route.silenceMs)));
  // Some servers label a .tgz as gzip-encoded, so only what was asked for that way is decoded.
  const encoded = 'accept-encoding' in headers && response.headers['content-encoding'] === 'gzip';
  const content =
    encoded && response.statusCode === 200 ? pipeline(response, createGunzip(), () => undefined) : response;
  return {
    status: response.statusCode ?? 0,
    url: href,
    headers: Object.fromEntries(Object.entries(response.headers).map(([name, value]) => [name, value?.toString()])),
    body: await collect(content, Number(response.headers['content-length'] ?? 0), maxBytes, url),
  };
}

function answerWith(addresses: readonly string[]): LookupFunction {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_hostname, { all }, callback) =>
    process.nextTick(callback, null, all ? answers : answers[0]?.address, answers[0]?.family);
}

/** Fills one buffer, where joining chunks at the end would hold a large index twice. */
async function collect(content: Readable, expectedBytes: number, maxBytes: number, url: URL): Promise<Buffer> {
  let body = Buffer.allocUnsafe(Math.min(expectedBytes, maxBytes));
  let bytes = 0;
  for await (const chunk of content as AsyncIterable<Buffer>) {
    const needed = bytes + chunk.length;
    if (needed > maxBytes) throw tooLarge(url, maxBytes);
    if (needed > body.length) {
      // Memory that is never written to costs nothing, so it grows in few, large steps.
      const larger = Buffer.allocUnsafe(Math.min(needed * GROWTH, maxBytes));
      body.copy(larger, 0, 0, bytes);
      body = larger;
    }
    bytes += chunk.copy(body, bytes);
  }
  return body.subarray(0, bytes);
}

function silent(url: URL, silenceMs: number): CannotRun {
  const message = `${shownUrl(url)} was silent for ${silenceMs / 1000} s. Try again, or raise PINLEDGER_TIMEOUT.`;
  return new CannotRun('timed-out', message, { transient: true });
}

function tooLarge(url: URL, maxBytes: number): CannotRun {
  const limit = maxBytes < 2 ** 20 ? `${maxBytes} bytes` : `${maxBytes / 2 ** 20} MiB`;
  return new CannotRun('limit-exceeded', `${shownUrl(url)} is larger than ${limit}. Check that it is the right URL.`);
}
