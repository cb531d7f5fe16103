import { mkdirSync, readFileSync, rmdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch } from '../support/scratch.js';
import { eventually } from './support/eventually.js';
import { Instance, placeFor } from './support/instance.js';

let github;
let directory;
let instance;
let start;

function attribute(html, pattern) {
  return pattern.exec(html)[1].replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
}

function visit(path, query = {}, headers = {}) {
  const search = new URLSearchParams({ state: start.searchParams.get('state'), ...query });
  return fetch(new URL(`${path}?${search}`, start), { redirect: 'manual', headers });
}

beforeAll(async () => {
  github = await startFakeGitHub(scratch());
  directory = scratch();
  instance = new Instance('serve', directory, placeFor(github, directory));
  start = new URL((await eventually(() => instance.lines[0])).split(' ').at(-1));
});
afterAll(async () => {
  await instance.stop();
  await github.close();
});

test('suggests the webhook address that the browser sees', async () => {
  const page = await visit('/', {}, { 'x-forwarded-proto': 'https', 'x-forwarded-host': 'ledger.example.com' });
  expect(await page.text()).toContain('value="https://ledger.example.com/api/github/webhooks"');
});

test('posts app.yml to the organisation, with the chosen address as text', async () => {
  const webhook = 'https://ledger.example.com/hook?"><b>';
  const html = await (await visit('/', { webhook, organization: 'acme' })).text();
  expect(attribute(html, /action="(.*?)"/)).toBe(`${github.url}/organizations/acme/settings/apps/new${start.search}`);
  expect(JSON.parse(attribute(html, /name="manifest" value="(.*?)"/))).toMatchObject({
    public: false,
    url: 'https://ledger.example.com',
    default_permissions: { checks: 'write' },
    hook_attributes: { url: webhook },
    redirect_url: `${start.origin}/registered`,
  });
});

test('refuses a visitor who lacks the printed address', async () => {
  const visits = [visit('/', { state: '' }), visit('/registered', { state: 'guess', code: 'theirs' })];
  expect((await Promise.all(visits)).map(({ status }) => status)).toEqual([403, 403]);
  expect(github.requests).toEqual([]);
});

test('does not spend the code while .env cannot be written', async () => {
  mkdirSync(join(directory, '.env'));
  expect(await (await visit('/registered', { code: 'once' })).text()).toMatch(/Cannot write .*\.env/);
  expect(github.requests).toEqual([]);
  rmdirSync(join(directory, '.env'));
});

test('saves the credentials for their owner alone, and serves with them now and after a restart', async () => {
  const answer = await visit('/registered', { code: 'once' });
  expect(answer.headers.get('location')).toBe(`${github.url}/apps/pinledger/installations/new`);
  expect(statSync(join(directory, '.env')).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(directory, '.env'), 'utf8')).toContain(`WEBHOOK_SECRET=${github.secret}\n`);

  const ping = async () => github.send(github.emit('ping', {}), (await instance.listening()).webhookUrl);
  expect(await ping()).toBe(200);
  expect(await instance.stop()).toBe(0);
  expect(instance.lines.join()).not.toContain(github.secret);
  instance = new Instance('serve', directory, placeFor(github, directory));
  expect(await ping()).toBe(200);
});
