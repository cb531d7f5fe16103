import { readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { absoluteLocation, listTags, openCommit, openSource, resolveRevision } from '../../src/source/source.js';
import { gitServer } from '../support/git-server.js';
import { commit, git, scratch, testHost, writeFiles } from '../support/scratch.js';

const textOf = (files, path) => files.read(path).toString();

function upstream() {
  const directory = scratch();
  const first = commit(directory, { 'a.go': 'one' }, 'v1.0.0');
  const untagged = commit(directory, { 'a.go': 'between' });
  const second = commit(directory, { 'a.go': 'two' });
  git(directory, 'tag', '-a', '-m', 'release', 'v1.10.0');
  return { directory, first, untagged, second };
}

describe.each([
  ['a local path', async (directory) => directory],
  ['a file URL of a bare repository', async (directory) => `file://${directory}/.git`],
  ['a URL', async (directory) => (await gitServer(directory)).url],
  [
    'a server that gives out only what refs name',
    async (directory) => (await gitServer(directory, { protocol: 0 })).url,
  ],
])('from %s', (_, locate) => {
  const { directory, first, untagged, second } = upstream();
  let location;
  beforeAll(async () => (location = await locate(directory)));

  test('the first candidate that exists is resolved, and an annotated tag is peeled', async () => {
    const revision = await resolveRevision(testHost(), location, ['1.10.0', 'v1.10.0', 'v1.0.0']);
    expect(revision).toEqual({ ref: 'v1.10.0', commit: second });
    expect(await listTags(testHost(), location)).toEqual(['v1.0.0', 'v1.10.0']);
  });

  test('a tag beats a branch that is an earlier candidate', async () => {
    git(directory, 'branch', '1.0.0', second);
    expect(await resolveRevision(testHost(), location, ['1.0.0', 'v1.0.0'])).toEqual({ ref: 'v1.0.0', commit: first });
  });

  test('tags, branches and commits open', async () => {
    const refs = ['v1.0.0', 'main', 'HEAD', untagged, first.slice(0, 8)];
    const opened = await Promise.all(refs.map((ref) => openSource(testHost(), location, ref)));
    expect(opened.map((files) => textOf(files, 'a.go'))).toEqual(['one', 'two', 'two', 'between', 'one']);
    expect(opened[0].id).toBe(first);
  });

  test('a commit opens even when its tag has moved on', async () => {
    expect(textOf(await openCommit(testHost(), location, { commit: untagged, ref: 'v1.10.0' }), 'a.go')).toBe(
      'between',
    );
  });

  test('a missing ref names the tags near it', async () => {
    await expect(resolveRevision(testHost(), location, ['1.2.0', 'v1.2.0'])).rejects.toMatchObject({
      code: 'ref-not-found',
      message: expect.stringContaining('1.2.0 or v1.2.0. The nearest tags are v1.0.0 and v1.10.0.'),
    });
  });

  test.each(['1'.repeat(40), '--upload-pack=true', 'main\nmain', ''])('the ref %j is not found', async (ref) => {
    await expect(openSource(testHost(), location, ref)).rejects.toMatchObject({ code: 'ref-not-found' });
  });
});

test('a moved tag is seen, and beats a branch of its name', async () => {
  const { directory, first } = upstream();
  const host = testHost();
  const { url } = await gitServer(directory);
  git(directory, 'branch', 'v1.0.0', first);
  await openSource(host, url, 'v1.0.0');
  commit(directory, { 'a.go': 'moved' }, 'v1.0.0');
  for (const location of [url, directory])
    expect(textOf(await openSource(host, location, 'v1.0.0'), 'a.go')).toBe('moved');
});

test('concurrent runs share one fetch, and later ones need no network', async () => {
  const { directory, first } = upstream();
  const [alone, shared] = [await gitServer(directory), await gitServer(directory)];
  await openCommit(testHost(), alone.url, { commit: first });
  const host = testHost();
  const open = () => openCommit(host, shared.url, { commit: first });
  await Promise.all([open(), open(), open()]);
  expect(textOf(await open(), 'a.go')).toBe('one');
  expect(shared.requests).toHaveLength(alone.requests.length);
});

test('a commit and its working tree list the same files: Go source and module files, no tests or links', async () => {
  const wanted = [
    'a b/é.go',
    'empty.go',
    'go.mod',
    'go.sum',
    'go.work',
    'sub/go.mod',
    'vendor/modules.txt',
    'vendor/x/x.go',
  ];
  const contents = Object.fromEntries([...wanted, 'a_test.go', 'README.md', 'modules.txt'].map((path) => [path, path]));
  const directory = scratch({ ...contents, 'empty.go': '' });
  symlinkSync('go.mod', join(directory, 'link.go'));
  commit(directory);
  for (const ref of ['main', undefined]) {
    const files = await openSource(testHost(), directory, ref);
    expect(files.paths).toEqual(wanted);
    expect(wanted.map((path) => textOf(files, path))).toEqual(wanted.with(1, ''));
  }
});

test('with no ref a working tree is read as it stands, and a bare repository at HEAD', async () => {
  const { directory, second } = upstream();
  writeFiles(directory, { 'a.go': 'edited' });
  const working = await openSource(testHost(), directory);
  expect([working.id, textOf(working, 'a.go')]).toEqual([undefined, 'edited']);
  expect((await openSource(testHost(), join(directory, '.git'))).id).toBe(second);
});

test('releases share unchanged files, and each outlives the other', async () => {
  const directory = scratch();
  const vendor = Object.fromEntries(['a', 'b', 'c'].map((name) => [`vendor/${name}.go`, name.repeat(3 * 2 ** 20)]));
  commit(directory, { ...vendor, 'main.go': 'one' }, 'v1');
  commit(directory, { 'main.go': 'two' }, 'v2');
  const host = testHost();
  const before = await openSource(host, directory, 'v1');
  const cache = join(host.cacheDir, 'v1/source');
  const [earlier] = readdirSync(cache);
  const after = await openSource(host, directory, 'v2');

  const packs = readdirSync(join(cache, earlier)).filter((name) => name.endsWith('.pack'));
  expect(packs.map((name) => statSync(join(cache, earlier, name)).nlink)).toEqual([2, 2]);
  const same = (path) => before.fingerprint(path) === after.fingerprint(path);
  expect(['vendor/a.go', 'main.go'].map(same)).toEqual([true, false]);

  rmSync(join(cache, earlier), { recursive: true });
  expect([textOf(after, 'main.go'), textOf(after, 'vendor/c.go') === vendor['vendor/c.go']]).toEqual(['two', true]);
  expect(() => before.read('main.go')).toThrow('The cache changed');
});

describe('a source that cannot be used', () => {
  test('is named when it does not exist', async () => {
    await expect(openSource(testHost(), '/no/such/place')).rejects.toThrow('There is no directory /no/such/place');
  });

  test('is not mistaken for the repository around it', async () => {
    const directory = scratch();
    commit(directory, { 'sub/a.go': '' }, 'v1');
    await expect(openSource(testHost(), join(directory, 'sub'), 'v1')).rejects.toThrow(
      'not the root of a git repository',
    );
  });

  test('is never read in part, as from a partial clone', async () => {
    const { directory } = upstream();
    git(directory, 'config', 'uploadpack.allowFilter', 'true');
    const clone = scratch();
    git(clone, 'clone', '-q', '--bare', '--filter=blob:none', `file://${directory}`, '.');
    await expect(openSource(testHost(), clone, 'v1.0.0')).rejects.toThrow('partial clone');
  });

  test('may lack a vendored file until that is read, without spoiling the commit for a whole clone', async () => {
    const directory = scratch();
    commit(directory, { 'a.go': 'own', 'vendor/big.go': 'big' }, 'v1');
    const whole = scratch();
    git(whole, 'clone', '-q', '--bare', '--no-local', directory, '.');
    rmSync(join(directory, '.git/objects', git(directory, 'rev-parse', 'v1:vendor/big.go').replace(/^../, '$&/')));
    const host = testHost();
    const files = await openSource(host, directory, 'v1');
    expect([files.paths, textOf(files, 'a.go')]).toEqual([['a.go', 'vendor/big.go'], 'own']);
    expect(() => files.read('vendor/big.go')).toThrow('The clone lacks vendor/big.go');
    expect(textOf(await openSource(host, whole, 'v1'), 'vendor/big.go')).toBe('big');
  });

  test('includes every local path, for a confined host', async () => {
    const { directory, first } = upstream();
    const host = testHost({ confined: true });
    for (const location of [directory, `file://${directory}`, `file://localhost${directory}`, '/no/such/place']) {
      for (const attempt of [() => openSource(host, location), () => openCommit(host, location, { commit: first })]) {
        await expect(attempt()).rejects.toMatchObject({ code: 'not-allowed' });
      }
    }
  });
});

test.each([
  ['../controller', '/home/controller'],
  ['./a:b', '/home/repo/a:b'],
  ['git@forge.test:a/b.git', 'git@forge.test:a/b.git'],
  ['https://forge.test/a', 'https://forge.test/a'],
])('from /home/repo, %s is %s', (location, expected) => {
  expect(absoluteLocation(location, '/home/repo')).toBe(expected);
});
