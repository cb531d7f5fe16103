import { existsSync } from 'node:fs';
import { repositoryCache } from '../../../src/github/api/context.js';
import { contained } from '../../../src/github/jobs/review.js';
import { giveUp, runJob } from '../../../src/github/jobs/run-job.js';
import { CONFIG } from '../../support/catalog.js';
import { gitServer } from '../../support/git-server.js';
import { testHost } from '../../support/scratch.js';
import { APP, config, NEW, OLD, TILL, till, useBumps } from '../bumps.js';
import { loseEachAnswerOnce, postedAs, useWorld } from '../world.js';

const world = useWorld();
const bumps = useBumps(world);
const FOUND = '1 error for this repository';
const WAIVER = { id: OLD, reason: 'Never applied.' };

async function settled(proposal) {
  await world.settle();
  return proposal;
}

const nextCheck = async () => (await world.deliver()).find(({ kind }) => kind === 'check-pull');

describe('advice', () => {
  test('needs no configuration, marks the line, and follows the branch', async () => {
    const { repository, run, status } = await settled(bumps.propose());
    expect(repository.checkRuns).toHaveLength(1);
    expect(run()).toMatchObject({ status: 'completed', conclusion: 'neutral', output: { title: FOUND }, actions: [] });
    expect(run().annotations).toMatchObject([
      { path: TILL, start_line: 6, annotation_level: 'warning', message: expect.stringContaining(NEW) },
    ]);
    expect(status()).toEqual([expect.stringMatching(/^### ⚠️ 1 error.*turnpike 1.0.0 → 2.0.0.*`\/pinledger fix`/s)]);
    expect(repository.reviewComments).toEqual([]);

    repository.push('change', { 'README.md': 'x' }, { from: 'main' });
    await world.settle();
    expect(status()).toEqual(['### ✅ Nothing to review']);
  });

  test('suggests a rename once, on the line that the branch has', async () => {
    const proposal = bumps.propose({}, { [TILL]: till('shut') });
    proposal.repository.push('main', { [TILL]: `# The till.\n${till()}` });
    loseEachAnswerOnce(world.github);
    await world.settle(6);
    expect(proposal.repository.checkRuns).toMatchObject([{ conclusion: 'neutral', annotations: [{ start_line: 6 }] }]);
    expect(postedAs('suggestion', proposal.repository.reviewComments)).toMatchObject([
      { path: TILL, line: 6, body: expect.stringContaining(`\`\`\`suggestion\n    ${NEW}: 'shut'\n\`\`\``) },
    ]);
  });

  test('on a bump with nothing to say posts no comment', async () => {
    const { run, status } = await settled(bumps.propose(config(), bumps.pin('1.1.0')));
    expect(run()).toMatchObject({ conclusion: 'success', output: { title: expect.stringMatching(/^Nothing found/) } });
    expect(status()).toEqual([]);
  });

  test("stands beside a ledger's verdict, and changes none", async () => {
    const both = () => world.catalog({ ...bumps.pin('1.0.0'), [TILL]: till() });
    const unwatched = await settled(world.propose(bumps.pin('2.0.0'), {}, both()));
    expect(unwatched.run()).toMatchObject({ conclusion: 'success', output: { title: FOUND } });

    const { run } = await settled(world.propose({ ...bumps.pin('2.0.0'), ...world.pin('1.1.0') }, {}, both()));
    expect(run()).toMatchObject({
      conclusion: 'failure',
      output: { title: expect.stringMatching(/^1 input to decide/) },
    });
    expect(run().output.summary).toMatch(/Decide the input.*### Review: 1 error/s);
  });

  test('is given on a branch that conflicts', async () => {
    const proposal = bumps.propose(config());
    proposal.repository.push('main', bumps.pin('1.1.0'));
    expect((await settled(proposal)).run()).toMatchObject({ conclusion: 'success', output: { title: FOUND } });
  });

  test('is not given under `review: off`', async () => {
    bumps.charts.requests.length = 0;
    const { run, status } = await settled(bumps.propose(config({ review: 'off' })));
    expect(run()).toMatchObject({ conclusion: 'success', output: { title: 'Nothing watched has changed' } });
    expect([status(), bumps.charts.requests]).toEqual([[], []]);
  });
});

test('a pin that a line of any wording moves is reviewed without a configuration', async () => {
  const channel = (name, version) => ({
    [`apps/${name}/kustomization.yaml`]: 'kind: Component\npatches: [{ path: pin.yaml }]\n',
    [`apps/${name}/pin.yaml`]: bumps.pin(version)[APP],
  });
  const using = (name) => ({ 'apps/kustomization.yaml': `resources: [turnpike.yaml]\ncomponents:\n  - ${name}\n` });
  const repository = bumps.repository({ ...channel('calm', '1.1.0'), ...channel('edge', '2.0.0'), ...using('calm') });
  const { run } = await settled(world.propose(using('edge'), {}, repository));
  expect(run()).toMatchObject({ output: { title: FOUND } });
});

test('a change to no file that can move a pin in an unconfigured repository takes six calls, and no fetch', async () => {
  const changes = { 'README.md': '1.2', 'main.go': 'package main', '.github/workflows/ci.yml': 'version: 1.2' };
  const { repository, run, status } = world.propose(changes, {}, bumps.repository());
  const job = await nextCheck();
  await world.context.app.installation(1);
  world.github.requests.length = 0;
  await runJob(job, world.context);
  expect(world.github.requests).toHaveLength(6);
  expect(existsSync(repositoryCache(world.context.cacheDir(1), repository.id))).toBe(false);
  expect(run()).toMatchObject({ conclusion: 'neutral', output: { title: 'Nothing to review' } });

  repository.push('change', { 'package.yaml': 'version: 1.2.3' });
  await world.settle();
  expect(run()).toMatchObject({ conclusion: 'neutral', output: { title: 'Nothing to review' } });
  expect(status()).toEqual([]);
});

describe('a review that cannot run', () => {
  test.each([
    ['no configuration', {}, 'neutral', 0],
    ['advise', config(), 'success', 0],
    ['fail', config({ review: 'fail' }), 'failure', 1],
  ])('with %s says why', async (_, files, conclusion, comments) => {
    const { run, status } = await settled(bumps.propose(files, bumps.pin('9.0.0')));
    expect(run()).toMatchObject({ conclusion, output: { summary: expect.stringContaining('chart-not-found') } });
    expect(status()).toHaveLength(comments);
  });

  test('for an outage is tried again only where it blocks', async () => {
    const down = Object.assign(await bumps.chartsFrom(bumps.source.url), { down: true });
    const propose = (review) =>
      bumps.propose({ ...config({ review }), ...bumps.pin('1.0.0', down) }, bumps.pin('2.0.0', down));
    expect((await settled(propose('advise'))).run().conclusion).toBe('success');
    propose('fail');
    await expect(world.settle()).rejects.toMatchObject({ transient: true });
  });

  test.each([
    ['no configuration', {}, 'neutral'],
    ['advise', config(), 'success'],
    ['advise, after the gate has passed', undefined, 'success'],
    ['fail', config({ review: 'fail' }), 'failure'],
  ])('because its job is given up, with %s', async (_, files, conclusion) => {
    const { run } = files ? bumps.propose(files) : bumps.propose({}, config());
    const job = await nextCheck();
    world.github.fault = (line) => (line.endsWith('/comments') ? 'error' : undefined);
    await expect(runJob(job, world.context)).rejects.toThrow('Server Error');
    await giveUp(job, 'The worker died.', world.context);
    expect(run()).toMatchObject({ conclusion, output: { summary: expect.stringContaining('The worker died.') } });
  });

  test('because GitHub fails to list the diff is tried again, and neutral if that lasts', async () => {
    const failedOnce = async () => {
      const { run } = bumps.propose();
      const job = await nextCheck();
      world.github.fault = (line) => (line.endsWith('/files') ? 'error' : undefined);
      await expect(runJob(job, world.context)).rejects.toThrow('Server Error');
      world.github.fault = () => undefined;
      return { run, job };
    };
    const brief = await failedOnce();
    await runJob(brief.job, world.context);
    expect(brief.run()).toMatchObject({ conclusion: 'neutral', output: { title: FOUND } });

    const lasting = await failedOnce();
    await giveUp(lasting.job, 'Server Error', world.context);
    expect(lasting.run()).toMatchObject({ conclusion: 'neutral', output: { title: 'The review could not run' } });
  });

  test('because it breaks or overruns is a report, and its work is stopped', async () => {
    const broken = await contained(testHost(), () => Promise.reject(new RangeError('too deep')));
    expect(broken.report).toMatchObject({
      conclusion: 'error',
      findings: [{ message: 'The review broke off: too deep' }],
    });

    let lent;
    const endless = await contained(testHost(), (host) => new Promise(() => (lent = host)), 0);
    expect(endless.report.findings).toMatchObject([{ code: 'timed-out' }]);
    await expect(lent.run('git', ['--version'], { env: process.env })).rejects.toThrow('aborted');
  });
});

describe('`review: fail`', () => {
  const strict = config({ review: 'fail' });

  test("blocks on an error, unless the base's configuration waives it", async () => {
    const { repository, run } = await settled(bumps.propose(strict));
    expect(run()).toMatchObject({ conclusion: 'failure', annotations: [{ path: TILL, annotation_level: 'failure' }] });
    repository.push('main', config({ review: 'fail', waivers: [WAIVER] }));
    await world.settle();
    expect(run()).toMatchObject({
      conclusion: 'success',
      output: { summary: expect.stringContaining('Never applied.') },
    });
  });

  test.each([
    ['a waiver', config({ review: 'fail', waivers: [WAIVER] })],
    ['`review: off`', config({ review: 'off' })],
    ['no configuration', { [CONFIG]: null }],
  ])('is not lifted for a pull request that brings %s', async (_, changes) => {
    const { run } = await settled(bumps.propose(strict, changes));
    expect(run()).toMatchObject({ conclusion: 'failure', output: { title: FOUND } });
    expect(run().output.summary).toMatch(/^\*\*This change loosens the gate/);
  });

  test.each([
    ['stranger', 'failure'],
    ['maintainer', 'success'],
  ])('is loosened by a %s with a %s', async (author, conclusion) => {
    const { run } = await settled(world.propose(config(), { author }, bumps.repository(strict)));
    expect(run()).toMatchObject({ conclusion, output: { summary: expect.stringContaining('gate-weakened') } });
  });
});

test.each([
  ['no configuration', {}, 'neutral'],
  ['advise', config(), 'success'],
  ['fail', config({ review: 'fail' }), 'failure'],
])('a merge group is reviewed as the combined tree, with %s', async (_, files, conclusion) => {
  const { repository, pull } = bumps.propose({ ...files, [TILL]: 'a: 1' });
  repository.push('main', { [TILL]: till() });
  world.github.pending.length = 0;
  const group = repository.queue(pull);
  await world.settle();
  expect(repository.runsOn(group)).toMatchObject([{ conclusion, output: { title: FOUND } }]);
});

describe('a source', () => {
  const summaryWith = async (charts, files, options) => {
    const proposal = bumps.propose({ ...bumps.pin('1.0.0', charts), ...files }, bumps.pin('2.0.0', charts), options);
    return (await settled(proposal)).run().output.summary;
  };

  test('that a chart names is not fetched from a host that is not allowed, or from the disk', async () => {
    const unlisted = await gitServer(bumps.directory);
    for (const source of [unlisted.url, bumps.directory, `file://${bumps.directory}`])
      expect(await summaryWith(await bumps.chartsFrom(source))).toContain('only values checked');
    expect(unlisted.requests).toEqual([]);
  });

  test('that is private opens where the configuration names it, and not where only a chart does', async () => {
    const secret = world.github.createRepository({ name: 'turnpike', files: {} });
    secret.store.git(['fetch', '-q', bumps.directory, 'refs/tags/*:refs/tags/*']);
    const url = `${world.github.url}/acme/turnpike`;
    const charts = await bumps.chartsFrom(url);
    const named = config({ sources: { turnpike: url } });
    expect(await summaryWith(charts, named)).toContain(NEW);
    expect(await summaryWith(charts, named, { fork: true })).toContain(NEW);
    expect(await summaryWith(charts, config())).toContain('only values checked');

    const { run } = await settled(bumps.propose({}, named, { fork: true, author: 'stranger' }));
    expect(run().output.summary).toContain('fetch-failed');
  });

  test('at a local path is refused', async () => {
    expect(await summaryWith(bumps.charts, config({ sources: { turnpike: bumps.directory } }))).toContain(
      'not-allowed',
    );
  });
});

describe('the look-ahead issue', () => {
  async function schedule({ id, owner, name }) {
    world.github.pending.length = 0;
    await runJob({ version: 1, kind: 'scheduled', installation: 1, repository: { id, owner, name } }, world.context);
  }

  test('has the review of the newest chart, outlasts a review that cannot run, and closes itself', async () => {
    const repository = bumps.repository(config());
    await schedule(repository);
    expect(repository.issues).toMatchObject([
      { title: `Before the bump to turnpike 2.0.0: ${FOUND}`, body: expect.stringContaining(`${TILL}:6`) },
    ]);
    expect(repository.checkRuns).toEqual([]);

    repository.push('main', { [APP]: bumps.pin('1.0.0')[APP].replace('chart: turnpike', 'chart: gone') });
    await schedule(repository);
    expect(repository.issues).toMatchObject([{ state: 'open' }]);
    repository.push('main', bumps.pin('2.0.0'));
    await schedule(repository);
    expect(repository.issues).toMatchObject([{ state: 'closed' }]);
  });

  test('has none under `review: off`', async () => {
    const repository = bumps.repository(config({ review: 'off' }));
    await schedule(repository);
    expect(repository.issues).toEqual([]);
  });

  test("has it beside what a ledger's chart will ask for", async () => {
    const repository = world.catalog({ 'apps/cdn.yaml': till().replace(OLD, 'tollgate.example/cdn-origin') });
    await schedule(repository);
    expect(repository.issues).toMatchObject([{ body: expect.stringMatching(/New&nbsp;input.*apps\/cdn.yaml:6/s) }]);
  });
});
