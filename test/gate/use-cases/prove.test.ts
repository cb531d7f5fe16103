import {
  checkout,
  CONFIG,
  DEFAULT_EXPOSURE,
  EXPOSURE,
  greenCatalogFiles,
  POLICY,
  startTollgate,
} from '../../support/catalog.js';

let upstream;
let green;
beforeAll(async () => {
  upstream = await startTollgate();
  green = await greenCatalogFiles(upstream);
});
afterAll(() => upstream.close());

function withoutDefaultCase(moreConfig = '') {
  const suite = 'policies/tests/kyverno-test.yaml';
  return checkout({
    ...green,
    [suite]: green[suite].replace(/.*unstated.*\n/, ''),
    [CONFIG]: green[CONFIG].replace('minTests: 3', 'minTests: 2') + moreConfig,
  });
}

test('names the rows that depend on an input, and the input that none depends on', async () => {
  expect((await checkout(green).run('prove')).proofs[1]).toMatchObject({ id: DEFAULT_EXPOSURE, rows: [{ line: 10 }] });
  expect(await withoutDefaultCase().run('prove')).toMatchObject({
    exit: 1,
    proofs: [{ id: EXPOSURE, rows: [{ line: 8 }, { line: 9 }] }],
    findings: [{ code: 'untested-input', symbol: DEFAULT_EXPOSURE, message: expect.stringContaining('still holds') }],
  });
});

test('is part of the check where the configuration says so', async () => {
  const catalog = withoutDefaultCase('    prove: true\n');
  expect((await catalog.run('check', '--offline')).errors).toEqual(['untested-input']);
  await catalog.run('decide', DEFAULT_EXPOSURE, 'unread', '--reason', 'Never changed.');
  expect((await catalog.run('check', '--offline')).exit).toBe(0);
});

test('proves nothing with tests that fail anyway, or with no read symbol', async () => {
  const failing = checkout({ ...green, [POLICY]: green[POLICY].replace('owner: ', 'team: ') });
  expect(await failing.run('prove')).toMatchObject({ errors: ['test-failed'], proofs: [] });
  const catalog = checkout(green);
  for (const id of [EXPOSURE, DEFAULT_EXPOSURE]) await catalog.run('decide', id, 'unread', '--reason', 'Later.');
  expect((await catalog.run('prove')).findings[0].message).toContain('nothing to prove');
});
