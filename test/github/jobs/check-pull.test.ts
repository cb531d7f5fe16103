import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { runJob } from '../../../src/github/jobs/run-job.js';
import { CDN_ORIGIN, CONFIG, LEDGER, PIN } from '../../support/catalog.js';
import { chartRepository } from '../../support/chart-repository.js';
import { scratch } from '../../support/scratch.js';
import { loseEachAnswerOnce, postedAs, useWorld } from '../world.js';

const world = useWorld();

test('a signed webhook ends in a completed check run that names the new input and suggests the ledger change', async () => {
  const { repository, run, status } = world.propose(world.pin('1.1.0'));
  await world.settle();

  expect(repository.checkRuns).toHaveLength(1);
  expect(run()).toMatchObject({ name: 'pinledger', status: 'completed', conclusion: 'failure' });
  expect(run().output.title).toMatch(/^1 input to decide/);
  expect(run().output.summary).toContain('tollgate 1.0.0 → 1.1.0');
  for (const command of ['sync', `read ${CDN_ORIGIN}`]) {
    const message = expect.stringContaining(`Comment \`/pinledger ${command}\``);
    expect(run().annotations).toContainEqual(
      expect.objectContaining({ path: PIN, annotation_level: 'failure', message }),
    );
  }
  expect(status()).toEqual([expect.stringContaining(`\n   /pinledger read ${CDN_ORIGIN}\n`)]);

  const checkout = scratch(world.files);
  const patch = marked.lexer(status()[0]).findLast(({ lang }) => lang === 'diff').text;
  execFileSync('git', ['apply'], { cwd: checkout, input: `${patch}\n` });
  expect(readFileSync(join(checkout, LEDGER), 'utf8')).toContain(CDN_ORIGIN);
});

test('a webhook with a wrong signature becomes no job', async () => {
  world.propose({ 'README.md': 'x' });
  const impostor = Object.assign(Object.create(world.github), { secret: 'another' });
  expect(await impostor.send(world.github.pending.pop(), world.webhookUrl)).toBe(400);
  expect(world.queue).toEqual([]);
});

test('a change to nothing watched passes in four calls, with no helm, no kyverno and no comment', async () => {
  const { repository, pull, run, status } = world.propose({ 'README.md': 'x' });
  repository.comment(pull, 'A preview is on its way.', 'previews[bot]');
  // What the base does meanwhile is not the pull request's doing.
  repository.push('main', world.pin('1.1.0'));
  const [job] = (await world.deliver()).filter(({ kind }) => kind === 'check-pull');
  const bin = scratch();
  execFileSync('sh', ['-c', 'ln -s "$(command -v git)" "$0"', bin]);
  const context = { ...world.context, env: { PATH: bin, PINLEDGER_TOOLS_DIR: '/dev/null' } };
  await context.app.installation(1);

  world.github.requests.length = 0;
  await runJob(job, context);
  expect(world.github.requests).toHaveLength(4);
  expect(run()).toMatchObject({ conclusion: 'success', output: { title: 'Nothing watched has changed' } });

  repository.push('change', { 'README.md': 'y' });
  world.github.requests.length = 0;
  await runJob((await world.deliver())[0], context);
  expect(world.github.requests).toHaveLength(4);
  expect(run().conclusion).toBe('success');
  expect(status()).toEqual([]);
});

test('lost answers and repeated deliveries post nothing twice, and the one comment follows the branch', async () => {
  const { repository, pull, run, status } = world.propose(world.pin('1.1.0'));
  const opened = world.github.pending.at(-1);
  loseEachAnswerOnce(world.github);
  await world.settle(5);
  const annotations = run().annotations.length;

  world.github.pending.push(opened);
  repository.changePull(pull, 'reopened', {});
  await world.settle();
  expect(repository.checkRuns).toHaveLength(1);
  expect(run().annotations).toHaveLength(annotations);
  expect(status()).toHaveLength(1);

  repository.push('change', { 'README.md': 'x' }, { from: 'main' });
  await world.settle(3);
  expect(status()).toEqual(['### ✅ Nothing watched has changed']);
});

