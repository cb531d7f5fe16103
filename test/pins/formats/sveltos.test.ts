import { CHARTS, object, onlyFinding, onlyPin, scan } from '../support.js';

const profile = (more) =>
  object('config.projectsveltos.io/v1beta1', 'ClusterProfile', 'edge', {
    helmCharts: [{ repositoryURL: CHARTS, chartName: 'example/tollgate', chartVersion: '1.0.0', ...more }],
  });

test('ConfigMaps lie over the values, and what the cluster fills in is unknown', async () => {
  const values = 'a: inline\nb: inline\nc: "{{ .Cluster.metadata.name }}"';
  const valuesFrom = [{ kind: 'ConfigMap', name: 'more', namespace: 'mgmt' }];
  const map = { kind: 'ConfigMap', metadata: { name: 'more', namespace: 'mgmt' }, data: { any: 'b: map' } };
  const pin = await onlyPin({ 'a.yaml': profile({ values, valuesFrom }), 'b.yaml': map });
  expect([pin.values, pin.unknown]).toEqual([{ a: 'inline', b: 'map' }, ['Sveltos Cluster metadata name (c)']]);
});

test('each branch of a templated version is a pin, and a version from the cluster a finding', async () => {
  const chartVersion = '{{ if eq .Cluster.metadata.labels.env "prod" }}1.0.0{{ else }}2.0.0{{ end }}';
  expect((await scan({ 'a.yaml': profile({ chartVersion }) })).pins.map((pin) => pin.version)).toEqual([
    '2.0.0',
    '1.0.0',
  ]);
  await onlyFinding({ 'a.yaml': profile({ chartVersion: '{{ .Cluster.metadata.labels.version }}' }) });
});

test('a registry, and a chart that is being removed', async () => {
  const oci = profile({ repositoryURL: 'oci://r.example.com/charts', chartName: 'tollgate' });
  const pin = await onlyPin({ 'a.yaml': oci, 'b.yaml': profile({ helmChartAction: 'Uninstall' }) });
  expect(pin.repository).toBe('oci://r.example.com/charts');
});
