import {
  application,
  CHARTS,
  environments,
  helmRelease,
  helmRepository,
  object,
  onlyFinding,
  onlyPin,
} from '../support.js';
import { tollgate, versions, yaml } from '../support.js';

describe('Argo CD', () => {
  test('.argocd-source files override the Application, but not where its source is', async () => {
    const parameters = (value) => [{ name: 'tollgate.image.tag', value }];
    const pins = await environments({
      'apps.yaml': ['a', 'b'].map((name) =>
        application({ path: 'wrap', helm: { parameters: parameters('own') } }, name),
      ),
      'wrap/Chart.yaml': { name: 'wrap', dependencies: [{ name: 'tollgate', version: '1.0.0', repository: CHARTS }] },
      'wrap/.argocd-source.yaml': { path: 'elsewhere', helm: { parameters: parameters('all') } },
      'wrap/.argocd-source-b.yaml': { helm: { parameters: parameters('only-b') } },
    });
    expect([pins.a, pins.b].map(({ values }) => values.image.tag)).toEqual(['all', 'only-b']);
  });

  test('the build environment fills in parameters and paths', async () => {
    const parameters = Object.entries({ a: '${ARGOCD_APP_NAMESPACE}-$$x-$UNSET', b: '$ARGOCD_APP_REVISION' });
    const helm = {
      valueFiles: ['$fleet/$ARGOCD_APP_NAME.yml'],
      parameters: parameters.map(([name, value]) => ({ name, value })),
    };
    const pin = await onlyPin({ 'a.yaml': application(tollgate({ helm })), 'edge.yml': { c: 1 } });
    expect([pin.values, pin.unknown]).toEqual([{ a: 'gateways-$x-', c: 1 }, ['ARGOCD_APP_REVISION (b)']]);
  });

  test('a glob does not apply a listed file again', async () => {
    const helm = { valueFiles: ['$fleet/v/z.yaml', '$fleet/v/?.yaml', '$fleet/v/z.yaml'] };
    const files = { 'a.yaml': application(tollgate({ helm })), 'v/a.yaml': { from: 'a' }, 'v/z.yaml': { from: 'z' } };
    expect((await onlyPin(files)).values).toEqual({ from: 'a' });
  });

  test('kubeVersion and apiVersions go with the pin', async () => {
    const helm = { kubeVersion: '1.29.0', apiVersions: ['example.com/v1'] };
    expect(await onlyPin({ 'a.yaml': application(tollgate({ helm })) })).toMatchObject(helm);
  });

  test('objects in the values of argocd-apps and argo-cd', async () => {
    const source = (chart, valuesObject) => tollgate({ chart, helm: { valuesObject } });
    const at = (targetRevision) => tollgate({ targetRevision });
    const template = application(at('{{ .version }}'), '{{ .name }}');
    const generators = [{ list: { elements: [{ name: 'generated', version: '2.0.0' }] } }];
    const apps = {
      applications: [{ name: 'listed', source: at('1.0.0') }],
      applicationsets: { set: { goTemplate: true, generators, template } },
      itemTemplates: [{ items: [{ name: 'item', version: '3.0.0' }], template }],
    };
    expect(
      await versions({
        'a.yaml': application(source('argocd-apps', apps), 'apps'),
        'b.yaml': application(source('argo-cd', { extraObjects: [yaml(application(at('4.0.0'), 'extra'))] }), 'argo'),
      }),
    ).toEqual({
      'listed in apps': '1.0.0',
      'generated in apps': '2.0.0',
      'item in apps': '3.0.0',
      'extra in argo': '4.0.0',
    });
  });

  test('an argocd-apps that manages itself ends', async () => {
    const source = tollgate({ chart: 'argocd-apps', helm: { valueFiles: ['$fleet/values.yaml'] } });
    const files = {
      'a.yaml': application(source, 'root'),
      'values.yaml': { applications: { root: { source }, edge: { source: tollgate() } } },
    };
    expect(await versions(files)).toEqual({ 'edge in root': '1.0.0' });
  });
});

