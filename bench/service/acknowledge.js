// 1,000 webhooks at 50 a second. Each opens a pull request that moves a pin to a release of the real AWS Load Balancer
// Controller, so from a cold cache both workers fetch and derive its three decisions all the while.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { eventually } from '../../test/service/support/eventually.js';
import { serveSource } from '../../test/service/support/source.js';
import { cloneOf } from '../clones.js';
import { CONFIG, PIN, quantile, times } from './world.js';

const DELIVERIES = 1000;
const PER_SECOND = 50;
const DERIVATIONS = 'pinledger_cache_lookups_total{kind="derivation",result="miss"}';

export default async function acknowledge(world) {
  const clone = cloneOf('kubernetes-sigs/aws-load-balancer-controller');
  const tags = execFileSync('git', ['-C', clone, 'tag', '--list', 'v2.[7-9].?', 'v2.1?.?', 'v3.?.?'], {
    encoding: 'utf8',
  });
  const versions = tags
    .trim()
    .split('\n')
    .map((tag) => tag.slice(1));
  for (const version of versions) world.upstream.publish(version);
  const files = { [PIN]: world.files[PIN], [CONFIG]: configFor(serveSource(world.github, clone)) };
  const repository = world.github.createRepository({ files });

  const service = await world.start();
  await world.idle();
  const pulls = world.openPulls(
    repository,
    times(DELIVERIES + 2, (index) => world.bump(versions[index % versions.length])),
  );
  const deliveries = pulls.map(({ delivery }) => delivery);
  for (const delivery of deliveries.splice(0, 2)) await world.send(delivery);
  await eventually(() => service.metric(DERIVATIONS));

  const before = await service.metric(DERIVATIONS);
  const workerData = { url: service.webhookUrl, secret: world.github.secret, deliveries, perSecond: PER_SECOND };
  const [latencies] = await once(new Worker(new URL('steady-sender.js', import.meta.url), { workerData }), 'message');
  const derivations = (await service.metric(DERIVATIONS)) - before;

  const [median, p99, worst] = [0.5, 0.99, 1].map((fraction) => quantile(latencies, fraction));
  return {
    holds: p99 < 100 && derivations > 0,
    says:
      `p99 ${p99.toFixed(1)} ms (median ${median.toFixed(1)}, worst ${worst.toFixed(1)}) over ${latencies.length} ` +
      `deliveries at ${PER_SECOND} a second, while ${derivations} derivations began`,
  };
}

function configFor(source) {
  const decisions = {
    'service-scheme': 'pkg/service:defaultModelBuildTask.buildLoadBalancerScheme',
    'ingress-scheme': 'pkg/ingress:defaultModelBuildTask.buildLoadBalancerScheme',
    'service-owner': 'pkg/service:defaultServiceUtils.IsServiceSupported',
  };
  return JSON.stringify({ version: 1, ledgers: { scheme: { chart: 'tollgate', source, decisions } } });
}
