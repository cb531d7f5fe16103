import { greenCatalogFiles, PIN, pinned, startTollgate } from '../support/catalog.js';
import { startFakeGitHub } from '../support/fake-github/index.js';
import { scratch } from '../support/scratch.js';
import { Instance, settingsFor } from './support/instance.js';
import { serveSource } from './support/source.js';

const directory = scratch();
let github;
let service;

beforeAll(async () => {
  github = await startFakeGitHub(scratch());
  service = await new Instance('serve', directory, settingsFor(github, directory)).listening();
});
afterAll(() => Promise.all([service.stop(), github.close()]));

/** Opens the same bump in `count` repositories at once, and returns how many derivations that took. */
async function derivationsFor(upstream, installation, count) {
  const computed = () => service.metric('pinledger_cache_lookups_total{kind="derivation",result="miss"}');
  const before = await computed();
  const files = await greenCatalogFiles(upstream, serveSource(github, upstream.source, installation));
  const deliveries = Array.from({ length: count }, () => {
    const repository = github.createRepository({ files, installation });
    repository.push('bump', { [PIN]: pinned(files[PIN], '1.1.0') });
    repository.openPull({ branch: 'bump' });
    return github.pending.at(-1);
  });
  await Promise.all(deliveries.map((delivery) => github.send(delivery, service.webhookUrl)));
  await Promise.all(deliveries.map(({ guid }) => service.logged({ delivery: guid, result: 'done' })));
  return (await computed()) - before;
}

test('two workers share a derivation in flight, and two installations share nothing', async () => {
  const upstream = await startTollgate();
  const alone = await derivationsFor(upstream, 1, 1);
  expect(alone).toBeGreaterThan(0);
  expect(await derivationsFor(upstream, 2, 2)).toBe(alone);
});
