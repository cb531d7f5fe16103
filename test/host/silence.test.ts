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
