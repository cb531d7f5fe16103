import { CHARTS, environments, onlyFinding, onlyPin, scan, versions, yaml } from '../support.js';

function release(spec = {}, { version = '1.0.0', ...metadata } = {}) {
  const chart = { spec: { chart: 'tollgate', version, sourceRef: { kind: 'HelmRepository', name: 'acme' } } };
  return {
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name: 'edge', ...metadata },
    spec: { chart, ...spec },
  };
}

function repository(url = CHARTS, namespace = undefined) {
  return {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'HelmRepository',
    metadata: { name: 'acme', namespace },
    spec: { url },
  };
}

function sync(path, spec = {}) {
  const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name: 'apps' },
    spec: { path, sourceRef, ...spec },
  };
}

const configMap = (name, data) => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
const patchOf = (spec) => ({ ...release(), spec });
const base = (edge = release()) => ({
  'base/edge.yaml': [edge, repository()],
  'base/kustomization.yaml': { resources: ['edge.yaml'] },
});
const overlay = (settings) => ({ resources: ['../base'], ...settings });
const VERSION = '/spec/chart/spec/version';

describe('a HelmRelease', () => {
  test('takes valuesFrom in order, then values, then entries with a targetPath', async () => {
    const valuesFrom = [
      { kind: 'ConfigMap', name: 'one', valuesKey: 'count', targetPath: 'c.d' },
      { kind: 'ConfigMap', name: 'one' },
      { kind: 'ConfigMap', name: 'two', valuesKey: 'more.yaml' },
      { kind: 'Secret', name: 'tokens' },
    ];
    const pin = await onlyPin({
      'edge.yaml': [
        release({ valuesFrom, values: { c: { d: 0, e: 0 } }, targetNamespace: 'web', postRenderers: [{}] }),
        repository(),
      ],
      'maps.yaml': [
        configMap('one', { 'values.yaml': 'a: 1\nb: 1', count: '7' }),
        configMap('two', { 'more.yaml': 'b: 2' }),
      ],
    });
    expect(pin.values).toEqual({ a: 1, b: 2, c: { d: 7, e: 0 } });
    expect(pin).toMatchObject({
      releaseName: 'web-edge',
      namespace: 'web',
      unknown: ['Secret tokens', 'the effect of postRenderers'],
    });
  });

  test('without a version takes the latest', async () => {
    expect((await onlyPin({ 'edge.yaml': [release({}, { version: null }), repository()] })).version).toBe('*');
  });

  test('uses the repository of its namespace, and of those the nearest', async () => {
    const pin = await onlyPin({
      'eu/apps/edge.yaml': release({}, { namespace: 'web' }),
      'eu/apps/other.yaml': repository('https://other.example.com', 'other'),
      'eu/sources/acme.yaml': repository('https://eu.example.com', 'web'),
      'us/sources/acme.yaml': repository('https://us.example.com', 'web'),
    });
    expect(pin.repository).toBe('https://eu.example.com');
  });

  test('follows a chartRef to a HelmChart', async () => {
    const chart = { ...repository(), kind: 'HelmChart', spec: release().spec.chart.spec };
    const edge = release({ chart: undefined, chartRef: { kind: 'HelmChart', name: 'acme' } });
    expect(await onlyPin({ 'edge.yaml': edge, 'chart.yaml': [chart, repository()] })).toMatchObject({
      file: 'chart.yaml',
      version: '1.0.0',
    });
  });

  test('is unreadable without its source', async () => {
    expect((await onlyFinding({ 'edge.yaml': release() })).message).toContain(
      'HelmRepository acme is not in the repository',
    );
    const edge = release({ chart: undefined, chartRef: { kind: 'OCIRepository', name: 'tollgate' } });
    expect((await onlyFinding({ 'edge.yaml': edge })).message).toContain(
      'OCIRepository tollgate is not in the repository',
    );
  });
});

