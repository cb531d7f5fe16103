// How long commands take from start to exit when they have next to nothing to do, against a bare Node.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const program = fileURLToPath(new URL('../dist/bin/pinledger.js', import.meta.url));
const cwd = fileURLToPath(new URL('../test/support/fixtures/aws-cluster-policy', import.meta.url));
const RUNS = 21;

function medianMs(args) {
  const times = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    const { status } = spawnSync(process.execPath, args, { cwd, stdio: 'ignore' });
    if (status !== 0) throw new Error(`${args.join(' ')} exited with ${status}`);
    return performance.now() - started;
  });
  return times.sort((a, b) => a - b)[(RUNS - 1) / 2];
}

const bare = medianMs(['--eval', '']);
console.log(`node alone: ${bare.toFixed(0)} ms`);
for (const args of [['--version'], ['check', '--help'], ['pins'], ['accept']]) {
  const time = medianMs([program, ...args]);
  console.log(`pinledger ${args.join(' ')}: ${time.toFixed(0)} ms, ${(time / bare).toFixed(1)}x`);
}