describe('Flux', () => {
  const map = { kind: 'ConfigMap', metadata: { name: 'm' }, data: { one: 'target', 'values.yaml': 'a: { b: file }' } };
  const file = { kind: 'ConfigMap', name: 'm' };
  const target = (targetPath) => ({ ...file, valuesKey: 'one', targetPath });

  test.each([
    ['loses to an inline key at the top', [target('a')], { a: 'inline' }, { a: 'inline' }],
    ['beats a nested inline key', [target('a.b')], { a: { b: 'inline' } }, { a: { b: 'target' } }],
    [
      'loses to that after a file with the same mapping',
      [file, target('a.b')],
      { a: { b: 'inline' } },
      { a: { b: 'inline' } },
    ],
    [
      'beats an inline list item',
      [file, target('a.c[0]')],
      { a: { c: [1, 2] } },
      { a: { b: 'file', c: ['target', 2] } },
    ],
    ['beats an earlier file', [file, target('a.b')], undefined, { a: { b: 'target' } }],
    ['loses to a later file', [target('a.b'), file], undefined, { a: { b: 'file' } }],
  ])('a targetPath %s', async (_, valuesFrom, values, expected) => {
    const files = { 'a.yaml': [helmRepository, map, helmRelease('1.0.0', { valuesFrom, values })] };
    expect((await onlyPin(files)).values).toEqual(expected);
  });

  test('semverFilter goes with the pin, if it is safe to run', async () => {
    const files = (semverFilter) => ({
      'a.yaml': [
        object('source.toolkit.fluxcd.io/v1', 'OCIRepository', 'a', {
          url: 'oci://r.example.com/tollgate',
          ref: { semver: '>=1.0.0-0', semverFilter },
        }),
        helmRelease('', { chart: undefined, chartRef: { kind: 'OCIRepository', name: 'a' } }),
      ],
    });
    expect((await onlyPin(files('.*-rc.*'))).tagFilter).toBe('.*-rc.*');
    await onlyFinding(files('(a+)+$'));
  });
});

describe('helmfile', () => {
  test('a release may take its chart from a default template that reads a file', async () => {
    const field = (key) => `{{ (readFile (printf "%s.yaml" .Release.Name) | fromYaml).${key} }}`;
    const pin = await onlyPin({
      'boot/apps.yaml': { bases: ['base.yaml'], defaultInherit: ['default'], releases: [{ name: 'edge' }] },
      'boot/base.yaml': { templates: { default: { chart: field('url'), version: field('tag') } } },
      'boot/edge.yaml': { url: 'oci://r.example.com/tollgate', tag: '1.0.0' },
    });
    expect(pin).toMatchObject({ file: 'boot/edge.yaml', written: 'tag: 1.0.0' });
  });

  test('a version keeps its line when rendered text is read back', async () => {
    const field = (key) => `{{ (fromYaml (tpl (readFile "release.gotmpl") .)).${key} }}`;
    const pin = await onlyPin({
      'helmfile.yaml': { releases: [{ name: 'edge', chart: field('chart'), version: field('version') }] },
      'release.gotmpl': '{{- $a := fromYaml (readFile "a.yaml") -}}\nchart: {{ $a.url }}\nversion: {{ $a.tag }}',
      'a.yaml': { tag: '1.0.0', url: 'oci://r.example.com/tollgate' },
    });
    expect(pin).toMatchObject({ file: 'a.yaml', written: 'tag: 1.0.0' });
  });

  test("another tool's list of releases is not taken for one", async () => {
    expect(
      await versions({ 'releases.yaml': { releases: [{ id: 'edge', chart: 'tollgate' }, { id: 'tollgate' }] } }),
    ).toEqual({});
  });

  test('a release with no chart is a finding', async () => {
    await onlyFinding({ 'helmfile.yaml': { releases: [{ name: 'tollgate', inherit: [{ template: 'remote' }] }] } });
  });

  test('values from outside the repository may switch a release on, and decide its values', async () => {
    const pin = await onlyPin({
      'helmfile.yaml.gotmpl': `environments: { prod: { values: ['{{ requiredEnv "DIR" }}/a.yaml'] } }\n---\nreleases:
        - { name: a, chart: oci://r.example.com/tollgate, values: [a.gotmpl], installed: {{ .Values | get "on" false }} }`,
      'a.gotmpl': 'image:\n{{ if .Values.ha }}  tag: 3{{ end }}\nargs:\n  {{ .Values.arguments | toYaml }}\ngone: null',
    });
    expect(pin.unknown).toEqual(['the outcome of `.Values.ha`', 'environment value arguments (args)']);
    expect(pin.values).toEqual({ gone: null });
  });
});
