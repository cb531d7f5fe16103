import { readdirSync, readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { actionManifest } from '../scripts/action-packages.js';
import { packageFile } from '../src/core/package.js';

const read = (path) => readFileSync(packageFile(path), 'utf8');
const manifest = JSON.parse(read('package.json'));
const { packages: locked } = JSON.parse(read('package-lock.json'));
const codeIn = (folder) =>
  readdirSync(packageFile(folder), { recursive: true })
    .filter((name) => /\.[jt]s$/.test(name) && !name.includes('fixtures/'))
    .map((name) => `${folder}/${name}`);

/** The packages that these files load, themselves or through others, short of the `external` files. */
async function packagesLoadedBy(entryPoints, external = []) {
  const { metafile } = await build({
    ...{ entryPoints, external, absWorkingDir: packageFile(''), outdir: 'unwritten', write: false, metafile: true },
    ...{ bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' },
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  const names = imports.flatMap(
    ({ path, external }) => (external && /^(?!node:|\.)(@[^/]+\/)?[^/]+/.exec(path)?.[0]) || [],
  );
  return [...new Set(names)].sort();
}

test('the dependencies are exactly the packages that the product imports', async () => {
  const loaded = await packagesLoadedBy(codeIn('src'));
  expect(loaded).toEqual(Object.keys(manifest.dependencies).sort());
});

test('every development dependency is named in code, is run by a script, or has the types of a dependency', () => {
  const configs = readdirSync(packageFile('')).filter((name) => name.endsWith('.js'));
  const code = [...configs, ...['test', 'bench', 'scripts'].flatMap(codeIn)].map(read).join();
  const words = Object.values(manifest.scripts).join(' ').split(/[ /]/);
  const isUsed = (name) =>
    new RegExp(`('|node_modules/)${name}['/]`).test(code) ||
    Object.keys(locked[`node_modules/${name}`].bin ?? {}).some((program) => words.includes(program)) ||
    ['node', ...Object.keys(manifest.dependencies)].some((typed) => name === `@types/${typed}`);
  expect(Object.keys(manifest.devDependencies).filter((name) => !isUsed(name))).toEqual([]);
});

test('the Action installs every package that it can load', async () => {
  const loaded = await packagesLoadedBy(['src/cli/main.ts', 'src/cli/commands/action.ts'], ['./commands/*']);
  expect(loaded).toContain('@octokit/rest');
  expect(Object.keys(actionManifest(manifest).dependencies)).toEqual(expect.arrayContaining(loaded));
});
