import { generateKeyPairSync } from 'node:crypto';
import { externalId } from '../../../src/github/api/check-identity.js';
import { connectApp } from '../../../src/github/api/connect.js';
import { RateLimited } from '../../../src/github/api/errors.js';
import { repoOn } from '../../../src/github/api/repo.js';
import { giveUp, readSchedule, runJob } from '../../../src/github/jobs/run-job.js';
import { sha256 } from '../../../src/host/cache.js';
import { scratch } from '../../support/scratch.js';
import { nock } from '../../support/nock.js';

const privateKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
  type: 'pkcs1',
  format: 'pem',
});
const HEAD = 'a'.repeat(40);
const REPO = '/repos/acme/catalog';
const CONFIG = `${REPO}/contents/.github%2Fpinledger.yml`;
const repository = { id: 5, owner: 'acme', name: 'catalog' };
const job = (kind, rest) => ({ version: 1, installation: 9, repository, kind, ...rest });
const checkPull = job('check-pull', { pull: 3, head: HEAD });
const bot = { login: 'pinledger[bot]', type: 'Bot' };

let api;
let context;

beforeEach(() => {
  nock.disableNetConnect();
  api = nock('https://api.github.com');
  const cache = scratch();
  context = { app: connectApp({ appId: 1, privateKey }), env: {}, cacheDir: () => cache };
});

afterEach(() => {
  const unused = nock.pendingMocks();
  nock.cleanAll();
  expect(unused).toEqual([]);
});

function signIn(token = 'ghs_1') {
  const expires_at = new Date(Date.now() + 3_600_000).toISOString();
  return api.post('/app/installations/9/access_tokens').reply(201, { token, expires_at });
}

function pullIs(fields = {}) {
  const sides = { head: { sha: HEAD, ref: 'bump', repo: { id: 5 } }, base: { sha: 'b'.repeat(40), ref: 'main' } };
  const pull = { state: 'open', user: { login: 'author' }, comments: 0, updated_at: '2026-01-01T00:00:00Z', ...sides };
  return api.get(`${REPO}/pulls/3`).reply(200, { ...pull, ...fields });
}

function runsAre(...runs) {
  return api.get(`${REPO}/commits/${HEAD}/check-runs`).query(true).reply(200, { check_runs: runs });
}

/** Expects one write, and returns an object that will hold its body. */
function captured(method, path) {
  const sent = {};
  api[method](REPO + path, (body) => Object.assign(sent, body)).reply(201, {});
  return sent;
}

describe('a check', () => {
  test('that moves no pin in a repository without configuration is neutral, and fetches nothing', async () => {
    signIn();
    pullIs();
    runsAre();
    api.get(CONFIG).query(true).twice().reply(404);
    api
      .get(`${REPO}/pulls/3/files`)
      .query(true)
      .reply(200, [{ filename: 'README.md' }]);
    const run = captured('post', '/check-runs');
    await runJob(checkPull, context);
    expect(run).toMatchObject({ head_sha: HEAD, status: 'completed', conclusion: 'neutral' });
  });

  test.each([
    ['has moved on', { head: { sha: 'c'.repeat(40), repo: null } }],
    ['is closed', { state: 'closed' }],
  ])('is dropped where the pull request %s', async (_, fields) => {
    signIn();
    pullIs(fields);
    runsAre();
    expect(await runJob(checkPull, context)).toEqual([]);
  });

  test('is not dropped where the API is behind its own webhook', async () => {
    signIn();
    pullIs({ head: { sha: 'c'.repeat(40), repo: null } });
    const ahead = { ...checkPull, updatedAt: '2026-01-01T00:00:05Z' };
    await expect(runJob(ahead, context)).rejects.toMatchObject({ transient: true });
  });

  test('that is given up fails its open run, with the cause as text and a way to retry', async () => {
    signIn();
    pullIs();
    runsAre({ id: 7, status: 'in_progress', external_id: externalId({ pull: 3, base: 'x' }) });
    const run = captured('patch', '/check-runs/7');
    await giveUp(checkPull, 'no answer from <b>upstream</b>', context);
    expect(run.conclusion).toBe('failure');
    expect(run.output.summary).toMatch(/no answer from \\<b\\>upstream.*`\/pinledger check`/s);
  });

  test('of a merge group that is given up before it opened a run still gets one', async () => {
    signIn();
    runsAre();
    const run = captured('post', '/check-runs');
    await giveUp(job('check-merge-group', { head: HEAD, base: 'b' }), 'down', context);
    expect(run).toMatchObject({ head_sha: HEAD, conclusion: 'failure' });
  });

  test('suite is re-run once for each pull request that it judged', async () => {
    signIn();
    runsAre(...[3, 3, 4].map((pull, id) => ({ id, external_id: externalId({ pull, base: 'x' }) })), {
      id: 9,
      external_id: '',
    });
    const next = await runJob(job('rerun-suite', { head: HEAD, rerun: 'r' }), context);
    expect(next).toEqual([4, 3].map((pull) => job('check-pull', { pull, head: HEAD, rerun: 'r' })));
  });
});

