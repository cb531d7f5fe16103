// Builds the command line in the given folder, for the Action: no service, no test tools and no type check.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { actionManifest } from './action-packages.js';

const [, , folder] = process.argv;
const own = (path) => new URL(`../${path}`, import.meta.url);
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, stdio: 'inherit' });

for (const path of ['src', 'presets', 'scripts', 'tsconfig.json', 'package-lock.json']) {
  cpSync(own(path), join(folder, path), { recursive: true });
}
const manifest = JSON.parse(readFileSync(own('package.json'), 'utf8'));
writeFileSync(join(folder, 'package.json'), JSON.stringify(actionManifest(manifest)));

// The lock file still decides every version. A workflow's NODE_ENV=production would leave the bundler out.
run('npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
run(process.execPath, 'scripts/copy-grammar.js');
run(process.execPath, 'scripts/bundle.js');
