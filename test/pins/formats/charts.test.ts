import { application, CHARTS, environments, onlyFinding, onlyPin, text, versions } from '../support.js';

const dependency = (more = {}) => ({ name: 'tollgate', version: '1.0.0', repository: CHARTS, ...more });
const chart = (...dependencies) => ({ apiVersion: 'v2', name: 'wrapper', version: '0.1.0', dependencies });
const installs = (path, helm, name) => application({ repoURL: 'https://git.example.com/fleet', path, helm }, name);

describe('a wrapper chart', () => {
  test('hands a dependency the values under its alias, and the globals', async () => {
    const values = { edge: { a: 1 }, tollgate: { b: 2 }, global: { region: 'eu' } };
    const pin = await onlyPin({ 'w/Chart.yaml': chart(dependency({ alias: 'edge' })), 'w/values.yaml': values });
    expect(pin.values).toEqual({ a: 1, global: { region: 'eu' } });
  });

  test('is one environment for each Application that installs it', async () => {
    const found = await environments({
      'w/Chart.yaml': chart(dependency()),
      'w/values.yaml': { tollgate: { a: 1, b: 1 } },
      'w/prod.yaml': { tollgate: { b: null } },
      'apps.yaml': [installs('w', { valueFiles: ['prod.yaml'] }, 'prod'), installs('./w/', undefined, 'dev')],
    });
    expect(found).toEqual({
      prod: expect.objectContaining({ releaseName: 'prod', values: { a: 1, b: null } }),
      dev: expect.objectContaining({ releaseName: 'dev', values: { a: 1, b: 1 } }),
    });
  });

  test('that nothing installs has its values files as environments', async () => {
    const files = {
      'w/Chart.yaml': chart(dependency()),
      'w/values-eu.yaml': { tollgate: { a: 1 } },
      'w/values.us.yaml': {},
    };
    expect(await environments(files)).toEqual({
      'w/values-eu': expect.objectContaining({ values: { a: 1 } }),
      'w/values.us': expect.anything(),
    });
  });

  test('passes values down through a local dependency', async () => {
    const pin = await onlyPin({
      'inner/Chart.yaml': chart(dependency()),
      'inner/values.yaml': { tollgate: { a: 'inner', b: 'inner' } },
      'outer/Chart.yaml': chart({ name: 'inner', repository: 'file://../inner' }),
      'outer/values.yaml': { inner: { tollgate: { b: 'outer' } } },
    });
    expect(pin).toEqual(expect.objectContaining({ environment: 'outer', values: { a: 'inner', b: 'outer' } }));
  });

  test('matches a lock by order, and passes over an entry outside the range', async () => {
    const ranges = ['^1.0.0', '>=2.0.0, <3', '~4.1'].map((version, index) =>
      dependency({ version, alias: `a${index}` }),
    );
    const locked = ['1.2.0', '2.5.0', '4.0.0'].map((version) => dependency({ version }));
    expect(await versions({ 'w/Chart.yaml': chart(...ranges), 'w/Chart.lock': { dependencies: locked } })).toEqual({
      'w as a0': '1.2.0',
      'w as a1': '2.5.0',
      'w as a2': '~4.1',
    });
  });

  test('of the first API version keeps its dependencies in requirements.yaml', async () => {
    const pin = await onlyPin({
      'w/Chart.yaml': { name: 'w' },
      'w/requirements.yaml': { dependencies: [dependency()] },
    });
    expect(pin.file).toBe('w/requirements.yaml');
  });

  test('cannot name its repository by an alias', async () => {
    expect((await onlyFinding({ 'Chart.yaml': chart(dependency({ repository: '@acme' })) })).message).toContain(
      'repository is not given',
    );
  });
});

