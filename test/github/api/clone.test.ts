import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cloneOf } from '../../../src/github/api/clone.js';
import { repositoryCache } from '../../../src/github/api/context.js';
import { pruneCache } from '../../../src/host/cache.js';
import { commit, git, scratch, testHost } from '../../support/scratch.js';

function origin() {
  const url = join(scratch(), 'catalog');
  const directory = `${url}.git`;
  git(scratch(), 'init', '-q', '-b', 'main', directory);
  const host = testHost();
  const gitDir = () => join(repositoryCache(host.cacheDir, 1), readdirSync(repositoryCache(host.cacheDir, 1))[0]);
  return { directory, host, gitDir, clone: cloneOf({ id: 1, url: `file://${url}` }, host) };
}

test('a branch is merged into the tip of its base, however long ago it left', async () => {
  const { directory, clone } = origin();
  commit(directory, { a: '1', b: '1' });
  git(directory, 'checkout', '-qb', 'branch');
  const head = commit(directory, { 'new é': '1' });
  git(directory, 'checkout', '-q', 'main');
  commit(directory, { a: '2' });
  for (let count = 0; count < 25; count++) git(directory, 'commit', '--allow-empty', '-qm', 'later');

  const comparison = await clone.compare({ branch: 'main' }, head);
  expect(comparison).toMatchObject({ changedPaths: ['new é'], changedOnBase: ['a'], conflicts: undefined });
  expect(String(await comparison.merged.read('a'))).toBe('2');
  expect((await comparison.messages()).trim()).toBe('change');
});

test('a base that was rewritten since the last fetch is followed, past a lock left by a kill', async () => {
  const { directory, clone, gitDir } = origin();
  const head = commit(directory, { a: '1' });
  commit(directory, { a: '2' });
  await clone.compare({ branch: 'main' }, head);
  git(directory, 'reset', '-q', '--hard', head);
  for (const text of ['3', '4']) {
    commit(directory, { a: text });
    expect(String(await (await clone.compare({ branch: 'main' }, head)).merged.read('a'))).toBe(text);
    writeFileSync(join(gitDir(), 'refs/seen/base.lock'), '');
  }
});

test('branches with no history in common are compared as they are', async () => {
  const { directory, clone } = origin();
  const base = commit(directory, { a: '1' });
  git(directory, 'checkout', '-q', '--orphan', 'other');
  expect((await clone.compare(base, commit(directory, { b: '1' }))).changedPaths).toEqual(['b']);
});

test.each([
  ['a lock left by a kill', (gitDir) => writeFileSync(join(gitDir, 'refs/seen/last.lock'), '')],
  ['lost objects', (gitDir) => rmSync(join(gitDir, 'objects'), { recursive: true })],
  ['a cut configuration', (gitDir) => writeFileSync(join(gitDir, 'config'), '[co')],
])('a copy with %s is made again', async (_, damage) => {
  const { directory, clone, gitDir } = origin();
  await clone.treeAt(commit(directory, { a: '1' }));
  damage(gitDir());
  expect(await (await clone.treeAt(commit(directory, { b: '1' }))).list()).toEqual(['a', 'b']);
});

test('a copy that has lost one file of a large commit is made again', async () => {
  const { directory, clone, gitDir } = origin();
  const head = commit(directory, { a: '1', large: Buffer.alloc(3 * 2 ** 20) });
  await clone.treeAt(head);
  rmSync(join(gitDir(), 'objects', git(directory, 'rev-parse', 'HEAD:a').replace(/^../, '$&/')));
  expect(String(await (await clone.treeAt(head)).read('a'))).toBe('1');
});

test('the copy counts towards the bound on the cache', async () => {
  const { directory, clone, host } = origin();
  await clone.treeAt(commit(directory, { a: '1' }));
  expect(await pruneCache(host.cacheDir, Infinity)).toBeGreaterThan(0);
});
