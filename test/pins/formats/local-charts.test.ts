import { list } from 'tar';
import { fetchChart } from '../../../src/chart/fetch.js';
import { renderChart } from '../../../src/chart/render.js';
import { touchesWatched } from '../../../src/gate/facts/watched.js';
import { memoryTree } from '../../../src/tree/memory-tree.js';
import {
  catalogFiles,
  CDN_ORIGIN,
  checkout,
  DEFAULT_EXPOSURE,
  EXPOSURE,
  PIN,
  startTollgate,
} from '../../support/catalog.js';
import { chartRepository, packChart } from '../../support/chart-repository.js';
import { testHost } from '../../support/scratch.js';
import { application, CHARTS, environments, onlyPin, scan, tollgate, versions, yaml } from '../support.js';

const chartAt = (folder, metadata = {}, kind = 'Deployment') => ({
  [`${folder}/Chart.yaml`]: { apiVersion: 'v2', name: 'tollgate', version: '3.0.0', ...metadata },
  [`${folder}/templates/main.yaml`]: `apiVersion: v1\nkind: ${kind}\nmetadata: { name: {{ .Chart.Name }} }\n`,
});
const installing = (path, more = {}) => ({ 'app.yaml': application({ path, ...more }) });
const dependency = { name: 'tollgate', version: '3.x', repository: CHARTS };

test('a vendored chart is pinned by its Chart.yaml, with the values of its installer', async () => {
  const files = { ...chartAt('vendor/gate'), ...installing('vendor/gate', { helm: { valuesObject: { a: 1 } } }) };
  expect(await onlyPin(files)).toMatchObject({
    repository: 'file://vendor/gate',
    written: 'version: 3.0.0',
    environment: 'edge',
    values: { a: 1 },
  });
});

test('one that a script installs is a pin when it is asked for', async () => {
  expect(await versions(chartAt('vendor/gate'))).toEqual({ 'vendor/gate': '3.0.0' });
  expect((await scan(chartAt('vendor/gate'), {})).pins).toEqual([]);
});

test('a wrapper or a bundle of objects that is named after the chart is no pin of it', async () => {
  const wrapper = { ...chartAt('wrap', { version: '0.1.0', dependencies: [dependency] }), ...installing('wrap') };
  expect(await versions(wrapper)).toEqual({ edge: '3.x' });
  const extras = {
    ...chartAt('extras', {}, 'ConfigMap'),
    ...installing('extras'),
    'b.yaml': application(tollgate(), 'b'),
  };
  expect(await versions(extras)).toEqual({ b: '1.0.0' });
});

test('an unpacked dependency is the pin, and a stale one does not hide a bump', async () => {
  const files = (version) => ({
    ...chartAt('wrap', { name: 'wrap', dependencies: [{ ...dependency, version }] }),
    ...chartAt('wrap/charts/tollgate'),
  });
  expect(await onlyPin(files('3.x'))).toMatchObject({ file: 'wrap/charts/tollgate/Chart.yaml', version: '3.0.0' });
  expect(await onlyPin(files('4.0.0'))).toMatchObject({ file: 'wrap/Chart.yaml', version: '4.0.0' });
});

test('installers that share a name are told apart by their files', async () => {
  const root = application({ path: 'apps' }, 'root');
  const files = {
    'apps/Chart.yaml': { name: 'apps' },
    'apps/templates/a.yaml': application(),
    'eu.yaml': root,
    'us.yaml': root,
  };
  expect(Object.keys(await environments(files))).toEqual(['edge in root (eu.yaml)', 'edge in root (us.yaml)']);
});

describe('rendering', () => {
  async function rendered(files) {
    const host = testHost();
    const manifests = await renderChart(host, await fetchChart(host, await onlyPin(files)), { values: [] });
    return manifests.map(({ metadata }) => metadata.name).sort();
  }

  test('brings in dependencies from other folders and from repositories, and obeys .helmignore', async () => {
    const files = { 'templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: remote }' };
    const { url } = await chartRepository([{ name: 'remote', version: '1.2.0', files }]);
    const dependencies = [
      { name: 'remote', version: '1.x', repository: url },
      { name: 'beside', version: '3.0.0', repository: 'file://../beside' },
    ];
    expect(
      await rendered({
        ...chartAt('gate', { dependencies }),
        ...chartAt('beside', { name: 'beside' }),
        ...installing('gate'),
        'gate/.helmignore': '*.bak\n',
        'gate/templates/old.bak': '{{ fail "ignored" }}',
      }),
    ).toEqual(['beside', 'remote', 'tollgate']);
  });

  test('takes an archive in the repository', async () => {
    const files = { 'templates/a.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: packed }' };
    expect(
      await rendered({
        'main.tf': 'resource "helm_release" "edge" { chart = "./tollgate-1.2.0.tgz" }',
        'tollgate-1.2.0.tgz': packChart({ name: 'tollgate', version: '1.2.0', files }),
      }),
    ).toEqual(['packed']);
  });
});

test('the gate follows a vendored chart through an edit and a bump', async () => {
  const upstream = await startTollgate();
  async function vendored(version) {
    const request = { repository: upstream.chartRepository, chart: 'tollgate', version };
    const files = {};
    const onReadEntry = (entry) => entry.on('data', (data) => (files[`vendor/${entry.path}`] = data.toString()));
    await list({ file: (await fetchChart(testHost(), request)).archive, onReadEntry });
    return files;
  }
  try {
    const files = {
      ...catalogFiles(upstream),
      ...(await vendored('1.0.0')),
      [PIN]: yaml(application({ path: 'vendor/tollgate' })),
    };
    const catalog = checkout(files);
    await catalog.run('sync');
    for (const id of [EXPOSURE, DEFAULT_EXPOSURE]) await catalog.run('decide', id, 'read');
    const edit = { 'vendor/tollgate/templates/NOTES.txt': 'Installed.' };
    catalog.write(...Object.entries(edit)[0]);
    expect(await catalog.run('check')).toMatchObject({ exit: 0, findings: [] });
    expect(await touchesWatched(memoryTree(files), memoryTree({ ...files, ...edit }), Object.keys(edit))).toBe(true);

    for (const [path, content] of Object.entries(await vendored('1.1.0'))) catalog.write(path, content);
    const bumped = await catalog.run('check');
    expect(bumped.exit).toBe(1);
    expect(bumped.changes).toContainEqual(expect.objectContaining({ subject: CDN_ORIGIN }));
  } finally {
    await upstream.close();
  }
});
