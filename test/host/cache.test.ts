import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedDirectory, cachedJson, findJson, pruneCache, storeJson } from '../../src/host/cache.js';
import { scratch } from '../support/scratch.js';

const filling = (text) => async (directory) => writeFileSync(join(directory, 'file'), text);
const contentOf = (directory) => readFileSync(join(directory, 'file'), 'utf8');
const entriesOf = ({ cacheDir }, kind) =>
  readdirSync(join(cacheDir, 'v1', kind)).map((name) => join(cacheDir, 'v1', kind, name));
const age = (path, hours) => utimesSync(path, new Date(), new Date(Date.now() - hours * 3_600_000));

function zero(file) {
  const { size, atimeMs, mtimeMs } = statSync(file);
  writeFileSync(file, Buffer.alloc(size));
  utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
}

/** Another process that has begun to build the entry ['kind'], and finishes when its input ends. */
async function builder(cacheDir) {
  const script = `
    import { cachedDirectory } from '${new URL('../../dist/host/cache.js', import.meta.url)}';
    import { writeFileSync } from 'node:fs';
    await cachedDirectory({ cacheDir: process.argv[1] }, ['kind'], async (directory) => {
      writeFileSync(directory + '/file', 'theirs');
      console.log('building');
      await process.stdin.toArray();
    });`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, cacheDir]);
  await once(child.stdout, 'data');
  return child;
}

describe('cache entries', () => {
  test('are built once however many ask, and told apart by key', async () => {
    const lookups = [];
    const cache = { cacheDir: scratch(), onCacheLookup: (...lookup) => lookups.push(lookup) };
    let builds = 0;
    const ask = (key) => cachedJson(cache, ['kind', key], async () => ++builds);
    expect(await Promise.all([ask('a'), ask('a'), ask('a')])).toEqual([1, 1, 1]);
    expect([await ask('b'), await ask('a')]).toEqual([2, 1]);
    expect(lookups.slice(-2)).toEqual([
      ['kind', false],
      ['kind', true],
    ]);
  });

  test('wait for another process that is building them', async () => {
    const cache = { cacheDir: scratch() };
    const other = await builder(cache.cacheDir);
    const mine = cachedDirectory(cache, ['kind'], filling('mine'));
    other.stdin.end();
    expect(contentOf(await mine)).toBe('theirs');
  });

  test('survive the kill of their builder, whose draft is swept up later', async () => {
    const cache = { cacheDir: scratch() };
    const other = await builder(cache.cacheDir);
    other.kill('SIGKILL');
    await once(other, 'exit');
    const directory = await cachedDirectory(cache, ['kind'], filling('mine'));
    expect(contentOf(directory)).toBe('mine');
    expect(entriesOf(cache, 'kind')).toHaveLength(2);
    entriesOf(cache, 'kind').forEach((path) => age(path, 2));
    await pruneCache(cache.cacheDir, Infinity);
    expect(entriesOf(cache, 'kind')).toEqual([directory]);
  });

  test('leave nothing behind when building fails', async () => {
    const cache = { cacheDir: scratch() };
    await expect(cachedDirectory(cache, ['kind'], () => Promise.reject(new Error('no')))).rejects.toThrow('no');
    expect(entriesOf(cache, 'kind')).toEqual([]);
  });

  test.each([
    ['lost', (file) => rmSync(file)],
    ['cut short', (file) => writeFileSync(file, 'fi')],
    ['zeroed, keeping its size and time', zero],
  ])('are built again when a file is %s', async (_, damage) => {
    const cache = { cacheDir: scratch() };
    damage(join(await cachedDirectory(cache, ['kind'], filling('first')), 'file'));
    expect(contentOf(await cachedDirectory(cache, ['kind'], filling('second')))).toBe('second');
  });

  test('still count after the cache is copied, as CI does between runs', async () => {
    const [cache, copy] = [{ cacheDir: scratch() }, { cacheDir: scratch() }];
    age(join(await cachedDirectory(cache, ['kind'], filling('first')), 'file'), 1);
    cpSync(cache.cacheDir, copy.cacheDir, { recursive: true });
    expect(contentOf(await cachedDirectory(copy, ['kind'], filling('second')))).toBe('first');
  });

  test('are not believed when a value has changed on disk', async () => {
    const cache = { cacheDir: scratch() };
    await storeJson(cache, ['kind'], 'true');
    const [path] = entriesOf(cache, 'kind');
    writeFileSync(path, readFileSync(path, 'utf8').replace('true', 'fake'));
    expect(await findJson(cache, ['kind'])).toBeUndefined();
    expect(await cachedJson(cache, ['kind'], async () => 'again')).toBe('again');
  });

  test('name the setting when the cache cannot be written', async () => {
    const cache = { cacheDir: join(scratch({ file: '' }), 'file') };
    await expect(storeJson(cache, ['kind'], 1)).rejects.toThrow('PINLEDGER_CACHE_DIR');
  });
});

describe('pruneCache', () => {
  test('removes the least recently used, in nested caches, and nothing that is not an entry', async () => {
    const root = scratch({ 'notes.txt': 'x'.repeat(9000) });
    const entry = (name) => cachedDirectory({ cacheDir: join(root, name) }, ['kind'], filling('x'.repeat(1000)));
    const paths = [await entry('a'), await entry('b'), await entry('c')];
    paths.forEach((path, index) => age(path, 9 - index));
    await entry('a');
    expect(await pruneCache(root, 2500)).toBeLessThan(2500);
    expect([...paths, join(root, 'notes.txt')].map(existsSync)).toEqual([true, false, true, true]);
  });

  test('spares what may be in use', async () => {
    const cache = { cacheDir: scratch() };
    const directory = await cachedDirectory(cache, ['kind'], filling('text'));
    expect(await pruneCache(cache.cacheDir, 0)).toBeGreaterThan(0);
    expect(contentOf(directory)).toBe('text');
  });
});