test('a late job for an old head closes the run it opened, and leaves the newer result alone', async () => {
  const { repository, run, status } = world.propose(world.pin('1.1.0'));
  const [late] = await world.deliver();
  world.github.fault = (line) => (line.endsWith('/check-runs') && line.startsWith('POST') ? 'lost-answer' : undefined);
  await expect(runJob(late, world.context)).rejects.toThrow('Server Error');
  world.github.fault = () => undefined;

  repository.push('change', { 'README.md': 'x' }, { from: 'main' });
  await world.settle();
  await runJob(late, world.context);
  expect(repository.runsOn(late.head)).toMatchObject([{ status: 'completed', conclusion: 'cancelled' }]);
  expect(run().conclusion).toBe('success');
  expect(status()).toEqual([]);
});

test('a re-run, a re-run of the suite and a new base each get one new run', async () => {
  const { repository, pull, run } = world.propose({ 'README.md': 'x' }, { fork: true });
  await world.settle();
  repository.rerun(run());
  world.github.pending.push(world.github.pending.at(-1));
  await world.settle();
  expect(repository.checkRuns).toHaveLength(2);

  repository.rerunSuite(pull.head);
  await world.settle();
  expect(repository.checkRuns).toHaveLength(3);

  repository.push('release', { 'NOTES.md': 'x' });
  repository.retarget(pull, 'release');
  await world.settle();
  expect(repository.checkRuns.map(({ conclusion }) => conclusion)).toEqual(Array(4).fill('success'));
});

test('a merge group is judged as the combined tree, and can be re-run', async () => {
  const { repository, pull } = world.propose(world.pin('1.1.0'));
  world.github.pending.length = 0;
  const group = repository.queue(pull);
  await world.settle();
  expect(repository.runsOn(group)).toMatchObject([{ conclusion: 'failure', actions: [] }]);

  repository.rerun(repository.runsOn(group)[0]);
  expect(await world.deliver()).toMatchObject([{ kind: 'check-merge-group', head: group }]);
});

test('the button commits the synced ledger once, and its undecided line then gets one suggestion', async () => {
  const { repository, run } = world.propose(world.pin('1.1.0'));
  await world.settle();
  expect(repository.reviewComments).toEqual([]);

  repository.pressButton(run());
  repository.pressButton(run());
  loseEachAnswerOnce(world.github);
  await world.settle(6);
  expect(repository.botCommits).toHaveLength(1);
  expect(run()).toMatchObject({ conclusion: 'failure', actions: [] });

  const [suggestion, ...others] = postedAs('suggestion', repository.reviewComments);
  expect(others).toEqual([]);
  const line = repository.read('change', LEDGER).split('\n')[suggestion.line - 1];
  expect(line.trim()).toBe('status: undecided');
  expect(suggestion.body).toContain(`\`\`\`suggestion\n${line.replace('undecided', 'read')}\n\`\`\``);
});

describe('loosening the gate', () => {
  const lowerFloor = () => world.edit(CONFIG, /minTests: \d+/, 'minTests: 0');

  test.each([
    ['stranger', 'failure'],
    ['maintainer', 'success'],
  ])('by a %s is a %s, and is reported first', async (author, conclusion) => {
    const { run } = world.propose(lowerFloor(), { author });
    await world.settle();
    expect(run().conclusion).toBe(conclusion);
    expect(run().output.summary).toMatch(/^\*\*This change loosens the gate[^|]*minTests/);
  });

  test.each([
    ['stranger', 'failure'],
    ['maintainer', 'success'],
  ])('by deleting the configuration is, for a %s, a %s', async (author, conclusion) => {
    const { run } = world.propose({ [CONFIG]: null }, { author });
    await world.settle();
    expect(run()).toMatchObject({
      conclusion,
      output: { summary: expect.stringContaining('deletes the configuration') },
    });
  });
});

