import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gitOutput, runGit } from '../../src/host/git.js';
import { gitServer } from '../support/git-server.js';
import { serve } from '../support/loopback.js';
import { programs } from '../support/programs.js';
import { commit, scratch, testHost } from '../support/scratch.js';

const repository = scratch();
const head = commit(repository, { 'a.go': 'package a' });
const credentials = () => ({ username: 'app', password: 'hunter2' });
const list = async (host, url) => (await gitOutput(host, ['ls-remote', '--', url], { url })).toString();
const configured = (text) => ({ GIT_CONFIG_GLOBAL: join(scratch({ config: text }), 'config') });
const helper = '[credential]\nhelper = "!f() { echo username=app; echo password=hunter2; }; f"\n';

describe('a token', () => {
  test('opens a private repository without reaching an argument or a credential store', async () => {
    const { url } = await gitServer(repository, { login: 'app:hunter2' });
    const store = join(scratch(), 'store');
    const trace = join(scratch(), 'trace');
    const env = { ...configured(`[credential]\nhelper = store --file ${store}\n`), GIT_TRACE: trace };
    expect(await list(testHost({ credentials, env }), url)).toContain(head);
    expect(readFileSync(trace, 'utf8')).toContain('remote-http');
    expect(readFileSync(trace, 'utf8')).not.toMatch(new RegExp(`hunter2|${btoa('app:hunter2')}`));
    expect(existsSync(store)).toBe(false);
  });

  test('written in the URL is kept out of arguments too', async () => {
    const { url } = await gitServer(repository, { login: 'app:hunter2' });
    const trace = join(scratch(), 'trace');
    expect(await list(testHost({ env: { GIT_TRACE: trace } }), url.replace('//', '//app:hunter2@'))).toContain(head);
    expect(readFileSync(trace, 'utf8')).not.toContain('hunter2');
  });

  test('does not follow a redirect to another host', async () => {
    const other = await gitServer(repository);
    const { origin } = await gitServer(repository, { movedTo: other.url });
    expect(await list(testHost({ credentials }), `${origin}/old.git`)).toContain(head);
    expect(other.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  });

  test('is not repeated when the server echoes it', async () => {
    const { url } = await serve(({ headers }, response) =>
      response.writeHead(403, { 'content-type': 'text/plain' }).end(`bad ${headers.authorization} hunter2`),
    );
    const { stderr } = await runGit(testHost({ credentials }), ['ls-remote', url], { url });
    expect(stderr).toContain('bad Basic *** ***');
  });
});

describe('for a user', () => {
  test('their credential helper works, and without one git fails instead of asking', async () => {
    const { url } = await gitServer(repository, { login: 'app:hunter2' });
    expect(await list(testHost({ env: configured(helper) }), url)).toContain(head);
    await expect(list(testHost({ env: configured('') }), url)).rejects.toMatchObject({
      code: 'fetch-failed',
      transient: false,
    });
  });

  test('their ssh works', async () => {
    const GIT_SSH = join(programs({ ssh: 'for last; do :; done; eval "git ${last#git-}"' }), 'ssh');
    expect(await list(testHost({ env: { GIT_SSH } }), `git@forge.test:${repository}`)).toContain(head);
  });

  test("a git hook's variables do not turn commands on their repository", async () => {
    const host = testHost({ env: { GIT_DIR: join(scratch(), 'elsewhere') } });
    expect((await gitOutput(host, ['rev-parse', 'HEAD'], { cwd: repository })).toString()).toContain(head);
  });

  test('an outage is told from a refusal', async () => {
    const outage = await serve((_, response) => response.writeHead(502).end());
    const refusal = await serve((_, response) => response.writeHead(404).end());
    await expect(list(testHost(), outage.url)).rejects.toMatchObject({ code: 'fetch-failed', transient: true });
    await expect(list(testHost(), refusal.url)).rejects.toMatchObject({ code: 'fetch-failed', transient: false });
    expect([outage.requests.length, refusal.requests.length]).toEqual([3, 1]);
  });

  test('a passing fault is outlasted', async () => {
    const { origin } = await gitServer(repository);
    const flaky = await serve(({ url }, response) =>
      response.writeHead(flaky.requests.length === 1 ? 503 : 302, { location: origin + url }).end(),
    );
    expect(await list(testHost(), `${flaky.url}/repo.git`)).toContain(head);
  });
});

describe('confined', () => {
  const confined = (env = {}) =>
    testHost({
      confined: true,
      resolve: async () => ['127.0.0.1'],
      env: { PINLEDGER_ALLOW_HOSTS: 'forge.test', ...env },
    });
  const byName = (url) => url.replace('127.0.0.1', 'forge.test');

  test('git connects to the address that was checked', async () => {
    expect(await list(confined(), byName((await gitServer(repository)).url))).toContain(head);
  });

  test('local paths, other transports and private addresses are refused', async () => {
    const server = await gitServer(repository);
    const others = [`git://127.0.0.1:${server.port}/a`, `ssh://127.0.0.1:${server.port}/a`, 'ext::true'];
    for (const url of [
      repository,
      `file://${repository}`,
      ...others,
      server.url,
      server.url.replace('127.0.0.1', 'other.test'),
    ]) {
      await expect(list(confined(), url)).rejects.toMatchObject({ code: 'not-allowed' });
    }
    expect(server.requests).toEqual([]);
  });

  test('a command that declares no URL has no transport', async () => {
    const server = await gitServer(repository);
    expect((await runGit(confined(), ['ls-remote', server.url])).stderr).toContain('not allowed');
  });

  test('redirects are not followed', async () => {
    const other = await gitServer(repository);
    const { origin } = await gitServer(repository, { movedTo: other.url });
    await expect(list(confined(), `${byName(origin)}/old.git`)).rejects.toThrow('give the URL that it has now');
    expect(other.requests).toEqual([]);
  });

  test("the operator's configuration and .netrc are out of reach", async () => {
    const { url } = await gitServer(repository, { login: 'app:hunter2' });
    const HOME = scratch({ '.gitconfig': helper, '.netrc': 'default login app password hunter2' });
    await expect(list(confined({ HOME, ...configured(helper) }), byName(url))).rejects.toThrow(
      'could not read Username',
    );
  });
});

describe('a sign-in page is named as the cause', () => {
  const page =
    (body, status = 200) =>
    (_, response) =>
      response.writeHead(status, { 'content-type': 'text/html' }).end(body);
  const redirect = (request, response) =>
    request.url.startsWith('/login')
      ? page('<p>Sign in')(request, response)
      : response.writeHead(302, { location: '/login' }).end();

  test.each([
    ['that git takes for an empty repository', page('<html>Sign in</html>'), {}],
    ['that git cannot parse', page('<html>\n\t<p>Sign in</p>\n</html>\n'), {}],
    ...[203, 403, 511].map((status) => [`with the status ${status}`, page('<p>Sign in', status), {}]),
    ['behind a redirect', redirect, {}],
    ['behind a redirect that a token must not follow', redirect, { credentials }],
  ])('%s', async (_, answer, options) => {
    const url = `${(await serve(answer)).url}/repo.git`;
    const refusal = { code: 'fetch-failed', transient: false, message: expect.stringContaining('sign-in page') };
    await expect(list(testHost(options), url)).rejects.toMatchObject(refusal);
    const fetching = gitOutput(testHost(options), ['fetch', '--depth=1', '--', url, head], { url, cwd: repository });
    await expect(fetching).rejects.toMatchObject(refusal);
  });

  test('but not for a repository without tags', async () => {
    const { url } = await gitServer(repository);
    expect(await gitOutput(testHost(), ['ls-remote', '--tags', '--', url], { url })).toHaveLength(0);
  });
});
