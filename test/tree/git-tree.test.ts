import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { gitTrees } from '../../src/tree/git-tree.js';
import { MAX_FILE_BYTES } from '../../src/tree/tree.js';
import { commit, scratch, testHost } from '../support/scratch.js';

const files = {
  'a.yaml': 'a\r\n',
  'deep/er/b é\n.yaml': Buffer.from([0, 255, 10]),
  'deep/c.yaml': 'c',
  'node_modules/x/y': 'y',
  empty: '',
  huge: Buffer.alloc(MAX_FILE_BYTES + 1),
  '.gitattributes': 'a.yaml export-ignore\n',
};
const links = { file: 'a.yaml', folder: 'deep/er', up: 'folder/../c.yaml', loop: 'loop', broken: 'nothing' };

let tree;
let checkout;

beforeAll(async () => {
  const directory = scratch(files);
  const outside = join(scratch({ secret: 'x' }), 'secret');
  const leaving = { absolute: outside, relative: `../${outside.split('/').slice(-2).join('/')}` };
  for (const [path, target] of Object.entries({ ...links, ...leaving })) symlinkSync(target, join(directory, path));
  tree = await gitTrees(testHost(), join(directory, '.git'))(commit(directory));
  checkout = directoryTree(directory);
});

const paths = [
  ...Object.keys(files),
  ...Object.keys(links),
  'folder/b é\n.yaml',
  './a.yaml',
  'deep',
  'missing',
  'absolute',
  'relative',
  '../x',
];
const plain = (content) => content?.code ?? content?.toString('hex');

test('lists what a checkout lists', async () => {
  expect(await tree.list()).toEqual(await checkout.list());
});

test.each(paths)('reads %j as a checkout does', async (path) => {
  const read = (from) => from.read(path).then(plain, plain);
  expect(await read(tree)).toBe(await read(checkout));
});

test('reads many at once, with the refusals', async () => {
  const read = {};
  for await (const [path, content] of tree.readMany(['a.yaml', 'file', 'empty', 'missing', 'huge', 'relative'])) {
    read[path] = content.code ?? String(content);
  }
  expect(read).toEqual({
    'a.yaml': 'a\r\n',
    file: 'a\r\n',
    empty: '',
    huge: 'limit-exceeded',
    relative: 'not-allowed',
  });
});
