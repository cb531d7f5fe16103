// Runs node with these arguments after doing all the set-up that a fresh clone needs: packages, the build, and tools.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

function node(args, options = {}) {
  const { status, stdout } = spawnSync(process.execPath, args, { stdio: 'inherit', encoding: 'utf8', ...options });
  if (status === 0) return stdout;
  if (stdout) console.error(stdout);
  process.exit(status ?? 1);
}

const npm = (...args) => node([process.env.npm_execpath, ...args]);

if (!existsSync('node_modules')) npm('ci', '--ignore-scripts');
npm('run', '--silent', 'build');

const doctor = ['dist/bin/pinledger.js', 'doctor', '--install', '--format', 'json'];
const { tools } = JSON.parse(node(doctor, { stdio: ['ignore', 'pipe', 'inherit'] }));
const searched = process.env.PATH.split(delimiter);
const installed = tools.flatMap(({ path }) => (path && !searched.includes(dirname(path)) ? [dirname(path)] : []));

node(process.argv.slice(2), { env: { ...process.env, PATH: [...searched, ...installed].join(delimiter) } });
