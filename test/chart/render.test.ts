import { join } from 'node:path';
import { renderChart } from '../../src/chart/render.js';
import { packChart, sha256 } from '../support/chart-repository.js';
import { serve } from '../support/loopback.js';
import { programs } from '../support/programs.js';
import { scratch, testHost } from '../support/scratch.js';

function chartOf(files, metadata = {}) {
  const content = packChart({ name: 'app', version: '1.0.0', files, ...metadata });
  return {
    name: 'app',
    version: '1.0.0',
    digest: sha256(content),
    archive: join(scratch({ 'a.tgz': content }), 'a.tgz'),
  };
}

const object = (kind, data) => `apiVersion: v1\nkind: ${kind}\nmetadata: { name: a }\ndata: ${data}\n`;
const printing = (data, files = {}) => chartOf({ 'templates/a.yaml': object('ConfigMap', data), ...files });
const render = (chart, options = {}, host = testHost()) => renderChart(host, chart, { values: [], ...options });

test('later values win, null removes a default, and text stays text', async () => {
  const chart = printing('{{ toJson .Values }}', { 'values.yaml': 'kept: 1\ngone: 1\nnested: { a: 1, b: 1 }' });
  const texts = { word: 'yes', version: '1.10', odd: 'a,b=c\u2028😀' };
  const [{ data }] = await render(chart, {
    values: [
      { nested: { a: 2, b: 2 }, gone: null },
      { nested: { b: 3 }, ...texts },
    ],
  });
  expect(data).toEqual({ kept: 1, nested: { a: 2, b: 3 }, ...texts });
});

test('the release and the cluster are as given', async () => {
  const facts =
    '.Release.Name .Release.Namespace .Capabilities.KubeVersion.Minor (.Capabilities.APIVersions.Has "a.io/v1")';
  const options = { releaseName: 'lb', namespace: 'edge', kubeVersion: '1.29.0', apiVersions: ['a.io/v1'] };
  expect((await render(printing(`{{ list ${facts} | toJson }}`), options))[0].data).toEqual(['lb', 'edge', '29', true]);
});

test('a release name is never an option', async () => {
  await expect(render(printing('{}'), { releaseName: '--help' })).rejects.toMatchObject({ code: 'render-failed' });
});

test('CRDs and the items of a List are objects, and test hooks are not', async () => {
  const chart = chartOf({
    'crds/a.yaml': object('CustomResourceDefinition', '{}'),
    'templates/list.yaml': 'apiVersion: v1\nkind: List\nitems: [{ kind: Service }]',
    'templates/test.yaml': 'kind: Pod\nmetadata: { annotations: { helm.sh/hook: test } }',
    'templates/empty.yaml': '# Nothing.',
  });
  expect((await render(chart)).map(({ kind }) => kind)).toEqual(['CustomResourceDefinition', 'Service']);
});

test('indentation that only Kubernetes forgives is read as Kubernetes reads it', async () => {
  const objects = await render(printing('\n  args: [\n    "--a",\n  ]\n  text: "one\n  two"'));
  expect(objects.map(({ data }) => data)).toEqual([{ args: ['--a'], text: 'one two' }]);
});

test("a failure gives helm's reason and the key that would mend it", async () => {
  await expect(render(printing('{{ required "clusterName is needed" .Values.clusterName }}'))).rejects.toMatchObject({
    code: 'render-failed',
    message: expect.stringMatching(/^app 1\.0\.0 does not render: .*clusterName is needed\. .*`values`/),
  });
  await expect(render(chartOf({}, { kubeVersion: '<1.10.0' }))).rejects.toThrow('Set `kubeVersion`');
});

test('an old helm is not blamed on the values', async () => {
  const PATH = programs({ helm: 'echo "Error: unknown flag: --skip-schema-validation" >&2; exit 1' });
  await expect(render(printing('{}'), {}, testHost({ env: { PATH } }))).rejects.toThrow('This helm is too old');
});

test('a chart does not reach the network, even where the system cannot isolate it', async () => {
  const server = await serve((_, response) => response.end('{}'));
  const chart = printing('{}', { 'values.schema.json': JSON.stringify({ $ref: `${server.url}/schema.json` }) });
  expect(await render(chart, {}, { ...testHost(), isolation: async () => undefined })).toHaveLength(1);
  expect(server.requests).toEqual([]);
});

test('only equal inputs share a rendering', async () => {
  const chart = printing('{{ uuidv4 }}');
  const host = testHost();
  const drawn = [];
  for (const options of [{}, {}, { values: [{ a: 1 }] }, { values: [{ a: 2 }] }, { namespace: 'b' }]) {
    drawn.push((await render(chart, options, host))[0].data);
  }
  expect(drawn.map((each) => drawn.indexOf(each))).toEqual([0, 0, 2, 3, 4]);
});
