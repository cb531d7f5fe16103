import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CannotRun, messageOf } from '../core/cannot-run.js';
import type { BasicSettings } from './settings.js';

export interface Reply {
  status: number;
  body: string;
  headers?: Record<string, string>;
}

/** Returns nothing where it has written the response itself. */
export type Route = (request: IncomingMessage, response: ServerResponse) => Promise<Reply | undefined> | Reply;

/** By method and path, as in `GET /healthz`. */
export type Routes = Record<string, Route>;

export interface Listener {
  url: string;
  /** Lets the requests in hand finish, within a few seconds. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 5000;
const REQUEST_TIMEOUT_MS = 30_000;

/** Longer than load balancers keep an idle connection, so that none sends a delivery down one that we are closing. */
const KEEP_ALIVE_MS = 65_000;

export async function listen(
  { host, port }: Pick<BasicSettings, 'host' | 'port'>,
  routes: Routes,
  onError: (error: unknown) => void,
): Promise<Listener> {
  const timeouts = { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  const server = createServer(timeouts, (request, response) => {
    response.on('finish', () => server.listening || server.closeIdleConnections());
    answer(routes, request, response).catch((error: unknown) => {
      onError(error);
      if (response.headersSent) response.destroy();
      else send(response, { status: 500, body: 'Internal error\n' });
    });
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (cause) {
    const message = `Cannot listen on ${host}:${port}: ${messageOf(cause)}. Set HOST and PORT to a free address.`;
    throw new CannotRun('invalid-setting', message, { cause });
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const timer = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(timer);
    },
  };
}

export function withoutTrailingSlash(path: string): string {
  return path.replace(/(?<=.)\/$/, '');
}

async function answer(routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [path = ''] = (request.url ?? '').split('?');
  const method = request.method === 'HEAD' ? 'GET' : (request.method ?? '');
  const route = routes[`${method} ${withoutTrailingSlash(path)}`];
  const reply = route ? await route(request, response) : { status: 404, body: 'Not found\n' };
  if (reply) send(response, reply);
}

function send(response: ServerResponse, { status, body, headers }: Reply): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8', ...headers }).end(body);
}
