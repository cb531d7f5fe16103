// Bundles the command line, because loading some hundred small modules took longer than most commands' own work.
// Each command stays a chunk of its own. Of the libraries only zod is taken in, for the same reason.
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const outdir = 'dist/bin';

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: { pinledger: 'dist/cli/main.js' },
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  external: Object.keys(dependencies).filter((name) => name !== 'zod'),
});
copyFileSync('node_modules/zod/LICENSE', `${outdir}/zod.LICENSE`);
