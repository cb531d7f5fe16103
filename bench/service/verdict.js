// From sending the webhook of a bump to its completed check run, against `helm template` and then `kyverno test` on the
// same files, by turns. The chart, source and derivation are cached. Each pull request has a new commit to fetch, and
// values and a test resource of its own, so that no earlier render or test result could stand in.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { PIN, quantile, times } from './world.js';

const WARM_UPS = 5;
const ROUNDS = 20;
const RESOURCES = 'policies/tests/resources.yaml';
const run = promisify(execFile);

export default async function verdict(world) {
  const repository = world.catalog(1);
  await world.start();
  await world.idle();
  const directly = await directRun(world);
  const changes = times(WARM_UPS + ROUNDS, (round) => ({
    [PIN]: world.bump()[PIN].replace(/valuesObject: .*/, `valuesObject: { round: ${round} }`),
    [RESOURCES]: `${world.files[RESOURCES]}---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: round-${round} } }\n`,
  }));

  const rounds = [];
  for (const { pull, delivery } of world.openPulls(repository, changes)) {
    const served = await timed(() => Promise.all([checkCompleted(world.github), world.send(delivery)]));
    await world.done(delivery);
    const [{ output }] = repository.runsOn(pull.head);
    if (!output.summary.includes('cdn-origin')) throw new Error(`Not the expected verdict: ${output.summary}`);
    rounds.push({ served, direct: await timed(directly) });
  }

  const [served, direct] = ['served', 'direct'].map((way) =>
    quantile(
      rounds.slice(WARM_UPS).map((round) => round[way]),
      0.5,
    ),
  );
  return {
    holds: served / direct <= 1.3,
    says: `${(served / direct).toFixed(2)}x (${Math.round(served)} ms against ${Math.round(direct)} ms, medians of ${ROUNDS})`,
  };
}

async function directRun(world) {
  const cwd = world.folder('checkout');
  const chart = await fetch(`${world.upstream.chartRepository}/1.1.0.tgz`);
  for (const [path, content] of Object.entries({ ...world.files, 'chart.tgz': await chart.bytes() })) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content);
  }
  return async () => {
    await run('helm', ['template', 'tollgate', 'chart.tgz'], { cwd });
    await run('kyverno', ['test', 'policies/tests'], { cwd });
  };
}

function checkCompleted(github) {
  return new Promise((resolve) => {
    github.fault = (line) => void (/^PATCH .*check-runs/.test(line) && resolve());
  });
}

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
