import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { decide } from '../../dist/gate/use-cases/decide.js';
import { sync } from '../../dist/gate/use-cases/sync.js';
import { createHost } from '../../dist/host/create-host.js';
import { memoryTree } from '../../dist/tree/memory-tree.js';
import { catalogFiles, startUpstream } from '../../examples/demo/upstream.js';
import { eventually } from '../../test/service/support/eventually.js';
import { Instance, settingsFor } from '../../test/service/support/instance.js';
import { freePort, startRedis } from '../../test/service/support/redis-server.js';
import { serveSource } from '../../test/service/support/source.js';
import { startFakeGitHub } from '../../test/support/fake-github/index.js';

export const CONFIG = '.github/pinledger.yml';
export const PIN = 'apps/tollgate.yaml';

/** GitHub's stand-in, the demo's controller and chart repository, a queue, and the service with two workers. */
export class World {
  directory = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));

  async open(backEnd) {
    this.github = await startFakeGitHub(this.folder('github'));
    this.upstream = await startUpstream(this.folder('upstream'));
    this.redis = backEnd === 'redis' ? await startRedis(this.folder('redis')) : undefined;
    this.port = await freePort();
    this.files = await greenCatalog(this.upstream, this.folder('own-cache'));
  }

  async close() {
    await this.service?.stop('SIGKILL');
    await Promise.all([this.github?.close(), this.upstream?.close(), this.redis?.stop()]);
    rmSync(this.directory, { recursive: true, force: true, maxRetries: 5 });
  }

  folder(name) {
    mkdirSync(join(this.directory, name), { recursive: true });
    return join(this.directory, name);
  }

  async start(moreEnv = {}) {
    const env = { ...settingsFor(this.github, this.directory), PORT: this.port, REDIS_URL: this.redis?.url };
    this.service = new Instance('serve', this.directory, { ...env, ...moreEnv });
    return this.service.listening();
  }

  /** The demo's catalog, green at chart 1.0.0. */
  catalog(installation) {
    const source = serveSource(this.github, this.upstream.source, installation);
    const files = { ...this.files, [CONFIG]: this.files[CONFIG].replace(this.upstream.source, source) };
    return this.github.createRepository({ files, installation });
  }

  /** A change that moves the pin. The default is a bump that adds an input, and so fails its check. */
  bump(version = '1.1.0') {
    return { [PIN]: this.files[PIN].replace(/targetRevision: .*/, `targetRevision: ${version}`) };
  }

  /** Opens a pull request for each change, and returns them with their webhooks, which are not yet sent. */
  openPulls(repository, changes) {
    return commitAll(repository, changes).map((branch) => {
      const pull = repository.openPull({ branch });
      return { pull, delivery: this.github.pending.pop() };
    });
  }

  async send(delivery) {
    const status = await this.github.send(delivery, this.service.webhookUrl);
    if (status !== 200) throw new Error(`A delivery was answered ${status}.`);
  }

  /** The log record of the job that a delivery led to, once it is done. */
  done({ guid }) {
    return this.service.logged({ delivery: guid, result: 'done' });
  }

  async backlog() {
    const alarms = await this.service.metric('pinledger_queue_depth{level="scheduled",state="delayed"}');
    return (await this.service.metric('pinledger_queue_depth')) - alarms;
  }

  idle() {
    return eventually(async () => (await this.backlog()) === 0, { everyMs: 250, limitMs: 300_000 });
  }
}

async function greenCatalog(upstream, cacheDir) {
  const clusterPolicy = fileURLToPath(new URL('../../test/support/fixtures/tollgate-cluster-policy', import.meta.url));
  const files = { ...catalogFiles(upstream), ...catalogFiles(upstream, clusterPolicy) };
  const apply = ({ report, edits }) => {
    if (report.conclusion === 'error') throw new Error(report.findings[0].message);
    for (const { path, after } of edits) files[path] = after;
  };
  apply(await sync(memoryTree(files), createHost({ env: process.env, cacheDir })));
  for (const id of ['annotation:tollgate.example/exposure', 'flag:default-exposure']) {
    apply(await decide(memoryTree(files), { id, status: 'read' }));
  }
  return files;
}

/** One branch off main for each change, all by one run of git. */
function commitAll({ store, branches }, changes) {
  const names = changes.map((_, index) => `change-${branches.size + index}`);
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const commands = changes.flatMap((files, index) => [
    `commit refs/heads/${names[index]}\ncommitter maintainer <someone@example.com> 1700000000 +0000\n`,
    `${data(names[index])}from ${branches.get('main')}\n`,
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
  ]);
  store.git(['fast-import', '--quiet'], { input: commands.join('') });
  const commits = store.git(['rev-parse', ...names]).split('\n');
  names.forEach((name, index) => branches.set(name, commits[index]));
  return names;
}

export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function quantile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
}
