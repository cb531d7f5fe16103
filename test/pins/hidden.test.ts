import { findPins } from '../../src/pins/find-pins.js';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { MAX_FILE_BYTES } from '../../src/tree/tree.js';
import { scratch } from '../support/scratch.js';
import { application, CHARTS, fluxSync, helmRelease, helmRepository, object, onlyFinding, scan } from './support.js';
import { tollgate, versions, yaml } from './support.js';

const bump = { patches: [{ patch: yaml(helmRelease('2.0.0')) }] };
const production = {
  'base/kustomization.yaml': { resources: ['edge.yaml'] },
  'base/edge.yaml': [helmRepository, helmRelease()],
  'envs/prod/kustomization.yaml': { resources: ['../../base'] },
};

describe('a test that uses production does not hide it', () => {
  test.each(['tests/upgrade', 'e2e', 'ci/smoke-test', 'envs/preview'])('an overlay in %s', async (folder) => {
    const resources = [`${'../'.repeat(folder.split('/').length)}envs/prod`];
    expect(await versions({ ...production, [`${folder}/kustomization.yaml`]: { resources, ...bump } })).toEqual({
      'edge in envs/prod': '1.0.0',
      [`edge in ${folder}`]: '2.0.0',
    });
  });

  test.each(
    Object.entries({
      'a Flux Kustomization': { ...production, 'tests/sync.yaml': fluxSync('./envs/prod', bump) },
      'an Application': { ...production, 'tests/app.yaml': application({ path: 'envs/prod', kustomize: bump }) },
      'a helmfile': {
        'helmfile.yaml.gotmpl': `releases: [{ name: edge, chart: oci://r.example.com/tollgate, version: {{ .Values | get "v" "1.0.0" }} }]`,
        'tests/helmfile.yaml': { helmfiles: [{ path: '../helmfile.yaml.gotmpl', values: [{ v: '2.0.0' }] }] },
      },
      'a Terraform module': {
        'infra/main.tf': `variable "v" { default = "1.0.0" }\nresource "helm_release" "edge" {\nchart = "oci://r.example.com/tollgate"\nversion = var.v\n}`,
        'tests/main.tf': 'module "infra" {\nsource = "../infra"\nv = "2.0.0"\n}',
      },
    }),
  )('%s', async (_, files) => {
    expect(Object.values(await versions(files)).sort()).toEqual(['1.0.0', '2.0.0']);
  });
});

test('an excluded path installs nothing and hides nothing, but others may still use it', async () => {
  const files = {
    ...production,
    'demo/kustomization.yaml': { resources: ['../envs/prod'], ...bump },
    'demo/app.yaml': application(),
    'demo/broken.yaml': `${yaml(application())}[`,
    'demo/fleet.yaml': { helm: { repo: CHARTS, chart: 'tollgate' } },
    'demo/helmfile.yaml': { releases: [{ name: 'a', chart: 'oci://r.example.com/tollgate' }] },
    'demo/main.tf': 'resource "helm_release" "a" { chart = "oci://r.example.com/tollgate" }',
    'demo/Chart.yaml': { name: 'demo', dependencies: [{ name: 'tollgate', repository: CHARTS }] },
  };
  expect(await scan(files, { charts: ['tollgate'], exclude: ['demo', 'base'] })).toMatchObject({
    pins: [{ environment: 'edge in envs/prod', version: '1.0.0' }],
    findings: [],
  });
});

test('the path of an OCI artifact may start at a folder of the repository', async () => {
  const sourceRef = { kind: 'OCIRepository', name: 'fleet' };
  const files = {
    'k8s/clusters/prod/sync.yaml': fluxSync('apps', { sourceRef, ...bump }),
    'k8s/apps/edge.yaml': [helmRepository, helmRelease()],
  };
  expect(await versions(files)).toEqual({ 'edge in k8s/clusters/prod': '2.0.0' });
});

describe('a file that cannot be read at all may hold a pin', () => {
  test.each(
    Object.entries({
      'UTF-16 without a mark': Buffer.from(yaml(application()), 'utf16le'),
      encrypted: Buffer.from('\0GITCRYPT\0\x9f\xfe', 'latin1'),
      'in Git LFS': 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n',
    }),
  )('%s', async (_, content) => {
    const files = { 'apps/edge.yaml': content, 'logo.png': content };
    expect(await onlyFinding(files)).toMatchObject({
      file: 'apps/edge.yaml',
      message: expect.stringMatching(/decoded.*`exclude`/),
    });
    expect((await scan(files, { charts: ['tollgate'], exclude: ['apps'] })).findings).toEqual([]);
  });

  test('too large', async () => {
    const tree = directoryTree(scratch({ 'all.yaml': yaml(application()).padEnd(MAX_FILE_BYTES + 1) }));
    expect((await findPins(tree, { charts: ['tollgate'] })).findings).toMatchObject([
      { code: 'unreadable-pin', severity: 'error', file: 'all.yaml' },
    ]);
  });
});

describe('a key that is not known is a finding for a watched chart alone', () => {
  const release = { name: 'edge', chart: 'oci://r.example.com/tollgate', version: '1.0.0' };
  const profile = { repositoryURL: CHARTS, chartName: 'x/tollgate', chartVersion: '1.0.0', novel: 1 };
  test.each(
    Object.entries({
      'a helmfile release': { 'helmfile.yaml': { releases: [{ ...release, novel: 1 }] } },
      'a helmfile': { 'helmfile.yaml': { '.anchors': 1, novel: 1, releases: [release] } },
      'a helmfile environment': { 'helmfile.yaml': [{ environments: { a: { novel: 1 } } }, { releases: [release] }] },
      kustomize: { 'kustomization.yaml': { helmCharts: [{ name: 'tollgate', repo: CHARTS, novel: 1 }] } },
      'Argo CD': { 'a.yaml': application(tollgate({ helm: { novel: 1 } })) },
      Flux: { 'a.yaml': [helmRepository, helmRelease('1.0.0', { novel: 1 })] },
      Fleet: { 'fleet.yaml': { helm: { repo: CHARTS, chart: 'tollgate', novel: 1 } } },
      Sveltos: { 'a.yaml': object('config.projectsveltos.io/v1beta1', 'Profile', 'a', { helmCharts: [profile] }) },
    }),
  )('%s', async (_, files) => {
    expect(await scan(files)).toMatchObject({
      pins: [{ chart: 'tollgate' }],
      findings: [{ severity: 'error', message: expect.stringContaining('novel') }],
    });
    expect((await scan(files, { charts: ['lantern'] })).findings).toEqual([]);
  });
});

test('a component that only Flux adds is no installation of its own', async () => {
  const files = {
    'cluster/sync.yaml': fluxSync('./apps', { components: ['../parts/edge'] }),
    'apps/kustomization.yaml': { resources: [] },
    'parts/edge/kustomization.yaml': { kind: 'Component', resources: ['edge.yaml'] },
    'parts/edge/edge.yaml': [helmRepository, helmRelease()],
  };
  expect(await versions(files)).toEqual({ 'edge in cluster': '1.0.0' });
});

test('a release that one cluster applies by two paths is named after them', async () => {
  const files = {
    'cluster/sync.yaml': [fluxSync('./all', {}, 'all'), fluxSync('./edge', {}, 'edge')],
    'all/kustomization.yaml': { resources: ['../edge'] },
    'edge/kustomization.yaml': { resources: ['edge.yaml'] },
    'edge/edge.yaml': [helmRepository, helmRelease()],
  };
  expect(Object.keys(await versions(files))).toEqual(['edge in cluster (all)', 'edge in cluster (edge)']);
});
