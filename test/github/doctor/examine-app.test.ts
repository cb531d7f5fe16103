import { generateKeyPairSync } from 'node:crypto';
import { pinledger } from '../../support/cli.js';
import { startFakeGitHub } from '../../support/fake-github/index.js';
import { serve } from '../../support/loopback.js';
import { programs } from '../../support/programs.js';
import { proxyTo } from '../../support/proxy.js';
import { scratch } from '../../support/scratch.js';

const PATH = programs({ helm: 'echo v4.2.0', kyverno: 'echo 1.17.1' }, ['git']);
const ADDRESS = 'https://pinledger.example.com/api/github/webhooks';
let github;

async function deliver(status, options) {
  const { url } = await serve((_, response) => (status ? response.writeHead(status).end() : response.destroy()));
  await github.send(github.emit('pull_request', {}, options), url);
}

function doctor(env = {}, args = []) {
  const settings = `APP_ID=1\nPRIVATE_KEY_PATH=app.pem\nWEBHOOK_SECRET=${github.secret}\nGHE_PROTOCOL=http\n`;
  const cwd = scratch({ '.env': settings, 'app.pem': github.privateKey });
  return pinledger(cwd, ['doctor', ...args], { PATH, GHE_HOST: new URL(github.url).host, ...env });
}

beforeEach(async () => {
  github = await startFakeGitHub(scratch());
  github.createRepository({ files: { a: '' } });
  github.hook = { url: `${ADDRESS}?key=hidden`, content_type: 'json', secret: '********', insecure_ssl: '0' };
  await deliver(200);
});
afterEach(async () => {
  await github.close();
  expect(github.violations).toEqual([]);
});

test('a sound App passes, by reading alone, and no secret is shown', async () => {
  github.registration.events = github.registration.events.filter((event) => !event.startsWith('check_'));
  github.registration.permissions.metadata = 'write';
  const { exit, json, stdout } = await doctor({}, ['--format', 'json']);
  expect(exit).toBe(0);
  expect(json.app).toMatchObject(
    ['key', 'permissions', 'events', 'installed', 'webhook', 'deliveries'].map((subject) => ({
      subject,
      status: 'ok',
    })),
  );
  expect(github.requests.filter((line) => !line.startsWith('GET'))).toEqual([]);
  expect(stdout).not.toMatch(new RegExp(`hidden|${github.secret}|PRIVATE KEY`));
});

test.each([
  [() => (github.registration.permissions.contents = 'read'), /permissions +The App lacks contents: write\. Grant/],
  [() => delete github.registration.permissions.merge_queues, /permissions +The App lacks merge_queues: read/],
  [() => (github.registration.events = ['push']), /events +.* issue_comment, merge_group, .*Subscribe/],
  [() => (github.repositories.length = 0), /installed +Nowhere\. Install .*\/apps\/pinledger\/installations\/new/],
  [
    () => (github.installed.permissions = { ...github.registration.permissions, issues: 'read' }),
    /installed +.* acme has not accepted issues: write.*\/settings\/installations\/1/,
  ],
  [() => (github.hook = undefined), /webhook +There is none\. Tick Active/],
  [() => delete github.hook.secret, /webhook +It has no secret.*Enter WEBHOOK_SECRET/],
  [() => (github.hook.content_type = 'form'), /webhook +It sends forms/],
  [() => (github.fault = (line) => line.endsWith('/config') && 'error'), /webhook +GitHub did not say: Server Error/],
  [() => deliver(400), /deliveries +.*400.*Make WEBHOOK_SECRET the same/],
  [() => deliver(403), /deliveries +.*403.*without a login/],
  [() => deliver(404), /deliveries +.*404.*set WEBHOOK_PATH/],
  [() => deliver(308), /deliveries +.*follows no redirect/],
  [() => deliver(500), /deliveries +.*\/readyz/],
  [() => deliver(0), /deliveries +.*no answer: failed to connect.*`pinledger serve` runs/],
])('fault %# is named once, with its remedy', async (spoil, row) => {
  await spoil();
  const { exit, stdout } = await doctor();
  expect([exit, stdout.match(/^FAIL.*/gm)]).toEqual([1, [expect.stringMatching(row)]]);
});

test.each([
  [() => (github.hook.url = 'https://pinledger.example.com/'), /note +webhook +.* is not at \/api\/github\/webhooks/],
  [() => (github.hook.insecure_ssl = '1'), /note +webhook +.*SSL verification/],
  [() => (github.installed.suspended_at = '2026-01-01T00:00:00Z'), /note +installed +.* is suspended/],
  [() => (github.deliveries.length = 0), /note +deliveries +.*untried/],
  [() => deliver(502).then(() => deliver(200)), /note +deliveries +.*1 earlier one did not/],
  [() => deliver(502, { guid: 'a' }).then(() => deliver(200, { guid: 'a' })), /ok +deliveries/],
])('doubt %# fails nothing', async (change, row) => {
  await change();
  expect(await doctor()).toMatchObject({ exit: 0, stdout: expect.stringMatching(row) });
});

test("another App's key is named", async () => {
  const PRIVATE_KEY = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
    type: 'pkcs1',
    format: 'pem',
  });
  expect((await doctor({ PRIVATE_KEY })).stdout).toMatch(/FAIL +key +GitHub refuses the key for App 1.*generate a key/);
});

test.each([
  [401, { message: "'Expiration time' claim ('exp') is too far in the future" }, "Set this machine's clock"],
  [403, { message: 'Your IP address is not permitted' }, 'IP allow list'],
  [404, { message: 'Integration not found' }, 'has no App 1'],
  [200, {}, "is not GitHub's API"],
  [503, {}, 'Check GHE_HOST, HTTPS_PROXY'],
])('an answer of %i to the key is explained', async (status, body, remedy) => {
  const { port } = await serve((_, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body)),
  );
  expect(await doctor({ GHE_HOST: `127.0.0.1:${port}` })).toMatchObject({
    exit: 1,
    stdout: expect.stringContaining(remedy),
  });
});

test('through a proxy, it sees that a webhook on localhost is out of reach', async () => {
  github.hook.url = 'http://localhost:3000/api/github/webhooks';
  const { stdout } = await doctor({ GHE_HOST: 'github.corp.test', ...(await proxyTo(github)).env });
  expect(stdout).toMatch(/FAIL +webhook +GitHub cannot reach http:\/\/localhost:3000/);
});

test('a setting that would stop the service is a fault', async () => {
  expect(await doctor({ WEBHOOK_SECRET: 'development' })).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/FAIL +settings +WEBHOOK_SECRET is Probot's/),
  });
});

test.each([[{ '.env': 'APP_ID=shop' }], [{ '.env/bin/python': '' }]])(
  "another program's %j fails nothing",
  async (files) => {
    expect(await pinledger(scratch(files), ['doctor'], { PATH })).toMatchObject({
      exit: 0,
      stdout: expect.stringContaining('No GitHub App was checked'),
    });
  },
);
