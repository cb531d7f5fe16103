import { once } from 'node:events';
import { createServer } from 'node:http';
import { entryFor } from '../../src/service/work.js';
import { WorkerProcess } from '../../src/service/worker/process.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { proxyTo } from '../support/proxy.js';
import { scratch } from '../support/scratch.js';

const survey = { type: 'run', entry: entryFor({ version: 1, kind: 'survey', installation: 0 }, 'test') };
let github;
let worker;

function start({ baseUrl = github.baseUrl, jobEnv = {}, timeLimitMs = undefined } = {}) {
  const app = { appId: github.appId, privateKey: github.privateKey, baseUrl };
  const settings = { app, cacheDir: scratch(), cacheBytes: 1, logLevel: 'silent', jobEnv };
  const ignore = () => undefined;
  worker = new WorkerProcess({ settings, print: ignore, observe: ignore, timeLimitMs });
}

beforeAll(async () => {
  github = await startFakeGitHub(scratch());
  github.createRepository({ files: { a: '' }, installation: 3 });
});
afterEach(() => worker.stop());
afterAll(() => github.close());

test('works again after it was stopped in the middle of a task', async () => {
  start();
  const interrupted = worker.run(survey);
  worker.stop();
  expect(await interrupted).toEqual({ type: 'failed', cause: 'The worker was stopped.' });
  expect(await worker.run(survey)).toMatchObject({
    followUps: [{ work: { kind: 'survey-installation', installation: 3 } }],
  });
});

test("reaches GitHub through the service's proxy", async () => {
  const { env, requests } = await proxyTo(github);
  start({ baseUrl: 'http://github.corp.test/api/v3', jobEnv: env });
  expect(await worker.run(survey)).toMatchObject({ followUps: [{ work: { installation: 3 } }] });
  expect(requests).toHaveLength(1);
});

test('a process that dies is a failure', async () => {
  start({ jobEnv: { NODE_OPTIONS: '--import=data:text/javascript,process.exit(3)' } });
  expect(await worker.run(survey)).toMatchObject({
    type: 'failed',
    cause: expect.stringMatching(/^The worker (ended|broke)/),
  });
});

test('a task that hangs is ended', async () => {
  const silent = createServer().listen(0, '127.0.0.1');
  await once(silent, 'listening');
  start({ baseUrl: `http://127.0.0.1:${silent.address().port}`, timeLimitMs: 200 });
  expect(await worker.run(survey)).toEqual({ type: 'failed', cause: 'The job did not finish in 0.2 s.' });
  silent.close();
});

test('leaves a job from a newer release to be tried again', async () => {
  start();
  const entry = { ...survey.entry, work: { version: 1, kind: 'from-the-future', installation: 3 } };
  expect(await worker.run({ type: 'run', entry })).toMatchObject({
    type: 'failed',
    cause: expect.stringMatching(/newer/),
  });
});