describe('a comment', () => {
  const comment = job('comment', { pull: 3, comment: 8, place: 'conversation' });

  function commentIs(body, area = 'issues', more = {}) {
    signIn();
    const user = { login: 'someone', type: 'User' };
    api
      .get(`${REPO}/${area}/comments/8`)
      .reply(200, { id: 8, body, user, created_at: '2026-01-01T00:00:00Z', ...more });
  }

  function reactionsAre(reactions, area = 'issues') {
    api.get('/app').reply(200, { slug: 'pinledger' });
    api.get(`${REPO}/${area}/comments/8/reactions`).query(true).reply(200, reactions);
  }

  function expectReactions(contents, area = 'issues') {
    for (const content of contents) api.post(`${REPO}/${area}/comments/8/reactions`, { content }).reply(201);
  }

  function expectReply() {
    api.get(`${REPO}/issues/3/comments`).query(true).reply(200, []);
    return captured('post', '/issues/3/comments');
  }

  async function refusalOf(body, { pull, more } = {}) {
    commentIs(body);
    pullIs(pull);
    reactionsAre([]);
    expectReactions(['eyes', 'confused']);
    const reply = expectReply();
    expect(await runJob({ ...comment, ...more }, context)).toEqual([]);
    return reply.body;
  }

  test('that writes needs write access, by the permission API', async () => {
    api.get(`${REPO}/collaborators/someone/permission`).reply(200, { permission: 'read', role_name: 'triage' });
    expect(await refusalOf('/pinledger accept')).toContain('needs write access');
  });

  test('with a mistake is answered with the right usage', async () => {
    expect(await refusalOf('/pinledger check\n/pinledger unread x')).toContain('`/pinledger unread <id> <reason>`');
  });

  test('that was edited after it was posted is not obeyed', async () => {
    expect(await refusalOf('/pinledger accept', { more: { digest: sha256('/pinledger help') } })).toContain('edited');
  });

  test('on a closed pull request is not obeyed', async () => {
    expect(await refusalOf('/pinledger sync', { pull: { state: 'closed' } })).toContain('closed');
  });

  test("asking for a check leads to one, whatever other people's reactions", async () => {
    commentIs('/pinledger check');
    pullIs();
    reactionsAre([{ content: '+1', user: { login: 'someone' } }]);
    expectReactions(['eyes', '+1']);
    expect(await runJob(comment, context)).toEqual([{ ...checkPull, rerun: 'conversation-8' }]);
  });

  test('that has been answered is not answered again', async () => {
    commentIs('/pinledger help');
    pullIs();
    reactionsAre([{ content: '+1', user: bot }]);
    expect(await runJob(comment, context)).toEqual([]);
  });

  test('on the diff is answered in its thread', async () => {
    commentIs('/pinledger help', 'pulls', { in_reply_to_id: 2 });
    pullIs();
    reactionsAre([], 'pulls');
    expectReactions(['eyes', '+1'], 'pulls');
    api.get(`${REPO}/pulls/3/comments`).query(true).reply(200, []);
    const reply = captured('post', '/pulls/3/comments/2/replies');
    await runJob({ ...comment, place: 'review' }, context);
    expect(reply.body).toContain('`/pinledger read <id> [evidence]`');
  });

  test('that only quotes a command gets no reaction', async () => {
    commentIs('> /pinledger accept');
    expect(await runJob(comment, context)).toEqual([]);
  });

  test('that is given up gets the cause', async () => {
    commentIs('/pinledger sync');
    reactionsAre([{ content: 'eyes', user: bot }]);
    const reply = expectReply();
    expectReactions(['confused']);
    await giveUp(comment, 'the registry is down', context);
    expect(reply.body).toMatch(/the registry is down.*again/s);
  });
});

