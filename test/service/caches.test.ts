import { existsSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { connectApp } from '../../src/github/api/connect.js';
import { findJson, storeJson } from '../../src/host/cache.js';
import { Caches } from '../../src/service/caches.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch, writeFiles } from '../support/scratch.js';

const age = (path) => utimesSync(path, new Date(0), new Date(0));

test('removes the data of what is no longer installed, and only that', async () => {
  const github = await startFakeGitHub(scratch());
  const { id } = github.createRepository({ files: { a: '' }, installation: 1 });
  const caches = new Caches(scratch());
  const directories = [caches.of(1, id), caches.of(1, id + 1), caches.of(2)];
  for (const directory of directories) writeFiles(directory, { data: '' });
  const app = connectApp(github);
  try {
    github.fault = () => 'error';
    await expect(caches.forgetUninstalled(app)).rejects.toThrow('Server Error');
    expect(directories.map(existsSync)).toEqual([true, true, true]);

    github.fault = () => undefined;
    await caches.forgetUninstalled(app);
    expect(directories.map(existsSync)).toEqual([true, false, false]);
  } finally {
    await github.close();
  }
});

test('keeps all installations together within the size limit', async () => {
  const caches = new Caches(scratch());
  const [stale, fresh] = [1, 2].map((installation) => ({ cacheDir: caches.of(installation) }));
  for (const cache of [stale, fresh]) await storeJson(cache, ['text'], 'x'.repeat(1000));
  for (const name of readdirSync(stale.cacheDir, { recursive: true })) age(join(stale.cacheDir, name));
  await caches.trim(1500);
  expect([await findJson(stale, ['text']), await findJson(fresh, ['text'])]).toEqual([undefined, 'x'.repeat(1000)]);
});

test('sweeps the temporary files of killed jobs, but not of running ones', async () => {
  const caches = new Caches(scratch());
  writeFiles(caches.temporary, { 'killed/values.yaml': '', 'running/values.yaml': '' });
  age(join(caches.temporary, 'killed'));
  await caches.trim(Infinity);
  expect(readdirSync(caches.temporary)).toEqual(['running']);
});

test('names the setting when the directory cannot be made', async () => {
  await expect(new Caches(join(scratch({ file: '' }), 'file')).create()).rejects.toThrow(/PINLEDGER_CACHE_DIR/);
});
