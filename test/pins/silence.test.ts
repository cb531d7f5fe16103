import { application, CHARTS, onlyFinding, onlyPin, scan, text, tollgate, versions, yaml } from './support.js';

const UPSTREAM = 'https://git.example.com/acme/gate';
const broken = (document) => `${yaml(document)}  - [\n`;
const wrapper = (version = '1.0.0') => ({ dependencies: [{ name: 'tollgate', version, repository: CHARTS }] });
const helmRelease = (body) => `resource "helm_release" "edge" {\n  repository = "${CHARTS}"\n${body}\n}\n`;
const pinned = helmRelease('chart = "tollgate"\nversion = var.edge');
const set = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'ApplicationSet',
  spec: {
    generators: [{ git: { files: [{ path: 'addons/*/config.yaml' }] } }],
    template: application({ repoURL: CHARTS, chart: '{{chart}}', targetRevision: '{{version}}' }, '{{path.basename}}'),
  },
};
const addon = { 'addons/edge/config.yaml': { chart: 'tollgate', version: '1.0.0' } };

test.each([
  ['Argo CD', { 'a.yaml': application({ repoURL: UPSTREAM, path: 'helm/tollgate', targetRevision: 'v1.0.0' }) }],
  ['Argo CD with values', { 'a.yaml': application({ repoURL: UPSTREAM, path: 'deploy/tollgate', helm: {} }) }],
  [
    'Flux',
    {
      'a.yaml': {
        apiVersion: 'helm.toolkit.fluxcd.io/v2',
        kind: 'HelmRelease',
        spec: { chart: { spec: { chart: './charts/tollgate', sourceRef: { kind: 'GitRepository', name: 'gate' } } } },
      },
    },
  ],
  [
    'helmfile',
    { 'helmfile.yaml': { releases: [{ name: 'e', chart: `git::${UPSTREAM}.git@charts/tollgate?ref=v1` }] } },
  ],
  ['Terraform', { 'main.tf': 'resource "helm_release" "e" {\n  chart = "${path.module}/tollgate-1.0.0.tgz"\n}' }],
  ['Chart.yaml', { 'w/Chart.yaml': { dependencies: [{ name: 'tollgate' }] }, 'w/charts/tollgate-1.0.0.tgz': '' }],
])('a chart that %s takes from git or an archive is a finding', async (_, files) => {
  expect((await onlyFinding(files)).message).toContain('neither in a chart repository');
});

test('`chart` is not appended to an oci:// URL, and the chart that was meant is a finding', async () => {
  const files = { 'a.yaml': application(tollgate({ repoURL: 'oci://r.example.com/charts' })) };
  expect((await onlyFinding(files)).message).toContain('does not append');
});

test('a k3s chart that is embedded is a finding', async () => {
  const spec = { chart: 'tollgate', chartContent: 'H4sI' };
  const files = { 'a.yaml': { apiVersion: 'helm.cattle.io/v1', kind: 'HelmChart', spec } };
  expect((await onlyFinding(files)).message).toContain('chartContent');
});

test.each([
  ['an ApplicationSet', 'set.yaml', { 'set.yaml': broken(set), ...addon }],
  ['an Application', 'a.yaml', { 'a.yaml': broken(application({ path: 'w' })), 'w/Chart.yaml': wrapper() }],
  [
    'a kustomization',
    'prod/kustomization.yaml',
    {
      'prod/kustomization.yaml': 'resources: [../base] # shared\npatches: [',
      'base/kustomization.yaml': 'resources:\n  - a.yaml # the gateway',
      'base/a.yaml': application(),
    },
  ],
  [
    'a helmfile',
    'helmfile.yaml.gotmpl',
    {
      'helmfile.yaml.gotmpl': 'values: [list.yaml]\n---\n{{ range .Values.charts }}',
      'list.yaml': 'charts: [tollgate]',
    },
  ],
  [
    'a Terraform file',
    'main.tf',
    { 'main.tf': helmRelease('chart = = local.chart'), 'locals.tf': 'locals {\n  chart = "tollgate"\n}' },
  ],
  [
    'a name in a Terraform module',
    'helm/main.tf',
    {
      'main.tf': 'module "each" {\n  source = "./helm"\n  chart = local.charts[terraform.unknown]\n}',
      'locals.tf': 'locals {\n  charts = { prod = "tollgate" }\n}',
      'helm/main.tf': helmRelease('chart = var.chart'),
    },
  ],
])('%s that cannot be read is a finding, though another file names the chart', async (_, file, files) => {
  expect((await onlyFinding(files)).file).toBe(file);
});

test.each([
  ["a generator's broken file", { 'set.yaml': set, ...addon, 'addons/lamp/config.yaml': 'chart: [' }],
  ["a generator's file with no chart", { 'set.yaml': set, ...addon, 'addons/lamp/config.yaml': 'path: lamp' }],
  [
    'an element with no chart',
    {
      'set.yaml': {
        ...set,
        spec: { ...set.spec, generators: [{ list: { elements: [...Object.values(addon), {}] } }] },
      },
    },
  ],
  [
    'broken variables of another root module',
    {
      'a/main.tf': helmRelease('chart = "tollgate"\nversion = "1.0.0"'),
      'b/main.tf': helmRelease('chart = "lantern"'),
      'b/terraform.tfvars': 'a = "',
    },
  ],
  [
    'a release with no name in another Terraform file',
    { 'a.tf': helmRelease('chart = "tollgate"\nversion = "1.0.0"'), 'b.tf': helmRelease('chart = var.chart') },
  ],
])('%s takes nothing from the pin beside it', async (_, files) => {
  expect((await onlyPin(files)).version).toBe('1.0.0');
});

