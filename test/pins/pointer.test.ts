import { readPointer } from '../../src/pins/pointer.js';
import { CHARTS, treeOf } from './support.js';

const read = (files, pointer) => readPointer(treeOf(files), 'tollgate', { file: Object.keys(files)[0], ...pointer });

test('a chart version comes with its line, repository and values', async () => {
  const files = { 'v.yaml': 'other: 1\n---\ncharts:\n  - a.b: 1.10\n', 'a.yaml': { a: 1, b: 1 }, 'b.yaml': { b: 2 } };
  const pin = await read(files, {
    path: 'charts[0].a\\.b',
    repository: `${CHARTS}/`,
    valueFiles: ['a.yaml', 'b.yaml'],
  });
  expect(pin).toMatchObject({ chart: 'tollgate', version: '1.10', line: 4, repository: CHARTS });
  expect(await pin.values()).toEqual({ values: { a: 1, b: 2 }, files: ['a.yaml', 'b.yaml'], unknown: [] });
});

test.each([
  'v1.2.3',
  'registry.example.com:5000/x:v1.2.3',
  'x:v1.2.3@sha256:ab12',
  'https://git.example.com/x/config?ref=v1.2.3',
  'https://git.example.com/x/releases/download/v1.2.3/install.yaml',
])('%s is the source tag v1.2.3', async (image) => {
  expect(await read({ 'v.yaml': { image } }, { path: 'image' })).toMatchObject({ version: 'v1.2.3', repository: '' });
});

test('it may point into Terraform', async () => {
  const files = { 'main.tf': 'module "addons" {\n  edge = { chart_version = "1.2.3" }\n}' };
  expect(await read(files, { path: 'module.addons.edge.chart_version' })).toMatchObject({ version: '1.2.3', line: 2 });
});

test.each([
  [{ file: 'gone.yaml', path: 'a' }, 'pin-not-found'],
  [{ path: 'a' }, 'pin-not-found'],
  [{ path: 'b' }, 'pin-not-found'],
  [{ path: 'a.image' }, 'unreadable-pin'],
  [{ path: 'a.bare' }, 'unreadable-pin'],
  [{ file: '../v.yaml', path: 'a' }, 'not-allowed'],
])('%j is refused', async (pointer, code) => {
  const a = { image: 'registry.example.com:5000/x@sha256:ab12', bare: 'registry.example.com/x' };
  await expect(read({ 'v.yaml': { a } }, pointer)).rejects.toMatchObject({ code });
});

test('a missing values file is refused', async () => {
  const pin = await read({ 'v.yaml': 'a: 1.0.0' }, { path: 'a', valueFiles: ['gone.yaml'] });
  await expect(pin.values()).rejects.toMatchObject({ code: 'invalid-config' });
});