test('a second pull request on the same commit cannot turn a failing one green', async () => {
  const { repository, pull, run } = world.propose({ [CONFIG]: null }, { author: 'stranger' });
  repository.push('lax', {}, { from: 'change' });
  const twin = repository.openPull({ branch: 'change', base: 'lax', author: 'stranger' });
  await world.settle();
  expect(run()).toMatchObject({
    conclusion: 'failure',
    output: { summary: expect.stringContaining(`#${pull.number}`) },
  });

  repository.changePull(pull, 'closed', { state: 'closed' });
  repository.comment(twin, '/pinledger check');
  await world.settle();
  expect(run().conclusion).toBe('success');
});

describe('when it cannot run', () => {
  test('a lasting cause fails the check', async () => {
    const { run } = world.propose(world.pin('9.9.9'));
    await world.settle();
    expect(run()).toMatchObject({ conclusion: 'failure', output: { title: 'Could not run' } });
    expect(run().output.summary).toContain('9.9.9');
  });

  test.each([
    ['a local path', () => world.upstream.source],
    ['another transport', () => `git://${new URL(world.github.url).host}/acme/tollgate`],
    ['an unlisted loopback address', () => new URL(world.webhookUrl).origin],
  ])('a source at %s is refused', async (_, source) => {
    const { run } = world.propose(world.edit(CONFIG, /source: .*/, `source: ${source()}`));
    await world.settle();
    expect(run()).toMatchObject({ conclusion: 'failure', output: { summary: expect.stringContaining('not-allowed') } });
  });

  test("another installation cannot use this one's private source, though it is cached", async () => {
    const { run } = world.propose(world.pin('1.1.0'), {}, world.catalog({}, { owner: 'other', installation: 2 }));
    await world.settle();
    expect(run().output).toMatchObject({ title: 'Could not run', summary: expect.stringContaining('fetch-failed') });
  });

  test("a private chart opens to its own installation's login, and to no other or a fork", async () => {
    const charts = await chartRepository([{ name: 'tollgate', version: '2.0.0', appVersion: '1.0.0' }], {
      login: 'ci:pw',
    });
    const { host } = new URL(charts.url);
    const pin = { [PIN]: world.pin('2.0.0')[PIN].replace(world.upstream.chartRepository, charts.url) };
    const logsIn = async (installation, options) => {
      world.propose(pin, options);
      const [job] = (await world.deliver()).filter(({ kind }) => kind === 'check-pull');
      const logins = { [`PINLEDGER_CREDENTIALS_${installation}`]: `${host}=ci:pw` };
      await runJob(job, { ...world.context, env: { ...world.context.env, ...logins, PINLEDGER_ALLOW_HOSTS: host } });
      return charts.requests.splice(0).some(({ headers }) => headers.authorization);
    };
    expect([await logsIn(2), await logsIn(1, { fork: true }), await logsIn(1)]).toEqual([false, false, true]);
  });

  test('a fork cannot point the token at a private repository that the base does not name', async () => {
    const base = world.catalog(world.edit(CONFIG, /source: .*/, `source: ${world.github.url}/acme/elsewhere`));
    const { run } = world.propose({ [CONFIG]: world.files[CONFIG] }, { fork: true, author: 'stranger' }, base);
    await world.settle();
    expect(run().output).toMatchObject({ title: 'Could not run', summary: expect.stringContaining('fetch-failed') });
  });
});

test('no token is left in the cache, or in anything posted', async () => {
  world.propose(world.pin('1.1.0'));
  await world.settle();
  const posted = JSON.stringify(world.github.repositories.map(({ checkRuns, comments }) => [checkRuns, comments]));
  const tokens = [...world.github.tokens.keys()];
  const secrets = tokens.flatMap((token) => [token, btoa(`x-access-token:${token}`)]);
  expect(tokens).not.toEqual([]);
  expect(secrets.filter((secret) => posted.includes(secret))).toEqual([]);
  const search = () => execFileSync('grep', ['-rFf', '-', world.context.cacheDir(1)], { input: secrets.join('\n') });
  expect(search).toThrow(expect.objectContaining({ status: 1 }));
});
