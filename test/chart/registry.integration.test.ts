import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { fetchChart, latestVersion } from '../../src/chart/fetch.js';
import { packChart, sha256 } from '../support/chart-repository.js';
import { scratch, testHost, writeFiles } from '../support/scratch.js';

// Needs Debian's docker-registry. The real helm logs in and pushes.

const home = scratch({ htpasswd: 'me:$2b$04$pkZOgAwegGoDUQfoX/LsG.WlWpUwFGx4AY3Oh95nHs7N9wqWCqSxO\n' });
const env = { PATH: process.env.PATH, HOME: home, HELM_REGISTRY_CONFIG: join(home, 'helm.json'), DOCKER_CONFIG: home };
const pushed = {};
let registry;
let repository;

function startRegistry() {
  const config = {
    version: '0.1',
    storage: { inmemory: {} },
    http: { addr: '127.0.0.1:0' },
    auth: { htpasswd: { realm: 'test', path: join(home, 'htpasswd') } },
  };
  writeFiles(home, { 'config.yml': dump(config) });
  registry = spawn('docker-registry', ['serve', join(home, 'config.yml')], { stdio: ['ignore', 'ignore', 'pipe'] });
  return new Promise((resolve, reject) => {
    let log = '';
    registry.on('error', reject).on('exit', () => reject(new Error(log)));
    registry.stderr.on('data', (chunk) => {
      const site = /listening on (127\.0\.0\.1:\d+)"/.exec((log += chunk))?.[1];
      if (site) resolve(site);
    });
  });
}

beforeAll(async () => {
  const site = await startRegistry();
  repository = `oci://${site}/team/charts`;
  execFileSync('helm', ['registry', 'login', '--plain-http', '-u', 'me', '--password-stdin', site], {
    env,
    input: 'hunter2',
    stdio: 'pipe',
  });
  for (const version of ['1.0.0', '1.1.0+b1', '2.0.0-rc.1']) {
    const archive = packChart({ name: 'app', version, appVersion: `v${version}` });
    writeFiles(home, { 'app.tgz': archive });
    const { output } = spawnSync('helm', ['push', '--plain-http', join(home, 'app.tgz'), repository], { env });
    pushed[version] = { manifest: /Digest: (\S+)/.exec(output.join(''))[1], archive: `sha256:${sha256(archive)}` };
  }
});

afterAll(() => registry.kill());

const pull = (request, settings = env) =>
  fetchChart(testHost({ env: settings }), { repository, chart: 'app', ...request });

test.each([
  ['1.0.0', '1.0.0'],
  ['1.1.0+b1', '1.1.0+b1'],
  ['^1.0.0', '1.1.0+b1'],
])('%s pulls %s', async (constraint, version) => {
  expect(await pull({ version: constraint })).toMatchObject({
    version,
    appVersion: `v${version}`,
    digest: pushed[version].archive,
  });
});

test('a digest pulls what it names', async () => {
  expect((await pull({ version: '*', digest: pushed['1.0.0'].manifest })).version).toBe('1.0.0');
});

test('the latest version is not a pre-release', async () => {
  expect(await latestVersion(testHost({ env }), { repository, chart: 'app' })).toBe('1.1.0+b1');
});

test('a missing version, chart or login is named', async () => {
  await expect(pull({ version: '1.0.5' })).rejects.toThrow('The nearest are 1.0.0, 1.1.0+b1 and 2.0.0-rc.1');
  await expect(pull({ version: '1.0.0', chart: 'other' })).rejects.toThrow('has no chart other');
  await expect(pull({ version: '1.0.0' }, { ...env, HELM_REGISTRY_CONFIG: join(home, 'none') })).rejects.toThrow('401');
});
