import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Probot } from 'probot';
import { pinledgerApp } from '../../src/github/app.js';
import { connectApp } from '../../src/github/api/connect.js';
import { parseJob } from '../../src/github/jobs/job.js';
import { runJob } from '../../src/github/jobs/run-job.js';
import { greenCatalogFiles, PIN, pinned, startTollgate } from '../support/catalog.js';
import { BOT, startFakeGitHub } from '../support/fake-github/index.js';
import { scratch } from '../support/scratch.js';

/** The App on the stand-in, which also hosts the controller's source as a private repository. The queue is a list. */
export function useWorld() {
  const world = { queue: [] };

  beforeAll(async () => {
    const github = await startFakeGitHub(scratch());
    const upstream = await startTollgate();
    github.server.unref();
    const source = github.createRepository({ name: 'tollgate', files: {} });
    source.store.git(['fetch', '-q', upstream.source, 'refs/tags/*:refs/tags/*']);
    const files = await greenCatalogFiles(upstream, `${github.url}/acme/tollgate`);

    const probot = new Probot({ ...github, logLevel: 'fatal', server: undefined });
    await probot.load(pinledgerApp(async (jobs) => void world.queue.push(...jobs)));
    const server = createServer(await probot.getNodeMiddleware());
    await once(server.listen(0, '127.0.0.1'), 'listening');

    const caches = scratch();
    const context = {
      app: connectApp(github),
      env: { ...process.env, PINLEDGER_ALLOW_HOSTS: new URL(upstream.chartRepository).host },
      cacheDir: (installation) => join(caches, String(installation)),
    };
    const webhookUrl = `http://127.0.0.1:${server.address().port}/api/github/webhooks`;
    Object.assign(world, { github, upstream, source, files, server, context, webhookUrl });
  });

  afterEach(() => {
    world.github.fault = () => undefined;
    world.github.pending.length = world.queue.length = 0;
    expect(world.github.violations.splice(0)).toEqual([]);
  });

  afterAll(async () => {
    world.server.close();
    world.upstream.close();
    await world.github.close();
  });

  /** Sends the waiting webhooks, signed, and takes the jobs that they become. */
  world.deliver = async () => {
    for (const delivery of world.github.pending.splice(0)) {
      expect(await world.github.send(delivery, world.webhookUrl)).toBe(200);
    }
    const stored = world.queue.splice(0).map((job) => parseJob(JSON.parse(JSON.stringify(job))));
    return stored.filter(({ kind }) => kind !== 'reschedule');
  };

  /** Runs jobs until none is left, each up to `attempts` times. Returns them. */
  world.settle = async (attempts = 1) => {
    const jobs = await world.deliver();
    for (const job of jobs) {
      world.queue.push(...(await persistently(attempts, () => runJob(job, world.context))));
      jobs.push(...(await world.deliver()));
    }
    return jobs;
  };

  world.catalog = (changes = {}, options = {}) =>
    world.github.createRepository({ files: { ...world.files, ...changes }, ...options });
  world.pin = (version, options) => ({ [PIN]: pinned(world.files[PIN], version, options) });
  world.edit = (path, from, to) => ({ [path]: world.files[path].replace(from, to) });

  /** A new catalog, and a pull request that changes `files` in it. */
  world.propose = (files, options = {}, repository = world.catalog()) => {
    const branch = options.branch ?? 'change';
    repository.push(branch, files);
    const pull = repository.openPull({ branch, ...options });
    return {
      repository,
      pull,
      run: () => repository.runsOn(pull.head).at(-1),
      status: () => postedAs('status', repository.commentsOn(pull.number)).map(visible),
      replies: () =>
        postedAs('reply', [...repository.commentsOn(pull.number), ...repository.reviewComments]).map(visible),
      async say(body, author) {
        const comment = repository.comment(pull, body, author);
        await world.settle();
        return comment;
      },
    };
  };

  return world;
}

export function postedAs(kind, comments) {
  return comments.filter(({ user, body }) => user.login === BOT && body.startsWith(`<!-- pinledger:${kind} `));
}

function visible({ body }) {
  return body.slice(body.indexOf('\n') + 1);
}

/** Makes each write take effect and then seem to fail, once: what a kill just after it would leave behind. */
export function loseEachAnswerOnce(github) {
  const seen = new Set();
  github.fault = (line) => (line.startsWith('GET') || seen.has(line) ? undefined : seen.add(line) && 'lost-answer');
}

async function persistently(attempts, work) {
  return attempts > 1 ? work().catch(() => persistently(attempts - 1, work)) : work();
}