describe('an app of apps', () => {
  const files = {
    'root/Chart.yaml': chart(),
    'root/values.yaml': {
      apps: { tollgate: { version: '1.0.0', values: { replicas: 2 } }, lantern: { enabled: false } },
    },
    'root/templates/_helpers.tpl': `{{- define "repo" -}} ${CHARTS} {{- end }}`,
    'root/templates/apps.yaml': text`
      {{- range $name, $app := .Values.apps }}
      {{- if ne (toString $app.enabled) "false" }}
      ---
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata:
        name: {{ $name }}
      spec:
        source:
          repoURL: {{ include "repo" $ }}
          chart: {{ $name }}
          targetRevision: {{ $app.version | quote }}
          helm:
            valuesObject: {{ $app.values | toYaml | nindent 8 }}
      {{- end }}
      {{- end }}
    `,
  };

  test('is rendered, and points at the version in its values', async () => {
    expect(await onlyPin(files)).toMatchObject({
      file: 'root/values.yaml',
      written: 'version: 1.0.0',
      values: { replicas: 2 },
    });
  });

  test('is rendered for each Application that installs it', async () => {
    const prod = installs('root', { parameters: [{ name: 'apps.tollgate.version', value: '2.0.0' }] }, 'prod');
    expect(await versions({ ...files, 'roots.yaml': [prod, installs('root', {}, 'dev')] })).toEqual({
      'tollgate in prod': '2.0.0',
      'tollgate in dev': '1.0.0',
    });
  });

  test('has its own environments where its installer asks for a values file that is not there', async () => {
    const found = await versions({
      ...files,
      'root/values-prod.yaml': { apps: { tollgate: { version: '2.0.0' } } },
      'bootstrap.yaml': installs('root', { valueFiles: ['values-.yaml'] }),
    });
    expect(found).toMatchObject({ 'tollgate in root/values-prod': '2.0.0' });
  });

  test.each(['omit $app "enabled" "version"', 'pick $app "values"'])('may hand values down with %s', async (call) => {
    const template = files['root/templates/apps.yaml'].replace('$app.values', call);
    const pin = await onlyPin({ ...files, 'root/templates/apps.yaml': template });
    expect(pin.values).toEqual({ values: { replicas: 2 } });
  });

  test('that does not render is a finding, though only its values name the chart', async () => {
    const template = files['root/templates/apps.yaml'].replace('{{- end }}', '');
    expect((await onlyFinding({ ...files, 'root/templates/apps.yaml': template })).file).toBe(
      'root/templates/apps.yaml',
    );
  });
});

describe('kustomize helmCharts', () => {
  test.each([
    [undefined, { a: 'file', b: 'inline', c: 'more' }],
    ['merge', { a: 'file', b: 'file', c: 'more' }],
    ['replace', { b: 'inline', c: 'more' }],
  ])('with valuesMerge %s', async (valuesMerge, expected) => {
    const entry = {
      name: 'tollgate',
      repo: CHARTS,
      version: '1.0.0',
      valuesFile: 'a.yaml',
      valuesInline: { b: 'inline', c: 'inline' },
    };
    const pin = await onlyPin({
      'e/kustomization.yaml': {
        namespace: 'web',
        helmCharts: [{ ...entry, valuesMerge, additionalValuesFiles: ['b.yaml'] }],
      },
      'e/a.yaml': { a: 'file', b: 'file' },
      'e/b.yaml': { c: 'more' },
    });
    expect(pin).toEqual(expect.objectContaining({ namespace: 'web', values: expected }));
  });
});

describe('a k3s HelmChart', () => {
  const k3s = (kind, spec) => ({ apiVersion: 'helm.cattle.io/v1', kind, metadata: { name: 'edge' }, spec });

  test('takes its own values, then its HelmChartConfig, then set', async () => {
    const own = { repo: CHARTS, chart: 'tollgate', version: '1.0.0', valuesContent: 'a: 1\nb: 1\nc: 1', set: { c: 3 } };
    const pin = await onlyPin({
      'chart.yaml': k3s('HelmChart', own),
      'config.yaml': k3s('HelmChartConfig', { valuesContent: 'b: 2\nc: 2', valuesSecrets: [{ name: 'tokens' }] }),
    });
    expect(pin).toMatchObject({ values: { a: 1, b: 2, c: 3 }, unknown: ['Secret tokens'] });
  });

  test.each([
    [{ chart: `${CHARTS}/tollgate-1.2.0-rc.1.tgz` }, { repository: CHARTS, version: '1.2.0-rc.1' }],
    [
      { chart: 'oci://r.example.com:5000/tollgate', version: '2.0.0' },
      { repository: 'oci://r.example.com:5000', version: '2.0.0' },
    ],
    [{ chart: 'oci://r.example.com/tollgate:2.0.0@sha256:ab12' }, { version: '2.0.0', digest: 'sha256:ab12' }],
  ])('may be %j', async (spec, expected) => {
    expect(await onlyPin({ 'chart.yaml': k3s('HelmChart', spec) })).toMatchObject(expected);
  });
});
