import { rmSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { withEdits } from '../../src/tree/memory-tree.js';
import { matchFiles } from '../../src/tree/paths.js';
import { MAX_FILE_BYTES, readText } from '../../src/tree/tree.js';
import { scratch } from '../support/scratch.js';

test('lists files in order, without what is never committed', async () => {
  const tree = directoryTree(
    scratch({ 'b/c.yaml': '', '.a.yaml': '', '.git/config': '', 'x/.terraform/Chart.yaml': '' }),
  );
  expect(await tree.list()).toEqual(['.a.yaml', 'b/c.yaml']);
  expect(await tree.read('absent')).toBeUndefined();
  expect(await tree.read('b')).toBeUndefined();
});

test('follows links inside the repository and refuses those that leave it', async () => {
  const directory = scratch({ 'repo/a.yaml': 'inside', 'secret/key': 'outside' });
  symlinkSync('a.yaml', join(directory, 'repo/near'));
  symlinkSync('../secret', join(directory, 'repo/far'));
  const tree = directoryTree(join(directory, 'repo'));
  expect(await readText(tree, 'near')).toBe('inside');
  for (const path of ['far/key', '../secret/key', join(directory, 'secret/key')]) {
    await expect(tree.read(path)).rejects.toMatchObject({ code: 'not-allowed' });
  }
});

test('hands a refusal to a bulk reader and carries on', async () => {
  const directory = scratch({ 'big.yaml': '', 'small.yaml': 'a' });
  truncateSync(join(directory, 'big.yaml'), MAX_FILE_BYTES + 1);
  const seen = [];
  for await (const [path, content] of directoryTree(directory).readMany(['big.yaml', 'small.yaml'])) {
    seen.push([path, content.code ?? content.toString()]);
  }
  expect(seen).toEqual([
    ['big.yaml', 'limit-exceeded'],
    ['small.yaml', 'a'],
  ]);
});

test('reads UTF-16', async () => {
  const tree = directoryTree(scratch({ a: Buffer.from('\uFEFFa: é', 'utf16le') }));
  expect(await readText(tree, 'a')).toBe('a: é');
});

test('matches files, folders, globs and exclusions, edits included', async () => {
  const files = { 'p/a.yaml': '', 'p/tests/t.yaml': '', 'q[1]/b.yaml': '', 'pp.yaml': '' };
  const tree = withEdits(directoryTree(scratch(files)), [{ path: 'p/new.yaml', after: '' }]);
  expect(await matchFiles(tree, ['./p/', '!p/tests'])).toEqual(['p/a.yaml', 'p/new.yaml']);
  expect(await matchFiles(tree, ['*.yaml', 'q[1]'])).toEqual(['pp.yaml', 'q[1]/b.yaml']);
});

test('a folder that cannot be listed is a plain refusal', async () => {
  const directory = scratch();
  const tree = directoryTree(directory);
  rmSync(directory, { recursive: true });
  await expect(tree.list()).rejects.toMatchObject({ code: 'invalid-file' });
});
