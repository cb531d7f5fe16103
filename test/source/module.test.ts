import { execFileSync } from 'node:child_process';
import { zipSync } from 'fflate';
import { openModule } from '../../src/source/module.js';
import { serve } from '../support/loopback.js';
import { scratch, testHost } from '../support/scratch.js';

const files = {
  'v1/types.go': 'package v1\n',
  'v1/types_test.go': 'package v1\n',
  'go.mod': 'module example.com/Big/api\n',
  'README.md': 'Types.\n',
};
// The sum is the one that `go mod download` gives for these files.
const api = { path: 'example.com/Big/api', version: 'v1.0.0', sum: 'h1:W2aCdyUbpGsRKpilo9UP1dt/QWT7q7lNiLuNQZ/60t8=' };
const zipPath = 'example.com/!big/api/@v/v1.0.0.zip';

function zipOf(contents, prefix = 'example.com/Big/api@v1.0.0/') {
  return zipSync(
    Object.fromEntries(Object.entries(contents).map(([path, text]) => [prefix + path, Buffer.from(text)])),
  );
}

const proxy = (zip = zipOf(files)) =>
  serve(({ url }, response) => (url === `/${zipPath}` ? response.end(zip) : response.writeHead(404).end()));
const answering = (status) => serve((_, response) => response.writeHead(status).end());
const hostWith = (GOPROXY, env = {}) =>
  testHost({ env: { GOPROXY, GOPRIVATE: '', GONOPROXY: '', GOENV: 'off', ...env } });

test('a module is fetched once, checked, and read from its root', async () => {
  const { url, requests } = await proxy();
  const host = hostWith(`${url}/`);
  await openModule(host, api);
  const source = await openModule(host, api);
  expect(source).toMatchObject({ id: 'example.com/Big/api@v1.0.0', paths: ['go.mod', 'v1/types.go'] });
  expect(source.paths.map((path) => source.read(path).toString())).toEqual([files['go.mod'], files['v1/types.go']]);
  expect(requests).toHaveLength(1);
});

test('a change to any file breaks the hash, and an unchecked copy does not stand in for a checked one', async () => {
  const host = hostWith((await proxy(zipOf({ ...files, 'README.md': 'Other.' }))).url);
  await openModule(host, { ...api, sum: undefined });
  await expect(openModule(host, api)).rejects.toMatchObject({ code: 'checksum-mismatch' });
});

test('a directory serves as a proxy', async () => {
  expect((await openModule(hostWith(`file://${scratch({ [zipPath]: zipOf(files) })}`), api)).paths).toContain('go.mod');
});

test('a comma moves on only from a proxy that lacks the module, and a bar from any fault', async () => {
  const [good, gone, refusing] = [await proxy(), await answering(410), await answering(403)];
  expect((await openModule(hostWith(`${gone.url},${refusing.url}|${good.url}`), api)).paths).toContain('go.mod');
  await expect(openModule(hostWith(`${refusing.url},${good.url}`), api)).rejects.toThrow('answered 403');
});

test.each([
  ['off', 'GOPROXY says `off`'],
  ['direct', 'does not fetch `direct`'],
])('%s ends the list, and says so', async (word, message) => {
  const [absent, good] = [await answering(404), await proxy()];
  await expect(openModule(hostWith(`${absent.url},${word},${good.url}`), api)).rejects.toMatchObject({
    code: 'fetch-failed',
    transient: false,
    message: expect.stringContaining(message),
  });
});

test("a private module's name is not told to a proxy", async () => {
  const { url, requests } = await proxy();
  await expect(openModule(hostWith(url, { GOPRIVATE: 'other.test,*.com/Big' }), api)).rejects.toThrow('GOPRIVATE');
  expect(requests).toEqual([]);
  expect((await openModule(hostWith(url, { GOPRIVATE: '*.com', GONOPROXY: 'none' }), api)).paths).toContain('go.mod');
});

describe.each([
  ['the home folder', () => ({ GOENV: '', XDG_CONFIG_HOME: '' })],
  ['XDG_CONFIG_HOME', () => ({ GOENV: '', XDG_CONFIG_HOME: scratch() })],
  ['GOENV', () => ({ GOENV: `${scratch()}/env` })],
])('what `go env -w` saved under %s', (_, place) => {
  function saving(setting) {
    const env = { HOME: scratch(), ...place() };
    execFileSync('go', ['env', '-w', setting], { env: { PATH: process.env.PATH, ...env } });
    return env;
  }

  test('keeps a private module from the proxy, unless GOENV is off', async () => {
    const { url, requests } = await proxy();
    const env = saving('GOPRIVATE=example.com/Big');
    await expect(openModule(hostWith(url, env), api)).rejects.toThrow('GOPRIVATE');
    expect(requests).toEqual([]);
    expect((await openModule(hostWith(url, { ...env, GOENV: 'off' }), api)).paths).toContain('go.mod');
  });

  test('names the proxy, unless the environment does', async () => {
    const env = saving(`GOPROXY=${(await proxy()).url}`);
    expect((await openModule(hostWith('', env), api)).paths).toContain('go.mod');
    await expect(openModule(hostWith('off', env), api)).rejects.toThrow('GOPROXY says `off`');
  });
});

test.each([
  ['a web page', '<html>Sign in</html>'],
  ['another module', zipOf(files, 'example.com/other@v1.0.0/')],
])('%s is not taken for the module', async (_, content) => {
  await expect(openModule(hostWith((await proxy(content)).url), api)).rejects.toThrow('is not the zip of');
});

test.each([{ path: 'example.com/../../x' }, { path: 'example.com/a?b' }, { version: 'v1/../../x' }])(
  '%j never becomes a URL',
  async (odd) => {
    await expect(openModule(hostWith('off'), { ...api, ...odd })).rejects.toThrow('is not a Go module version');
  },
);