test('a folder in another repository that is named for the chart is a notice, and the pin beside it stands', async () => {
  const extras = application({ repoURL: UPSTREAM, path: 'extras/tollgate' }, 'extras');
  const { pins, findings } = await scan({ 'a.yaml': [application(), extras] });
  expect(pins).toMatchObject([{ version: '1.0.0' }]);
  expect(findings).toMatchObject([{ code: 'unreadable-pin', severity: 'notice' }]);
});

test("a generator's broken file is a finding where the template names the chart", async () => {
  const template = application(tollgate({ targetRevision: '{{version}}' }));
  const files = { 'set.yaml': { ...set, spec: { ...set.spec, template } }, ...addon, 'addons/b/config.yaml': '[' };
  expect(await scan(files)).toMatchObject({ pins: [{}], findings: [{ file: 'addons/b/config.yaml' }] });
});

test('a file of variables for the backend, or for all environments, is not an environment', async () => {
  const files = {
    'main.tf': pinned,
    'backend.tfvars': 'bucket = "state"',
    'common.tfvars': 'edge = "1.0.0"',
    'env/dev.tfvars': 'edge = "2.0.0"',
    'env/prod.tfvars': 'size = 3',
    'env/prod.backend.tfvars': 'key = "prod"',
    'env/shared/shared.tfvars': 'edge = "3.0.0"',
  };
  expect(await versions(files)).toEqual({
    'helm_release.edge in env/dev': '2.0.0',
    'helm_release.edge in env/prod': '1.0.0',
    'helm_release.edge in env/shared/shared': '3.0.0',
  });
});

test('an app of apps may keep its Application in a helper', async () => {
  const pin = await onlyPin({
    'root/Chart.yaml': { name: 'root' },
    'root/values.yaml': { apps: [{ chart: 'tollgate', version: '1.0.0' }] },
    'root/templates/apps.yaml': '{{ range .Values.apps }}\n---\n{{ include "root.app" . }}\n{{ end }}',
    'root/templates/_app.tpl': text`
      {{- define "root.app" -}}
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      spec:
        source: { repoURL: ${CHARTS}, chart: {{ .chart }}, targetRevision: {{ .version }} }
      {{- end }}
    `,
  });
  expect(pin).toMatchObject({ file: 'root/values.yaml', written: 'version: 1.0.0' });
});

test.each([
  [
    'a generator file',
    {
      'gate.yaml': {
        kind: 'HelmChartInflationGenerator',
        name: 'tollgate',
        version: '1.0.0',
        repo: CHARTS,
        valuesInline: { a: 1 },
      },
    },
  ],
  [
    'its older list',
    {
      'kustomization.yaml': {
        helmChartInflationGenerator: [
          { chartName: 'tollgate', chartVersion: '1.0.0', chartRepoUrl: CHARTS, valuesLocal: { a: 1 } },
        ],
      },
    },
  ],
])('kustomize may pin in %s', async (_, files) => {
  expect(await onlyPin(files)).toMatchObject({ version: '1.0.0', repository: CHARTS, values: { a: 1 } });
});

test('an unquoted 1.10 gives way to the 1.1 that Helm locked for it', async () => {
  const files = { 'Chart.yaml': yaml(wrapper('V')).replace('V', '1.10'), 'Chart.lock': wrapper('1.1.4') };
  expect(await onlyPin(files)).toMatchObject({ version: '1.1.4', file: 'Chart.lock' });
});

test('a patch may be all that names the chart', async () => {
  const patch = yaml([{ op: 'replace', path: '/spec/source/chart', value: 'tollgate' }]);
  const files = {
    'a.yaml': application(tollgate({ chart: 'some' })),
    'kustomization.yaml': { resources: ['a.yaml'], patches: [{ target: { kind: 'Application' }, patch }] },
  };
  expect((await onlyPin(files)).version).toBe('1.0.0');
});

test('files that were joined may each have a byte order mark', async () => {
  expect((await onlyPin({ 'all.yaml': `\uFEFFa: 1\n---\n\uFEFF${yaml(application())}` })).version).toBe('1.0.0');
});

describe('the version of an Application in a kustomization', () => {
  const base = { 'base/a.yaml': application(), 'base/kustomization.yaml': { resources: ['a.yaml'] } };
  const bump = (value) => ({
    target: { kind: 'Application' },
    patch: yaml([{ op: 'replace', path: '/spec/source/targetRevision', value }]),
  });
  const root = (name, kustomize) => application({ repoURL: UPSTREAM, path: 'base', kustomize }, name);

  test('is patched by each Application that installs it', async () => {
    const roots = [root('dev', { patches: [bump('3.0.0')] }), root('prod', { patches: [bump('2.0.0')] })];
    expect(await versions({ ...base, 'roots.yaml': roots })).toEqual({
      'edge in base by dev': '3.0.0',
      'edge in base by prod': '2.0.0',
    });
  });

  test('counts unpatched too, where an Application installs the base of an overlay', async () => {
    const overlay = { resources: ['../base'], patches: [bump('2.0.0')] };
    expect(await versions({ ...base, 'dev/kustomization.yaml': overlay, 'root.yaml': root('prod') })).toEqual({
      'edge in base': '1.0.0',
      'edge in dev': '2.0.0',
    });
  });

  test('is patched by a transformer', async () => {
    const files = {
      ...base,
      'dev/kustomization.yaml': { resources: ['../base'], transformers: ['bump.yaml'] },
      'dev/bump.yaml': { apiVersion: 'builtin', kind: 'PatchTransformer', ...bump('2.0.0') },
    };
    expect(await onlyPin(files)).toMatchObject({ version: '2.0.0', file: 'dev/bump.yaml' });
  });
});
