import {
  CDN_ORIGIN,
  checkout,
  DEFAULT_EXPOSURE,
  EXPOSURE,
  greenCatalogFiles,
  POLICY,
  startTollgate,
} from '../../support/catalog.js';
import { pinledger } from '../../support/cli.js';

test('explains a symbol from the live source, even before it is synced', async () => {
  const upstream = await startTollgate();
  const catalog = checkout(await greenCatalogFiles(upstream));
  catalog.pin('1.1.0');
  expect((await catalog.run('explain', EXPOSURE)).explanations).toMatchObject([
    {
      ref: 'v1.1.0',
      status: 'read',
      stronger: [CDN_ORIGIN],
      weaker: [DEFAULT_EXPOSURE],
      policyLines: [{ file: POLICY, line: 15 }],
    },
  ]);
  const { stdout } = await pinledger(catalog.directory, ['explain', 'cdn']);
  expect(stdout).toMatch(/status +undecided\n/);
  expect(stdout).toMatch(/read at +gateway\/planner.go:\d+ .*annotation/i);
  upstream.close();
});
