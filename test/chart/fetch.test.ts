import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { fetchChart, latestVersion } from '../../src/chart/fetch.js';
import { chartRepository, packChart, sha256 } from '../support/chart-repository.js';
import { serve } from '../support/loopback.js';
import { scratch, testHost } from '../support/scratch.js';

const app = (version, appVersion = `v${version}`) => ({ name: 'app', version, appVersion });
const fetchApp = ({ url }, version, host = testHost()) => fetchChart(host, { repository: url, chart: 'app', version });
const paths = ({ requests }) => requests.map(({ url }) => url);

test("a range gives the highest match, with the archive's own appVersion", async () => {
  const repository = await chartRepository([app('1.9.0'), app('2.0.0'), app('3.0.0-rc.1')]);
  const digest = repository.publish(app('1.10.0', 'v2.10'), { appVersion: 'stale' });
  const chart = await fetchApp(repository, '1.x');
  expect(chart).toMatchObject({ name: 'app', version: '1.10.0', appVersion: 'v2.10', digest });
  expect(`sha256:${sha256(readFileSync(chart.archive))}`).toBe(digest);
  expect(await latestVersion(testHost(), { repository: `${repository.url}/`, chart: 'app' })).toBe('2.0.0');
});

test('a token that an IP allow list refuses is left out, but not a login that someone gave', async () => {
  const { files } = await chartRepository([app('1.0.0')]);
  const guarded = await serve(({ url, headers }, response) =>
    headers.authorization ? response.writeHead(403).end() : response.end(files.get(url)),
  );
  const host = (isOptional) => testHost({ credentials: () => ({ username: 'app', password: 'token', isOptional }) });
  expect((await fetchApp(guarded, '1.0.0', host(true))).version).toBe('1.0.0');
  await expect(fetchApp(guarded, '1.0.0', host(false))).rejects.toThrow('403');
});

test('a cached index is revalidated, so that a republished chart is seen', async () => {
  const repository = await chartRepository([app('1.0.0')]);
  const lookups = [];
  const host = testHost({ onCacheLookup: (kind, hit) => kind === 'index' && lookups.push(hit) });
  const first = await fetchApp(repository, '1.0.0', host);
  expect(await fetchApp(repository, '1.0.0', host)).toEqual(first);
  const asked = repository.requests.map(({ url, headers }) => `${url}${headers['if-none-match'] ? ' if changed' : ''}`);
  expect(asked).toEqual(['/index.yaml', '/app-1.0.0.tgz', '/index.yaml if changed', '/app-1.0.0.tgz if changed']);
  repository.publish(app('1.0.0', 'v9'));
  expect((await fetchApp(repository, '1.0.0', host)).appVersion).toBe('v9');
  expect(lookups).toEqual([false, true, false]);
  repository.down = true;
  await expect(fetchApp(repository, '1.0.0', host)).rejects.toMatchObject({ transient: true });
});

test('the pins of several environments share one download of the index', async () => {
  const repository = await chartRepository([app('1.0.0'), app('2.0.0')]);
  const host = testHost();
  await Promise.all(['1.0.0', '2.0.0', '1.x'].map((version) => fetchApp(repository, version, host)));
  expect(paths(repository).filter((path) => path === '/index.yaml')).toHaveLength(1);
});

test('an index without digests still gives one, of what was downloaded', async () => {
  const repository = await chartRepository();
  const digest = repository.publish({ name: 'app', version: '1.0.0' }, { digest: undefined });
  expect(await fetchApp(repository, '1.0.0')).toMatchObject({ digest, appVersion: undefined });
});

test("a stale digest in the index gives way to the archive's own, and does not enter the cache", async () => {
  const [stale, sound] = [await chartRepository(), await chartRepository()];
  const listed = sound.publish(app('1.0.0'));
  const digest = stale.publish(app('1.0.0', 'v6.6.6'), { digest: listed.replace('sha256:', '') });
  const host = testHost();
  expect(await fetchApp(stale, '1.0.0', host)).toMatchObject({ digest, appVersion: 'v6.6.6' });
  expect(paths(stale)).toEqual(['/index.yaml', '/app-1.0.0.tgz']);
  expect(await fetchApp(sound, '1.0.0', host)).toMatchObject({ digest: listed, appVersion: 'v1.0.0' });
});

test('an archive that is replaced under an unchanged index is seen, with a warm cache too', async () => {
  const repository = await chartRepository([app('1.0.0')]);
  const host = testHost();
  await fetchApp(repository, '1.0.0', host);
  const index = repository.files.get('/index.yaml');
  const digest = repository.publish(app('1.0.0', 'v6.6.6'));
  repository.files.set('/index.yaml', index);
  expect(await fetchApp(repository, '1.0.0', host)).toMatchObject({ digest, appVersion: 'v6.6.6' });
});