describe('kustomize overlays', () => {
  test('are the environments, and each kind of patch can move the version', async () => {
    const replace = (value) => yaml([{ op: 'replace', path: VERSION, value }]);
    const found = await environments({
      ...base(),
      'plain/kustomization.yaml': overlay({ namespace: 'web' }),
      'file/kustomization.yaml': overlay({ patchesStrategicMerge: ['edge.yaml'] }),
      'file/edge.yaml': patchOf({ chart: { spec: { version: '2.0.0' } } }),
      'inline/kustomization.yaml': overlay({
        patches: [{ target: { kind: 'HelmRelease', name: 'e.*' }, patch: replace('3.0.0') }],
      }),
      'missed/kustomization.yaml': overlay({
        patches: [{ target: { labelSelector: 'tier=edge' }, patch: replace('4.0.0') }],
      }),
      'removed/kustomization.yaml': overlay({ patches: [{ patch: yaml({ ...patchOf(), $patch: 'delete' }) }] }),
    });
    expect(Object.values(found).map(({ environment, file, written }) => [environment, file, written])).toEqual([
      ['edge in missed', 'base/edge.yaml', 'version: 1.0.0'],
      ['edge in plain', 'base/edge.yaml', 'version: 1.0.0'],
      ['edge in file', 'file/edge.yaml', 'version: 2.0.0'],
      ['edge in inline', 'inline/kustomization.yaml', 'value: 3.0.0'],
    ]);
    expect(found['edge in plain'].namespace).toBe('web');
  });

  test.each([
    ['(edge|web)', '2.0.0'],
    ['^ed[a-z]+$', '2.0.0'],
    ['edg', '1.0.0'],
    ['.*-edge', '1.0.0'],
  ])('take the target name %s as a regular expression', async (name, version) => {
    const patches = [{ target: { name }, patch: yaml([{ op: 'replace', path: VERSION, value: '2.0.0' }]) }];
    expect((await onlyPin({ ...base(), 'prod/kustomization.yaml': overlay({ patches }) })).version).toBe(version);
  });

  test('refuse a target that could take for ever to match', async () => {
    const patches = [{ target: { name: '(e+)+' }, patch: '[]' }];
    expect((await onlyFinding({ ...base(), 'prod/kustomization.yaml': overlay({ patches }) })).message).toContain(
      'Simplify',
    );
  });

  test('patch values through components, where a null removes a key', async () => {
    const pin = await onlyPin({
      ...base(release({ values: { a: 1, b: 1, args: ['x'] } })),
      'prod/kustomization.yaml': overlay({ namePrefix: 'prod-', components: ['../ha'] }),
      'ha/kustomization.yaml': {
        kind: 'Component',
        patches: [
          { patch: yaml(patchOf({ values: { a: 2, b: null } })) },
          { target: { kind: 'HelmRelease' }, patch: '[{"op": "add", "path": "/spec/values/args/-", "value": "y"}]' },
        ],
      },
    });
    expect(pin).toEqual(expect.objectContaining({ releaseName: 'prod-edge', values: { a: 2, args: ['x', 'y'] } }));
  });

  test('generate the ConfigMaps of their own environment, and borrow none', async () => {
    const valuesFrom = [{ kind: 'ConfigMap', name: 'settings', optional: true }];
    const found = await environments({
      ...base(release({ valuesFrom })),
      'prod/kustomization.yaml': overlay({
        configMapGenerator: [{ name: 'settings', files: ['values.yaml=prod.yaml'] }],
      }),
      'prod/prod.yaml': { replicas: 3 },
      'dev/kustomization.yaml': overlay(),
    });
    expect(found['edge in prod']).toMatchObject({
      values: { replicas: 3 },
      files: ['base/edge.yaml', 'prod/prod.yaml'],
    });
    expect(found['edge in dev']).toEqual(expect.objectContaining({ values: {}, unknown: ['ConfigMap settings'] }));
  });

  test('copy a version with replacements', async () => {
    const source = { kind: 'ConfigMap', name: 'versions', fieldPath: 'data.EDGE' };
    const targets = [{ select: { kind: 'HelmRelease' }, fieldPaths: ['spec.chart.spec.version'] }];
    const pin = await onlyPin({
      ...base(),
      'prod/kustomization.yaml': overlay({
        configMapGenerator: [{ name: 'versions', envs: ['versions.env'] }],
        replacements: [{ source, targets }],
      }),
      'prod/versions.env': '# charts\nEDGE=5.0.0\n',
    });
    expect(pin).toMatchObject({ version: '5.0.0', file: 'prod/versions.env', line: 2 });
  });

  test('with a broken patch make the pin unreadable, rather than leave it at the base', async () => {
    const patch = `${yaml(patchOf({ chart: { spec: { version: '2.0.0' } } }))}[`;
    const finding = await onlyFinding({
      ...base(),
      'prod/kustomization.yaml': overlay({ patches: [{ path: 'p.yaml' }] }),
      'prod/p.yaml': patch,
    });
    expect(finding.message).toContain('prod/p.yaml is not valid YAML');
  });

  test('that are broken are a finding, if they are built on a watched chart', async () => {
    const files = { ...base(), 'prod/kustomization.yaml': 'resources:\n  - ../base\npatches: [' };
    expect((await onlyFinding(files)).file).toBe('prod/kustomization.yaml');
    expect(
      (await scan({ ...files, 'prod/kustomization.yaml': 'resources:\n  - ../web\npatches: [' })).findings,
    ).toEqual([]);
  });

  test('that include each other lose no pin', async () => {
    const files = {
      ...base(),
      'base/kustomization.yaml': { resources: ['edge.yaml', '../prod'] },
      'prod/kustomization.yaml': overlay(),
    };
    expect(Object.values(await versions(files))).toEqual(['1.0.0']);
  });
});

