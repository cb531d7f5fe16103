import { request as forward } from 'node:http';
import { serve } from './loopback.js';

/** A proxy that passes every request to `github`, whatever host it names. It refuses tunnels, and lists them in `tunnels`. */
export async function proxyTo(github) {
  const proxy = await serve((request, response) => {
    const { pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const passed = forward(github.url + pathname + search, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(passed);
  });
  const tunnels = [];
  proxy.server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  return { ...proxy, tunnels, env: { http_proxy: proxy.url, https_proxy: proxy.url, no_proxy: '', NO_PROXY: '' } };
}