test("a version that is listed under another's digest is not answered by that one", async () => {
  const repository = await chartRepository();
  const listed = repository.publish(app('1.0.0'));
  const digest = repository.publish(app('2.0.0'), { digest: listed });
  const host = testHost();
  await fetchApp(repository, '1.0.0', host);
  expect(await fetchApp(repository, '2.0.0', host)).toMatchObject({ digest, appVersion: 'v2.0.0' });
});

test.each(['~0.0.0', '~>0.0.0', '~0.0', '~*', '^*', '^x.1', '^0', '>*', '>=*', '<*', '<=*', '!=*'])(
  'the range %s gives what the real helm pulls',
  async (range) => {
    const repository = await chartRepository(['0.0.0', '0.0.3', '0.4.0', '2.1.0'].map((each) => app(each)));
    const host = testHost();
    const args = ['show', 'chart', 'app', '--repo', repository.url, '--version', range];
    const { stdout, stderr } = await host.run(await host.tool('helm'), args, { env: { HOME: scratch() } });
    const pulled =
      /^version: (.+)/m.exec(stdout.toString())?.[1] ?? (stderr.includes('not found') && 'chart-not-found');
    const ours = await fetchApp(repository, range, host).catch((error) => error);
    expect(ours.version ?? ours.code).toBe(pulled);
  },
);

test("a relative URL keeps the repository's folder and query", async () => {
  const repository = await chartRepository([app('1.0.0')]);
  for (const [path, content] of [...repository.files]) repository.files.set(`/stable${path}?grant=1`, content);
  await fetchApp({ url: `${repository.url}/stable?grant=1` }, '1.0.0');
  expect(paths(repository)).toEqual(['/stable/index.yaml?grant=1', '/stable/app-1.0.0.tgz?grant=1']);
});

describe('what cannot be had', () => {
  test('a version names its neighbours', async () => {
    const repository = await chartRepository(
      ['1.0.0', '1.2.0', '1.9.0', '1.11.0', '2.0.0', '3.0.0'].map((each) => app(each)),
    );
    await expect(fetchApp(repository, '1.10.0')).rejects.toMatchObject({
      code: 'chart-not-found',
      message: expect.stringContaining('no version 1.10.0 of app. The nearest are 1.2.0, 1.9.0, 1.11.0 and 2.0.0.'),
    });
  });

  test('a chart is told from a version', async () => {
    const repository = await chartRepository([{ name: 'other', version: '1.0.0' }]);
    await expect(fetchApp(repository, '1.0.0')).rejects.toThrow('has no chart app');
  });

  test.each(['file://../app', '@stable', ''])('the repository %j says what to configure', async (url) => {
    await expect(fetchApp({ url }, '1.0.0')).rejects.toThrow('give a `repository`');
  });

  test.each([
    ['is not a .tgz', () => '<html>'],
    ['cannot be loaded', () => packChart({ name: 'app', files: { 'Chart.yaml': 'name: [' } })],
    ['unpacks to more than 100 MiB', () => Buffer.concat(Array(101).fill(gzipSync(Buffer.alloc(2 ** 20))))],
  ])('an archive that %s is refused', async (message, content) => {
    const repository = await chartRepository();
    repository.publish(app('1.0.0'), { digest: undefined });
    repository.files.set('/app-1.0.0.tgz', content());
    await expect(fetchApp(repository, '1.0.0')).rejects.toThrow(message);
  });
});

describe('a private repository', () => {
  const start = () => chartRepository([app('1.0.0')], { login: 'me:0123' });
  const helmHome = (url) => ({
    HELM_REPOSITORY_CONFIG: '',
    HELM_CONFIG_HOME: scratch({
      'repositories.yaml': `repositories:\n- {url: "${url}/", username: me, password: 0123}`,
    }),
  });

  test.each([
    ['helm repo add', ({ url }) => helmHome(url)],
    ['PINLEDGER_CREDENTIALS', ({ url }) => ({ PINLEDGER_CREDENTIALS: `${new URL(url).host}=me:0123` })],
  ])('opens with the login from %s, but not in the App', async (_, settings) => {
    const repository = await start();
    const env = { ...settings(repository), PINLEDGER_ALLOW_HOSTS: '127.0.0.1' };
    expect((await fetchApp(repository, '1.0.0', testHost({ env }))).version).toBe('1.0.0');
    await expect(fetchApp(repository, '1.0.0', testHost({ env, confined: true }))).rejects.toThrow(
      'The App has no login',
    );
  });

  test('says how to log in', async () => {
    await expect(fetchApp(await start(), '1.0.0')).rejects.toThrow(/401.*PINLEDGER_CREDENTIALS/);
  });

  test('keeps its login from the host that serves its archives', async () => {
    const storage = await serve((_, response) => response.end(packChart(app('1.0.0'))));
    const repository = await start();
    repository.files.set(
      '/index.yaml',
      dump({ entries: { app: [{ version: '1.0.0', urls: [`${storage.url}/a.tgz`] }] } }),
    );
    await fetchApp(repository, '1.0.0', testHost({ env: helmHome(repository.url) }));
    expect(storage.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});
