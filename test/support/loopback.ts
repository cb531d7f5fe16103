import { createServer } from 'node:http';

const servers = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

/** An HTTP server on loopback that lasts as long as the test file. `requests` holds what it has been asked. */
export async function serve(handler) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push({ method: request.method, url: request.url, headers: request.headers });
    handler(request, response);
  });
  servers.push(server);
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  const { port } = server.address();
  return { url: `http://127.0.0.1:${port}`, port, requests, server };
}
