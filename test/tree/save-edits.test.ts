import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { editFiles, saveEdits } from '../../src/tree/save-edits.js';
import { scratch } from '../support/scratch.js';

test('creates folders, writes through links, and keeps the mode', async () => {
  const directory = scratch({ real: 'old' });
  symlinkSync('real', join(directory, 'link'));
  chmodSync(join(directory, 'real'), 0o600);
  await saveEdits(directory, [
    { path: 'link', before: 'old', after: 'new' },
    { path: 'a/b', after: 'made' },
  ]);
  expect(['real', 'a/b'].map((path) => readFileSync(join(directory, path), 'utf8'))).toEqual(['new', 'made']);
  expect(lstatSync(join(directory, 'link')).isSymbolicLink()).toBe(true);
  expect(statSync(join(directory, 'real')).mode & 0o777).toBe(0o600);
});

test('writes nothing if someone changed a file meanwhile', async () => {
  const directory = scratch({ b: 'theirs' });
  const edits = [
    { path: 'a', after: 'ours' },
    { path: 'b', before: 'old', after: 'ours' },
  ];
  await expect(saveEdits(directory, edits)).rejects.toThrow(/b was changed while/);
  expect(readdirSync(directory)).toEqual(['b']);
});

test('does not write through a link that leaves the repository', async () => {
  const [directory, outside] = [scratch(), scratch()];
  symlinkSync(outside, join(directory, '.github'));
  await expect(saveEdits(directory, [{ path: '.github/x/new', after: '' }])).rejects.toMatchObject({
    code: 'not-allowed',
  });
  expect(readdirSync(outside)).toEqual([]);
});

test('keeps the bytes that an edit leaves alone', async () => {
  const directory = scratch({ a: Buffer.from('# caf\xe9\nold\n', 'latin1') });
  await saveEdits(directory, [{ path: 'a', before: '# caf\uFFFD\nold\n', after: '# caf\uFFFD\nnew\n' }]);
  expect(readFileSync(join(directory, 'a'), 'latin1')).toBe('# caf\xe9\nnew\n');
});

test('edits that are planned at once all land, whatever the order of their files', async () => {
  const directory = scratch({ a: '', b: '' });
  const append = (letter, paths) =>
    editFiles(directory, async (tree) => {
      const texts = await Promise.all(paths.map(async (path) => [path, String(await tree.read(path))]));
      return { edits: texts.map(([path, before]) => ({ path, before, after: before + letter })) };
    });
  await Promise.all([...'stuvwxyz'].map((letter, index) => append(letter, index % 2 ? ['a', 'b'] : ['b', 'a'])));
  for (const path of 'ab') expect([...readFileSync(join(directory, path), 'utf8')].sort().join('')).toBe('stuvwxyz');
  expect(readdirSync(directory)).toEqual(['a', 'b']);
});

test('takes over a lock that a kill left behind', async () => {
  const directory = scratch({ a: 'old' });
  mkdirSync(join(directory, 'a.lock'));
  utimesSync(join(directory, 'a.lock'), 0, 0);
  await saveEdits(directory, [{ path: 'a', before: 'old', after: 'new' }]);
  expect(readFileSync(join(directory, 'a'), 'utf8')).toBe('new');
});
