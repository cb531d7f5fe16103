// Bundles the command line, because loading some hundred small modules took longer than most commands' own work.
// Each command stays a chunk of its own. Of the libraries two are taken in, for the same reason.
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';

// From the lock file, since the Action's package.json leaves out what it never loads.
const { dependencies } = JSON.parse(readFileSync('package-lock.json', 'utf8')).packages[''];
const outdir = 'dist/bin';
const bundled = ['zod', '@exodus/bytes'];

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: { pinledger: 'src/cli/main.ts' },
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'es2023',
  external: Object.keys(dependencies).filter((name) => !bundled.includes(name)),
});
for (const name of bundled) copyFileSync(`node_modules/${name}/LICENSE`, `${outdir}/${basename(name)}.LICENSE`);
