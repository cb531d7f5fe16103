import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { eventually } from './support/eventually.js';
import { Instance, settingsFor } from './support/instance.js';

const directory = scratch();
let github;
let repository;
let service;

const get = async (path) => (await fetch(service.url + path)).status;

function openPull(branch) {
  repository.push(branch, { [`${branch}.md`]: '' });
  const pull = repository.openPull({ branch });
  return { pull, delivery: github.pending.at(-1) };
}

beforeAll(async () => {
  github = await startFakeGitHub(scratch());
  repository = github.createRepository({ files: { 'README.md': '' } });
  service = await new Instance('serve', directory, {
    ...settingsFor(github, directory),
    LOG_LEVEL: 'trace',
  }).listening();
  await service.logged({ kind: 'reschedule', result: 'done' });
});
afterAll(async () => {
  await service.stop();
  await github.close();
});

test('answers for health, readiness and metrics, and nothing else', async () => {
  expect(await Promise.all(['/healthz', '/readyz', '/metrics', '/', '/constructor'].map(get))).toEqual([
    200, 200, 200, 404, 404,
  ]);
});

test('takes a signed delivery to a completed check, once, under its delivery id', async () => {
  const { pull, delivery } = openPull('once');
  expect([await github.send(delivery, service.webhookUrl), await github.send(delivery, service.webhookUrl)]).toEqual([
    200, 200,
  ]);
  await service.logged({ delivery: delivery.guid, pull: pull.number, result: 'done' });
  expect(repository.runsOn(pull.head)).toMatchObject([{ status: 'completed' }]);
  expect(await service.metric('pinledger_job_seconds_count{kind="check-pull",result="done"}')).toBe(1);
  expect(await service.metric('pinledger_queue_wait_seconds_count{level="pull-request"}')).toBe(1);
  expect(await service.metric('pinledger_queue_depth{level="pull-request"')).toBe(0);
  expect(await service.metric('pinledger_rate_limit_remaining{installation="1"}')).toBe(4999);
});

test('gets past a rate limit and a lost answer without a second check run', async () => {
  const { pull, delivery } = openPull('troubled');
  const faults = ['secondary-limit', 'lost-answer'];
  github.fault = (line) => (/^POST .*check-runs/.test(line) ? faults.shift() : undefined);
  await github.send(delivery, service.webhookUrl);
  await service.logged({ delivery: delivery.guid, result: 'done' });
  const results = service.matching({ delivery: delivery.guid, msg: 'job ended' }).map(({ result }) => result);
  expect(results).toEqual(['rate-limited', 'retried', 'done']);
  expect(repository.runsOn(pull.head)).toMatchObject([{ status: 'completed' }]);
});

test.each([
  ['a wrong signature', '{}', 400],
  ['a payload over 25 MB', ' '.repeat(25 * 2 ** 20 + 1), 413],
])('refuses %s', async (delivery, body, status) => {
  const headers = {
    'content-type': 'application/json',
    'x-github-event': 'push',
    'x-github-delivery': delivery,
    'x-hub-signature-256': `sha256=${'0'.repeat(64)}`,
  };
  expect((await fetch(service.webhookUrl, { method: 'POST', headers, body })).status).toBe(status);
  await service.logged({ delivery, status });
});

test("removes an installation's cache when it is uninstalled, and no other", async () => {
  const caches = ['8', '9'].map((id) => join(directory, 'cache', 'installations', id));
  for (const cache of caches) writeFiles(cache, { private: '' });
  await github.send(github.emit('installation', { action: 'deleted', installation: { id: 8 } }), service.webhookUrl);
  await service.logged({ kind: 'forget', result: 'done' });
  expect(caches.map(existsSync)).toEqual([false, true]);
});

test.each([
  ['without a webhook secret', () => ({ WEBHOOK_SECRET: '' }), /WEBHOOK_SECRET is not set/],
  [
    'on a port that is taken',
    () => ({ PORT: new URL(service.url).port }),
    /Cannot listen on 127.0.0.1.*Set HOST and PORT/,
  ],
  ['without git', () => ({ PATH: directory }), /git is not on PATH/],
])('refuses to start %s', async (_, env, message) => {
  const refused = new Instance('serve', directory, { ...settingsFor(github, scratch()), ...env() });
  expect(await refused.exited).toBe(2);
  expect(refused.errors).toMatch(message);
});

test('finishes the job in hand on SIGTERM, having logged no secret', async () => {
  const { pull, delivery } = openPull('last');
  let stopping;
  github.fault = () => void (stopping ??= service.stop('SIGTERM'));
  await github.send(delivery, service.webhookUrl);
  expect(await eventually(() => stopping !== undefined && service.exited.then(String))).toBe('0');
  expect(repository.runsOn(pull.head)).toMatchObject([{ status: 'completed' }]);

  const output = service.lines.join('\n') + service.errors;
  const secrets = [...github.tokens.keys(), github.secret, github.privateKey.split('\n')[1], '[redacted]'];
  expect(secrets.filter((secret) => output.includes(secret))).toEqual([]);
  expect(github.violations).toEqual([]);
});
