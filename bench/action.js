// The Action's set-up, against installing every package and building, by turns. Each has a fresh copy of the last
// commit and an empty npm cache, so this needs the npm registry.
// Usage: node bench/action.js [rounds]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { load } from 'js-yaml';

const TARGET = 0.25;
const WHOLE = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build';
const [setUp] = load(readFileSync(new URL('../action.yml', import.meta.url), 'utf8')).runs.steps;
const archive = execFileSync('git', ['archive', 'HEAD'], { cwd: new URL('..', import.meta.url), maxBuffer: 2 ** 30 });

function seconds(script) {
  const [cwd, temporary] = [0, 1].map(() => mkdtempSync(join(tmpdir(), 'pinledger-bench-')));
  const env = {
    ...process.env,
    GITHUB_ACTION_PATH: cwd,
    RUNNER_TEMP: temporary,
    npm_config_cache: join(temporary, 'npm'),
  };
  try {
    execFileSync('tar', ['-x'], { cwd, input: archive });
    const start = performance.now();
    execFileSync('bash', ['-ec', script], { cwd, env, stdio: 'pipe' });
    return (performance.now() - start) / 1000;
  } finally {
    for (const folder of [cwd, temporary]) rmSync(folder, { recursive: true, force: true });
  }
}

for (let round = 0; round < Number(process.argv[2] ?? 1); round++) {
  const [action, whole] = [seconds(setUp.run), seconds(WHOLE)];
  const holds = action / whole <= TARGET;
  console.log(
    `${holds ? 'ok  ' : 'MISS'} ${(action / whole).toFixed(2)}x: ${action.toFixed(1)} s against ${whole.toFixed(1)} s`,
  );
  if (!holds) process.exitCode = 1;
}
