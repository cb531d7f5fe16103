import { checkout, CONFIG, greenCatalogFiles, MIRROR, PIN, pinned, startTollgate } from '../support/catalog.js';

let upstream, files;
beforeAll(async () => {
  upstream = await startTollgate();
  const green = await greenCatalogFiles(upstream);
  files = { ...green, [CONFIG]: green[CONFIG] + MIRROR };
});
afterAll(() => upstream.close());

test('check verifies a mirror, and shows the object that a bump makes the policy get wrong', async () => {
  const catalog = checkout(files);
  expect(await catalog.run('check')).toMatchObject({ exit: 0, mirrors: [{ ledger: 'exposure', mirror: 'owner' }] });
  expect(await catalog.run('check', '--offline')).not.toHaveProperty('mirrors');
  catalog.pin('1.1.0');
  const { errors, disagreements } = await catalog.run('check');
  expect(errors).toEqual(expect.arrayContaining(['policy-disagrees', 'undecided-symbol']));
  expect(disagreements.map(({ object }) => object.metadata.annotations)).toEqual([
    { 'tollgate.example/cdn-origin': 'other' },
  ]);
});

test('each environment is verified under its own settings', async () => {
  const edge = pinned(files[PIN], '1.0.0', { name: 'edge', values: { defaultExposure: 'public' } });
  const { disagreements } = await checkout({ ...files, 'apps/edge.yaml': edge }).run('verify');
  expect(disagreements).toMatchObject([
    { environments: [expect.stringContaining('edge')], outcomes: { 'service-exposure': 'public' } },
  ]);
  expect(disagreements[0].object.metadata.annotations).toBeUndefined();
});

test('a slip in a mirror is one finding of check among the others', async () => {
  const report = await checkout({ ...files, [CONFIG]: files[CONFIG].replace('policy: public-', 'policy: open-') }).run(
    'check',
  );
  expect(report).toMatchObject({ exit: 1, errors: ['invalid-config'], ledgers: [{ tests: 3 }] });
});