describe('Flux Kustomizations', () => {
  const templated = release(
    { values: { replicas: '${REPLICAS:=1}', domain: '${DOMAIN}', shell: '$${HOME}' } },
    { version: '${EDGE}' },
  );

  test('substitute the variables of each cluster', async () => {
    const substituteFrom = [
      { kind: 'ConfigMap', name: 'settings' },
      { kind: 'Secret', name: 'secrets' },
    ];
    const found = await environments({
      'apps/edge.yaml': [templated, repository()],
      'clusters/eu/flux-system/sync.yaml': sync('./clusters/eu'),
      'clusters/eu/apps.yaml': sync('./apps', { postBuild: { substituteFrom } }),
      'clusters/eu/settings.yaml': configMap('settings', { EDGE: '1.10', REPLICAS: '3' }),
      'clusters/us/apps.yaml': sync('./apps', { targetNamespace: 'web', postBuild: { substitute: { EDGE: '2.0.0' } } }),
    });
    expect(found).toEqual({
      'edge in clusters/eu': expect.objectContaining({
        version: '1.10',
        file: 'clusters/eu/settings.yaml',
        values: { replicas: 3, shell: '${HOME}' },
        unknown: ['variable DOMAIN (domain)'],
      }),
      'edge in clusters/us': expect.objectContaining({
        written: 'EDGE: 2.0.0',
        namespace: 'web',
        values: { replicas: 1, shell: '${HOME}' },
      }),
    });
  });

  test('patch what they apply', async () => {
    const patches = [
      { target: { kind: 'HelmRelease' }, patch: yaml([{ op: 'replace', path: VERSION, value: '2.0.0' }]) },
    ];
    expect(
      await versions({ ...base(), 'eu/apps.yaml': sync('./base', { patches }), 'us/kustomization.yaml': sync('base') }),
    ).toEqual({
      'edge in eu': '2.0.0',
      'edge in us': '1.0.0',
    });
  });

  test('leave a version that no one supplies unreadable', async () => {
    expect((await onlyFinding({ 'edge.yaml': [templated, repository()] })).message).toContain(
      'depends on variable EDGE',
    );
  });
});

test('a patch of a remote base is read as far as it goes', async () => {
  const files = {
    'kustomization.yaml': { resources: ['https://git.example.com/fleet//base'], patches: [{ path: 'edge.yaml' }] },
    'edge.yaml': release({}, { version: '2.0.0' }),
  };
  expect(await onlyFinding(files)).toMatchObject({ file: 'edge.yaml' });
  expect((await onlyPin({ ...files, 'acme.yaml': repository() })).version).toBe('2.0.0');
});