describe('GitHub', () => {
  const inAMinute = Math.ceil(Date.now() / 1000) + 60;

  test.each([
    [
      'primary limit',
      403,
      'API rate limit exceeded',
      { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${inAMinute}` },
      () => inAMinute * 1000,
    ],
    ['secondary limit', 429, 'slow down', { 'retry-after': '300' }, () => Date.now() + 300_000],
    ['secondary limit without a time', 403, 'You have exceeded a secondary rate limit', {}, () => Date.now() + 60_000],
  ])("'s %s is thrown with its retry time", async (_, status, message, headers, expected) => {
    signIn().get(`${REPO}/pulls/3`).reply(status, { message }, headers);
    const error = await runJob(checkPull, context).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(RateLimited);
    expect(Math.abs(error.retryAt - expected())).toBeLessThan(20_000);
  });

  test("'s limit is thrown from GraphQL and from signing in too", async () => {
    api.post('/app/installations/9/access_tokens').reply(403, { message: 'API rate limit exceeded' });
    await expect(runJob(checkPull, context)).rejects.toBeInstanceOf(RateLimited);
    signIn()
      .post('/graphql')
      .reply(200, { errors: [{ type: 'RATE_LIMITED', message: 'x' }] });
    const { client } = await context.app.installation(9);
    await expect(client.graphql('{ viewer { login } }')).rejects.toBeInstanceOf(RateLimited);
  });

  test('is not asked twice for a write that failed', async () => {
    signIn();
    runsAre().post(`${REPO}/check-runs`).reply(502, { message: 'Bad Gateway' });
    await expect(giveUp(job('check-merge-group', { head: HEAD, base: 'b' }), 'x', context)).rejects.toThrow(
      'Bad Gateway',
    );
  });

  test('is asked for a new token once it refuses the old one', async () => {
    signIn().get(CONFIG).reply(401, { message: 'Bad credentials' });
    await expect(readSchedule(job('reschedule'), context)).rejects.toThrow('Bad credentials');
    signIn('ghs_2').get(CONFIG).matchHeader('authorization', 'token ghs_2').reply(404);
    expect(await readSchedule(job('reschedule'), context)).toBe(false);
  });

  test('having lost the installation or the repository ends a job quietly', async () => {
    api.post('/app/installations/9/access_tokens').reply(404);
    expect(await runJob(checkPull, context)).toEqual([]);
    signIn().get(`${REPO}/pulls/3`).reply(404).get(REPO).reply(404);
    expect(await runJob(checkPull, context)).toEqual([]);
  });

  test('not yet knowing a new pull request is worth a retry', async () => {
    signIn().get(`${REPO}/pulls/3`).reply(404, { message: 'Not Found' }).get(REPO).reply(200, {});
    await expect(runJob(checkPull, context)).rejects.toThrow('Not Found');
  });

  test.each([
    ['https://api.github.com', 'https://github.com/acme/catalog'],
    ['https://api.corp.ghe.com', 'https://corp.ghe.com/acme/catalog'],
    ['https://api.corp.example/api/v3', 'https://api.corp.example/acme/catalog'],
  ])('at %s has the repository at %s', (baseUrl, url) => {
    expect(repoOn(baseUrl, repository).url).toBe(url);
  });
});

test.each([
  ['schedule: "0 6 * * 1"', '0 6 * * 1'],
  ['schedule: false', false],
  ['', 'default'],
  ['schedule: [', 'default'],
])('the schedule of a configuration with %j is %j', async (line, expected) => {
  const content = btoa(`version: 1\nledgers: { lb: { preset: aws-load-balancer-controller } }\n${line}`);
  signIn().get(CONFIG).reply(200, { content });
  expect(await readSchedule(job('reschedule'), context)).toBe(expected);
});
