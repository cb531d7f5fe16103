import { CHARTS, environments, object, onlyFinding, onlyPin, versions } from '../support.js';

const helm = { repo: CHARTS, chart: 'tollgate', version: '1.0.0' };

test('a customization lies over the bundle, and files over inline values', async () => {
  const pins = await environments({
    'edge/fleet.yaml': {
      helm: { ...helm, values: { a: 'inline', b: 'inline' }, valuesFiles: ['values.yaml'] },
      targetCustomizations: [
        { name: 'prod', clusterName: 'prod', namespace: 'live', helm: { version: '2.0.0', values: { b: 'prod' } } },
        { name: 'lab', clusterName: 'lab', doNotDeploy: true },
      ],
    },
    'edge/values.yaml': { a: 'file' },
  });
  expect(Object.keys(pins)).toEqual(['edge', 'edge for prod']);
  expect(pins.edge).toMatchObject({ version: '1.0.0', values: { a: 'file', b: 'inline' } });
  expect(pins['edge for prod']).toMatchObject({
    version: '2.0.0',
    namespace: 'live',
    values: { a: 'file', b: 'prod' },
  });
});

test('the bundle itself is not installed where a target takes every cluster', async () => {
  const targets = [{ name: 'all', clusterSelector: {}, helm: { version: '2.0.0' } }];
  const files = { 'a.yaml': object('fleet.cattle.io/v1alpha1', 'HelmOp', 'edge', { helm, targets }) };
  expect(await versions(files)).toEqual({ 'edge for all': '2.0.0' });
});

test("a cluster's labels and template values are unknown", async () => {
  const values = { a: '${ .ClusterValues.a }', b: 'global.fleet.clusterLabels.env', c: 1 };
  const pin = await onlyPin({
    'fleet.yaml': { helm: { ...helm, values, templateValues: { d: '${ .ClusterName }' } } },
  });
  expect([pin.values, pin.unknown.length]).toEqual([{ c: 1 }, 3]);
});

test.each([
  [{ repo: 'oci://r.example.com/tollgate', version: '1.0.0' }],
  [{ chart: 'oci://r.example.com/tollgate', version: '1.0.0' }],
  [{ chart: `${CHARTS}/tollgate-1.0.0.tgz` }],
])('names the chart as %j', async (written) => {
  expect((await onlyPin({ 'fleet.yaml': { helm: written } })).version).toBe('1.0.0');
});

test('a chart in another git repository is a finding', async () => {
  await onlyFinding({ 'fleet.yaml': { helm: { chart: 'github.com/example/charts//tollgate?ref=v1' } } });
});
