import { gzipSync } from 'node:zlib';
import { serve } from '../support/loopback.js';
import { testHost } from '../support/scratch.js';

const saying = (text) => serve((_, response) => response.end(text));
const redirectingTo = (location) => serve((_, response) => response.writeHead(302, { location }).end());
const authorizations = ({ requests }) => requests.map(({ headers }) => headers.authorization);

describe('redirects', () => {
  test('keep the login within an origin, and drop it for another port', async () => {
    const other = await saying('done');
    const first = await serve(({ url }, response) =>
      response.writeHead(307, { location: url === '/a' ? 'b' : `${other.url}/c` }).end(),
    );
    const response = await testHost().http(`${first.url}/a`, { headers: { Authorization: 'Bearer x' } });
    expect([response.url, response.body.toString()]).toEqual([`${other.url}/c`, 'done']);
    expect([authorizations(first), authorizations(other)]).toEqual([['Bearer x', 'Bearer x'], [undefined]]);
  });

  test('never carry a POST elsewhere', async () => {
    const other = await saying('');
    const { status } = await testHost().http((await redirectingTo(other.url)).url, { method: 'POST', body: 'secret' });
    expect([status, other.requests]).toEqual([302, []]);
  });

  test.each([
    ['/again', 'redirects more than 10 times'],
    ['file:///nothing', 'not https'],
  ])('to %s are given up', async (location, message) => {
    await expect(testHost().http((await redirectingTo(location)).url)).rejects.toThrow(message);
  });
});

describe('faults', () => {
  test('that pass are retried', async () => {
    const answers = [
      (response) => response.writeHead(429, { 'retry-after': '0' }).end(),
      (response) => response.writeHead(200, { 'content-length': 100 }).write('half', () => response.destroy()),
      (response) => response.end('whole'),
    ];
    const { url } = await serve((_, response) => answers.shift()(response));
    expect((await testHost().http(url)).body.toString()).toBe('whole');
  });

  test('that last are an outage, told without the login or the query', async () => {
    const server = await serve((_, response) => response.writeHead(503).end());
    const error = await testHost()
      .http(`http://me:secret@127.0.0.1:${server.port}/index.yaml?signature=secret`)
      .catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'fetch-failed', transient: true, message: expect.stringContaining('503') });
    expect(error.message).not.toContain('secret');
    expect(authorizations(server)).toEqual(Array(3).fill(`Basic ${btoa('me:secret')}`));
  });

  test('are not waited out when the server asks for long', async () => {
    const server = await serve((_, response) => response.writeHead(429, { 'retry-after': '3600' }).end());
    await expect(testHost().http(server.url)).rejects.toMatchObject({ transient: true });
    expect(server.requests).toHaveLength(1);
  });

  test('do not include a 404', async () => {
    const server = await serve((_, response) => response.writeHead(404).end());
    expect([(await testHost().http(server.url)).status, server.requests.length]).toEqual([404, 1]);
  });

  test('include an answer that never ends', async () => {
    const { url } = await serve((_, response) => response.write('some'));
    await expect(testHost({ env: { PINLEDGER_TIMEOUT: '0.2' } }).http(url)).rejects.toMatchObject({
      code: 'timed-out',
    });
  });
});

describe('gzip', () => {
  const packed = gzipSync(Buffer.alloc(100_000));
  const start = () => serve((_, response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed));
  const headers = { 'accept-encoding': 'gzip' };

  test('is decoded only where it was asked for', async () => {
    const { url } = await start();
    expect((await testHost().http(url, { headers })).body).toHaveLength(100_000);
    expect((await testHost().http(url)).body).toHaveLength(packed.length);
  });

  test('is held to the cap as it unpacks', async () => {
    const response = testHost().http((await start()).url, { headers, maxBytes: 5000 });
    await expect(response).rejects.toMatchObject({ code: 'limit-exceeded' });
  });
});

describe('a confined host', () => {
  const confined = (allowed) =>
    testHost({ confined: true, env: { PINLEDGER_ALLOW_HOSTS: allowed }, resolve: async () => ['127.0.0.1'] });

  test('does not reach loopback by address, by name or by redirect', async () => {
    const inner = await saying('private');
    const outer = await redirectingTo(inner.url);
    for (const url of [inner.url, `http://charts.test:${inner.port}`, outer.url]) {
      await expect(confined(`127.0.0.1:${outer.port}`).http(url)).rejects.toMatchObject({ code: 'not-allowed' });
    }
    expect([outer.requests.length, inner.requests.length]).toEqual([1, 0]);
  });

  test('connects to the address that was checked, without asking DNS again', async () => {
    const server = await saying('listed');
    expect((await confined('charts.test').http(`http://charts.test:${server.port}`)).body.toString()).toBe('listed');
  });
});

describe('a proxy from the environment', () => {
  const through = (env) =>
    testHost({
      confined: true,
      resolve: async () => ['127.0.0.1'],
      env: { PINLEDGER_ALLOW_HOSTS: 'charts.corp.test', http_proxy: '', https_proxy: '', no_proxy: '', ...env },
    });

  test.each([
    ['', 'proxy'],
    ['other.test,orp.test', 'proxy'],
    ['other.test, corp.test', 'direct'],
    ['.corp.test', 'direct'],
    ['*', 'direct'],
  ])('with NO_PROXY=%s the way is %s', async (NO_PROXY, way) => {
    const [proxy, direct] = [await saying('proxy'), await saying('direct')];
    const { body } = await through({ HTTP_PROXY: proxy.url, NO_PROXY }).http(`http://charts.corp.test:${direct.port}/`);
    expect(body.toString()).toBe(way);
  });

  test('is asked for a tunnel to an https host', async () => {
    const proxy = await saying('');
    const tunnels = [];
    proxy.server.on('connect', ({ url }, socket) => {
      tunnels.push(url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    const { status } = await through({ HTTPS_PROXY: proxy.url, NO_PROXY: '' }).http(
      `https://charts.corp.test:${proxy.port}/`,
    );
    expect([status, tunnels]).toEqual([403, [`charts.corp.test:${proxy.port}`]]);
  });
});

describe('PINLEDGER_CREDENTIALS', () => {
  const env = { PINLEDGER_CREDENTIALS: 'charts.test=me:a=b:c\n http://plain.test:8080=you:d' };

  test.each([
    ['https://charts.test/stable', { username: 'me', password: 'a=b:c' }],
    ['http://plain.test:8080', { username: 'you', password: 'd' }],
    ['http://charts.test', undefined],
    ['https://charts.test:8443', undefined],
    ['https://sub.charts.test', undefined],
  ])('for %s gives %j', async (url, login) => {
    expect(await testHost({ env }).credentialFor(url)).toEqual(login);
  });

  test('is closed to a confined host', async () => {
    expect(await testHost({ env, confined: true }).credentialFor('https://charts.test')).toBeUndefined();
  });

  test('is not echoed when it is malformed', async () => {
    const login = testHost({ env: { PINLEDGER_CREDENTIALS: 'secret' } }).credentialFor('https://charts.test');
    await expect(login).rejects.toThrow(/^Write entry 1 of PINLEDGER_CREDENTIALS as host=user:password\.$/);
  });
});
