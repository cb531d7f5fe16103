import { tokenClient } from '../../../src/github/api/client.js';
import { connectApp } from '../../../src/github/api/connect.js';
import { redeemCode } from '../../../src/github/api/registration.js';
import { runJob } from '../../../src/github/jobs/run-job.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { serve } from '../../support/loopback.js';
import { proxyTo } from '../../support/proxy.js';
import { scratch } from '../../support/scratch.js';

const baseUrl = 'http://github.corp.test/api/v3';
const json = { 'content-type': 'application/json' };
let github;
let repository;

beforeAll(async () => {
  github = await startFakeGitHub(scratch());
  repository = github.createRepository({ name: 'catalog', files: { a: '' } });
});
afterAll(() => github.close());

test('the App registers, signs in, reads and posts through the proxy', async () => {
  const { env, requests } = await proxyTo(github);
  const { client } = await connectApp({ ...(await redeemCode(baseUrl, 'code', env)), baseUrl }, env).installation(1);
  const at = { owner: 'acme', repo: 'catalog' };
  await client.rest.issues.create({ ...at, title: 'Größe' });
  expect((await client.rest.issues.listForRepo(at)).data).toMatchObject([{ title: 'Größe' }]);
  expect(requests.map(({ method, url }) => `${method} ${url.replace(baseUrl, '')}`)).toEqual([
    'POST /app-manifests/code/conversions',
    'POST /app/installations/1/access_tokens',
    'POST /repos/acme/catalog/issues',
    'GET /repos/acme/catalog/issues',
  ]);
  await expect(client.rest.repos.get({ ...at, repo: 'other' })).rejects.toMatchObject({ status: 404 });
});

test("a proxy's refusal of the tunnel fails the job, and is not taken for a removed installation", async () => {
  const { env, tunnels } = await proxyTo(github);
  const app = connectApp({ ...github, baseUrl: 'https://github.corp.test/api/v3' }, env);
  const job = { version: 1, kind: 'scheduled', installation: 1, repository };
  await expect(runJob(job, { app, env, cacheDir: () => scratch() })).rejects.toThrow(
    'The proxy answered 403 for github.corp.test',
  );
  expect(tunnels).toEqual(['github.corp.test:443']);
});

test('a read that meets a server error is repeated once, and a write never', async () => {
  const statuses = [502, 200, 503, 503, 502, 201];
  const { url } = await serve((_, response) => response.writeHead(statuses.shift(), json).end('{}'));
  const client = tokenClient(url, 'token', {});
  expect((await client.request('GET /a')).status).toBe(200);
  await expect(client.request('GET /a')).rejects.toMatchObject({ status: 503 });
  await expect(client.request('POST /a')).rejects.toMatchObject({ status: 502 });
  expect(statuses).toEqual([201]);
});

test('a write follows a renamed repository, with its body and token', async () => {
  const { url } = await serve(async (request, response) => {
    if (request.url.startsWith('/repos/')) return response.writeHead(307, { location: '/repositories/5/issues' }).end();
    const sent = JSON.parse(Buffer.concat(await request.toArray()));
    response.writeHead(201, json).end(JSON.stringify({ ...sent, by: request.headers.authorization }));
  });
  const { data } = await tokenClient(url, 'secret', {}).rest.issues.create({ owner: 'a', repo: 'b', title: 'c' });
  expect(data).toEqual({ title: 'c', by: 'token secret' });
});

test('the token follows no redirect to another origin', async () => {
  const other = await serve((_, response) => response.end());
  const { url } = await serve((_, response) => response.writeHead(302, { location: other.url }).end());
  await expect(tokenClient(url, 'secret', {}).request('GET /user')).rejects.toThrow(`redirects to ${other.url}`);
  expect(other.requests).toEqual([]);
});

test('an answer without content is one', async () => {
  const { url } = await serve((_, response) => response.writeHead(204).end());
  expect(await tokenClient(url, 'secret', {}).request('DELETE /installation/token')).toMatchObject({ status: 204 });
});

test('a silent API is given up on', async () => {
  const { url } = await serve(() => undefined);
  const client = tokenClient(url, 'secret', { PINLEDGER_TIMEOUT: '0.2' });
  await expect(client.request('GET /user')).rejects.toThrow(/(in|for) 0\.2 s/);
});
