import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { SqliteQueue } from '../../src/service/queue/sqlite.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch } from '../support/scratch.js';
import { entry } from './queue/contract.js';
import { Instance, settingsFor } from './support/instance.js';

const PAGE = 4096;
const ADVICE = /queue\.db is damaged: .*To recover, stop the service, move the file away/;

/** Writes to the file through a connection of its own, leaves nothing in the log, and returns the file's bytes. */
function settled(file, sql = '') {
  const database = new Database(file);
  database.exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
  database.close();
  return readFileSync(file);
}

async function soundFile() {
  const file = join(scratch(), 'queue.db');
  const queue = new SqliteQueue(file);
  await queue.add([entry('waiting')]);
  await queue.close();
  return settled(file);
}

const withDamage = (bytes, page) => Buffer.from(bytes).fill(0xa5, page * PAGE, (page + 1) * PAGE);

test('whichever page is damaged, the queue takes nothing and says how to recover', async () => {
  const bytes = await soundFile();
  expect(bytes.length / PAGE).toBeGreaterThan(10);
  for (let page = 1; page < bytes.length / PAGE; page++) {
    const file = join(scratch(), 'queue.db');
    writeFileSync(file, withDamage(bytes, page));
    const queue = new SqliteQueue(file);
    await expect(queue.depth('command')).rejects.toThrow(ADVICE);
    await expect(queue.add([entry('new')])).rejects.toThrow(ADVICE);
    await queue.close();
  }
});

test('damage that comes about later is met by one step, and fails the others too', async () => {
  const file = join(scratch(), 'queue.db');
  const queue = new SqliteQueue(file);
  await queue.add([entry('waiting')]);
  writeFileSync(file, withDamage(settled(file, 'INSERT INTO holds VALUES (9, 0)'), 1));
  await expect(queue.claim('pull-request')).rejects.toThrow(ADVICE);
  await expect(queue.hold(1, 1)).rejects.toThrow(ADVICE);
  await queue.close();
});

test('the service is not ready, and following the advice in its log gets the pull request checked', async () => {
  const github = await startFakeGitHub(scratch());
  const repository = github.createRepository({ files: { 'README.md': '' } });
  const directory = scratch({ 'data/queue.db': '' });
  const file = join(directory, 'data', 'queue.db');
  writeFileSync(file, withDamage(await soundFile(), 1));
  const start = (env) => new Instance('serve', directory, { ...settingsFor(github, directory), ...env }).listening();
  let service = await start();
  const get = async (path) => (await fetch(service.url + path)).status;
  try {
    expect([await get('/healthz'), await get('/readyz')]).toEqual([200, 503]);
    expect((await service.logged({ msg: 'cannot take jobs from the queue' })).err.message).toMatch(ADVICE);
    repository.push('change', { 'notes.md': '' });
    const pull = repository.openPull({ branch: 'change' });
    expect(await github.send(github.pending.at(-1), service.webhookUrl)).toBe(500);
    expect(await service.stop()).toBe(0);

    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
    const port = new URL(service.url).port;
    github.webhookUrl = service.webhookUrl;
    service = await start({ PORT: port });
    expect(await get('/readyz')).toBe(200);
    await service.logged({ pull: pull.number, result: 'done' });
    expect(repository.runsOn(pull.head)).toMatchObject([{ status: 'completed' }]);
  } finally {
    await service.stop();
    await github.close();
  }
});
