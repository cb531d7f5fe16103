import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch } from '../support/scratch.js';
import { eventually } from './support/eventually.js';
import { Instance, settingsFor } from './support/instance.js';
import { startRedis } from './support/redis-server.js';

const directory = scratch();
let github;
let redis;
let service;

beforeAll(async () => {
  [github, redis] = await Promise.all([startFakeGitHub(scratch()), startRedis(directory)]);
  service = new Instance('serve', directory, { ...settingsFor(github, directory), REDIS_URL: redis.url });
  await service.listening();
});
afterAll(() => Promise.all([service.stop('SIGKILL'), github.close(), redis.stop()]));

const get = async (path) => (await fetch(service.url + path)).status;

test('while Redis is away the service is alive but unready, and fails deliveries so that GitHub keeps them', async () => {
  const repository = github.createRepository({ files: { 'README.md': '' } });
  repository.push('change', { 'README.md': 'changed' });
  const { head } = repository.openPull({ branch: 'change' });
  const delivery = github.pending.at(-1);

  await redis.stop();
  expect(await github.send(delivery, service.webhookUrl)).toBe(500);
  expect(await Promise.all(['/healthz', '/readyz', '/metrics'].map(get))).toEqual([200, 503, 200]);

  redis = await startRedis(directory, redis.port);
  await eventually(async () => (await get('/readyz')) === 200);
  expect(await github.send(delivery, service.webhookUrl)).toBe(200);
  await service.logged({ delivery: delivery.guid, result: 'done' });
  expect(repository.runsOn(head)).toMatchObject([{ status: 'completed' }]);
});

test('SIGTERM ends the service while Redis is away', async () => {
  await redis.stop();
  await eventually(async () => (await get('/readyz')) === 503);
  expect(await service.stop()).toBe(0);
  expect(service.errors).toBe('');
});
