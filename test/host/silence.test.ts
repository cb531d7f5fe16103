import { createServer } from 'node:net';
import { gitOutput } from '../../src/host/git.js';
import { serve } from '../support/loopback.js';
import { testHost } from '../support/scratch.js';

const download = (host, url) => host.http(url);
const listRefs = (host, url) => gitOutput(host, ['ls-remote', '--', url], { url });

test.concurrent.each([
  ['a download that never begins', download, () => undefined, /silent for 20 s/],
  ['a download that stalls', download, (_, response) => response.write('apiVersion:'), /silent for 20 s/],
  ['a git server that says nothing', listRefs, () => undefined, /last 20 seconds.*PINLEDGER_TIMEOUT/],
])('the App gives up on %s, and leaves the next try to the queue', async (_, ask, handler, message) => {
  const { url, requests } = await serve(handler);
  const host = testHost({ confined: true, env: { PINLEDGER_ALLOW_HOSTS: '127.0.0.1' } });
  await expect(ask(host, `${url}/x`)).rejects.toMatchObject({
    transient: true,
    message: expect.stringMatching(message),
  });
  expect(requests).toHaveLength(1);
});

/** The port of a server that takes connections and never says a word. */
async function mutePort() {
  const server = createServer((socket) => socket.unref().on('error', () => undefined)).unref();
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  return server.address().port;
}

test.concurrent.each([
  ['a TLS handshake', download, /silent for 20 s/],
  ["git's TLS handshake", listRefs, /did not finish in 40 s/],
])('the App gives up on %s', async (_, ask, message) => {
  const host = testHost({ confined: true, env: { PINLEDGER_ALLOW_HOSTS: '127.0.0.1' } });
  await expect(ask(host, `https://127.0.0.1:${await mutePort()}/x`)).rejects.toMatchObject({
    transient: true,
    message: expect.stringMatching(message),
  });
});

test.concurrent('a proxy that never opens the tunnel is given up on', async () => {
  const env = {
    https_proxy: `http://127.0.0.1:${await mutePort()}`,
    no_proxy: '',
    NO_PROXY: '',
    PINLEDGER_TIMEOUT: '1',
  };
  await expect(download(testHost({ env }), 'https://charts.example.test/x')).rejects.toMatchObject({
    code: 'timed-out',
    transient: true,
  });
});
