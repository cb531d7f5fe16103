// The service under load and faults, on loopback: the built `pinledger serve` against the tests' stand-in for GitHub.
// Usage: CLONES=<folder> node bench/service.js [acknowledge|crash|fairness|verdict|memory]... [sqlite|redis]
import { register } from 'node:module';
import { runHooks } from './service/test-hooks.js';

register('./service/load-test-support.js', import.meta.url);
const { World } = await import('./service/world.js');

const FIGURES = ['acknowledge', 'crash', 'fairness', 'verdict', 'memory'];
const BACK_ENDS = ['sqlite', 'redis'];
const words = process.argv.slice(2);
const chosen = (all) => (all.some((each) => words.includes(each)) ? all.filter((each) => words.includes(each)) : all);

const unknown = words.find((word) => ![...FIGURES, ...BACK_ENDS].includes(word));
if (unknown) throw new Error(`${unknown} is none of ${[...FIGURES, ...BACK_ENDS].join(', ')}.`);

for (const figure of chosen(FIGURES)) {
  const { default: measure } = await import(`./service/${figure}.js`);
  for (const backEnd of chosen(BACK_ENDS)) {
    const startedAt = Date.now();
    const world = new World();
    try {
      await world.open(backEnd);
      const { holds, says } = await measure(world);
      const seconds = Math.round((Date.now() - startedAt) / 1000);
      console.log(`${holds ? 'ok  ' : 'MISS'} ${figure} on ${backEnd} (${seconds} s): ${says}`);
      if (!holds) process.exitCode = 1;
    } finally {
      await world.close();
    }
  }
}
await runHooks('afterAll');
