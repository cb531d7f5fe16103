import { application, CHARTS, environments, onlyFinding, onlyPin, text, tollgate, versions } from '../support.js';

const GIT = { repoURL: 'https://git.example.com/fleet', targetRevision: 'main', ref: 'fleet' };

function applicationSet(generators, source, { name = '{{ .name }}', ...spec } = {}) {
  const template = { metadata: { name }, spec: application(source).spec };
  const metadata = { name: 'set' };
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'ApplicationSet',
    metadata,
    spec: { goTemplate: true, generators, template, ...spec },
  };
}

const list = (...elements) => ({ list: { elements } });
const byParameter = tollgate({ targetRevision: '{{ .version }}' });

describe('an Application', () => {
  test('takes files, then inline values, then parameters', async () => {
    const helm = {
      releaseName: 'gate',
      valueFiles: ['$fleet/base.yaml', '$fleet/prod.yaml'],
      values: 'c: inline\nd: inline',
      parameters: [
        { name: 'd', value: '3' },
        { name: 'e', value: '3', forceString: true },
      ],
      fileParameters: [{ name: 'f', path: '$fleet/note.txt' }],
    };
    const pin = await onlyPin({
      'app.yaml': application([tollgate({ helm }), GIT]),
      'base.yaml': { a: 'base', b: 'base', c: 'base' },
      'prod.yaml': { b: 'prod' },
      'note.txt': 'hello',
    });
    expect(pin).toMatchObject({ releaseName: 'gate', namespace: 'gateways', unknown: [] });
    expect(pin.values).toEqual({ a: 'base', b: 'prod', c: 'inline', d: 3, e: '3', f: 'hello' });
    expect(pin.files).toEqual(['app.yaml', 'base.yaml', 'prod.yaml', 'note.txt']);
  });

  test('ignores values beside valuesObject, and source beside sources', async () => {
    const app = application([tollgate({ helm: { values: 'a: 1', valuesObject: { b: 2 } } })]);
    app.spec.source = tollgate({ targetRevision: '9.9.9' });
    expect(await onlyPin({ 'app.yaml': app })).toEqual(expect.objectContaining({ version: '1.0.0', values: { b: 2 } }));
  });

  test('names the files that it cannot reach, unless they may be missing', async () => {
    const valueFiles = ['$fleet/gone.yaml', 'values-ha.yaml', 'https://example.com/v.yaml'];
    const pinWith = (more) => onlyPin({ 'app.yaml': application([tollgate({ helm: { valueFiles, ...more } }), GIT]) });
    const elsewhere = ['file values-ha.yaml of the chart', 'file https://example.com/v.yaml'];
    expect((await pinWith({})).unknown).toEqual(['file gone.yaml', ...elsewhere]);
    expect(await pinWith({ ignoreMissingValueFiles: true })).toMatchObject({
      unknown: elsewhere,
      files: ['app.yaml', 'gone.yaml'],
    });
  });

  test('fails its values, with the place, on a file that is not YAML', async () => {
    const app = application([tollgate({ helm: { valueFiles: ['$fleet/v.yaml'] } }), GIT]);
    await expect(onlyPin({ 'app.yaml': app, 'v.yaml': 'a: 1\nb: [' })).rejects.toMatchObject({
      code: 'invalid-file',
      file: 'v.yaml',
    });
  });

  test('may pin a digest', async () => {
    const source = { repoURL: 'oci://r.example.com/charts/tollgate', path: '.', targetRevision: 'sha256:abc123' };
    expect(await onlyPin({ 'app.yaml': application(source) })).toMatchObject({
      repository: 'oci://r.example.com/charts',
      digest: 'sha256:abc123',
    });
  });
});

describe('an ApplicationSet', () => {
  test('reads git files, and points into them', async () => {
    const git = { git: { files: [{ path: 'clusters/**/config.json' }, { path: 'clusters/old/*', exclude: true }] } };
    const found = await environments({
      'set.yaml': applicationSet([git], tollgate({ targetRevision: '{{ .gate.version }}' }), {
        name: '{{ .path.basename }}',
      }),
      'clusters/eu/prod/config.json': '{\n"gate": {\n"version": "1.10"}}',
      'clusters/old/config.json': '{"gate": {"version": "0.1.0"}}',
    });
    expect(found).toEqual({
      prod: expect.objectContaining({ version: '1.10', file: 'clusters/eu/prod/config.json', line: 3 }),
    });
  });

  test('feeds the second generator of a matrix from the first, in the older syntax too', async () => {
    const generators = [
      { git: { directories: [{ path: 'envs/*' }] } },
      { git: { files: [{ path: '{{path}}/gate.yaml' }], pathParamPrefix: 'f' } },
    ];
    const source = tollgate({ targetRevision: '{{gate.version}}' });
    expect(
      await versions({
        'set.yaml': applicationSet([{ matrix: { generators } }], source, {
          name: '{{path[0]}}-{{path.basename}}',
          goTemplate: false,
        }),
        'envs/a/gate.yaml': 'gate: { version: 1.0.0 }',
        'envs/b/gate.yaml': 'gate: { version: 2.0.0 }',
      }),
    ).toEqual({ 'envs-a': '1.0.0', 'envs-b': '2.0.0' });
  });

  test('gives each cluster override of a merge a pin, beside the default', async () => {
    const clusters = (version, matchLabels) => ({ clusters: { values: { version }, selector: { matchLabels } } });
    const generators = [clusters('1.0.0'), clusters('2.0.0', { tier: 'canary' })];
    const set = applicationSet(
      [{ merge: { mergeKeys: ['server'], generators } }],
      tollgate({ targetRevision: '{{ .values.version }}' }),
    );
    expect(await versions({ 'set.yaml': set })).toEqual({
      '<cluster name>': '1.0.0',
      '<cluster name> with tier=canary': '2.0.0',
    });
  });

  test('knows the clusters whose Secrets are in the repository', async () => {
    const secret = (name, labels) => ({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name, labels: { 'argocd.argoproj.io/secret-type': 'cluster', ...labels } },
      data: { name: Buffer.from(name).toString('base64') },
    });
    const generator = { clusters: { selector: { matchExpressions: [{ key: 'gate', operator: 'Exists' }] } } };
    const set = applicationSet([generator], tollgate({ targetRevision: '{{ index .metadata.labels "gate" }}' }));
    const pin = await onlyPin({ 'set.yaml': set, 'clusters.yaml': [secret('eu', { gate: '1.2.0' }), secret('us')] });
    expect(pin).toMatchObject({ environment: 'eu', written: 'gate: 1.2.0' });
  });

  test('applies a selector, a template of the generator and elementsYaml', async () => {
    const generator = {
      list: {
        elementsYaml: '- { name: a, live: "yes" }\n- { name: b }',
        template: { spec: { source: { targetRevision: '3.0.0' } } },
      },
      selector: { matchLabels: { live: 'yes' } },
    };
    expect(await versions({ 'set.yaml': applicationSet([generator], tollgate()) })).toEqual({ a: '3.0.0' });
  });

  test('renders a templatePatch, once for each branch that only a cluster can choose', async () => {
    const templatePatch = text`
      spec:
        {{- if .autoSync }}
        syncPolicy: {}
        {{- end }}
        source:
          {{- if eq .metadata.labels.tier "canary" }}
          targetRevision: 2.0.0
          {{- end }}
          helm:
            valuesObject:
              {{- toYaml .settings | nindent 8 }}
    `;
    const generators = [{ clusters: {} }, list({ app: 'edge', settings: { replicas: 2 } })];
    const found = await environments({
      'set.yaml': applicationSet([{ matrix: { generators } }], tollgate(), { name: '{{ .app }}', templatePatch }),
    });
    expect(found).toEqual({
      edge: expect.objectContaining({ version: '1.0.0', values: { replicas: 2 } }),
      'edge if eq .metadata.labels.tier "canary"': expect.objectContaining({ written: 'targetRevision: 2.0.0' }),
    });
  });

  test('finds the clusters from their values files, under a base path that it does not know', async () => {
    const base = '$fleet/{{ .metadata.annotations.base }}';
    const helm = { valueFiles: [`${base}all/values.yaml`, `${base}clusters/{{ .name }}/values.yaml`] };
    const found = await environments({
      'set.yaml': applicationSet([{ clusters: {} }], [tollgate({ helm }), GIT]),
      'gitops/all/values.yaml': { a: 1 },
      'gitops/clusters/eu/values.yaml': { b: 'eu' },
      'gitops/clusters/us/values.yaml': { b: 'us' },
    });
    expect(Object.values(found).map(({ environment, values }) => [environment, values])).toEqual([
      ['eu', { a: 1, b: 'eu' }],
      ['us', { a: 1, b: 'us' }],
    ]);
  });

  test('takes no environment from a file that it lists for all', async () => {
    const valueFiles = ['default', '{{ .metadata.labels.env }}'].map((name) => `$fleet/envs/${name}/values.yaml`);
    const helm = { valueFiles, ignoreMissingValueFiles: true };
    const found = await versions({
      'set.yaml': applicationSet([{ clusters: {} }], [tollgate({ helm }), GIT], { name: 'edge' }),
      'envs/default/values.yaml': { a: 1 },
      'envs/prod/values.yaml': { a: 2 },
    });
    expect(Object.keys(found)).toEqual(['edge', 'edge for prod']);
  });

  test('lends its name to a template without one', async () => {
    expect(await versions({ 'set.yaml': applicationSet([list({})], tollgate(), { name: '' }) })).toEqual({
      set: '1.0.0',
    });
  });

  test('is a finding where it patches what may pin the chart', async () => {
    const files = (kind) => {
      const patches = [{ target: { kind }, patch: '[{ op: add, path: /spec/source/targetRevision, value: 2.0.0 }]' }];
      return {
        'set.yaml': applicationSet([list({ name: 'edge' })], {
          ...GIT,
          path: 'apps/{{ .name }}',
          kustomize: { patches },
        }),
        'apps/edge/kustomization.yaml': { resources: ['app.yaml'] },
        'apps/edge/app.yaml': application(),
      };
    };
    expect(await onlyFinding(files('Application'))).toMatchObject({ file: 'set.yaml' });
    expect(await onlyPin(files('Deployment'))).toMatchObject({ version: '1.0.0' });
  });

  test('leaves out and names the values that only a cluster knows', async () => {
    const helm = {
      values: 'region: {{ .metadata.labels.region }}\nsize: {{ .metadata.labels.size | default "small" }}\nreplicas: 2',
    };
    const pin = await onlyPin({ 'set.yaml': applicationSet([{ clusters: {} }], tollgate({ helm })) });
    expect(pin.values).toEqual({ size: 'small', replicas: 2 });
    expect(pin.unknown).toEqual(['cluster label size', 'cluster label region (region)']);
    expect(pin.releaseName).toBeUndefined();
  });

  test('points at the parameter in a version with a prefix', async () => {
    const source = tollgate({ repoURL: '{{ .repo | default "' + CHARTS + '" }}', targetRevision: 'v{{ .version }}' });
    const pin = await onlyPin({ 'set.yaml': applicationSet([list({ name: 'a', version: '1.2.3' })], source) });
    expect(pin).toMatchObject({ version: 'v1.2.3', written: 'version: 1.2.3', repository: CHARTS });
  });

  test.each([
    [
      'a cluster label',
      [{ clusters: {} }],
      tollgate({ targetRevision: '{{ .metadata.labels.v }}' }),
      'depends on cluster label v',
    ],
    ['a plugin', [{ plugin: {} }], byParameter, 'depends on plugin generator parameter version'],
    [
      'files of another repository',
      [{ git: { files: [{ path: 'x/*.json' }] } }],
      byParameter,
      'git generator parameter',
    ],
    ['a missing parameter', [list({ name: 'a' })], byParameter, 'no targetRevision'],
    ['a broken template', [list({ name: 'a' })], tollgate({ targetRevision: '{{ if .a }}' }), 'an end is missing'],
  ])('cannot take its version from %s', async (_, generators, source, words) => {
    expect(await onlyFinding({ 'set.yaml': applicationSet(generators, source) })).toMatchObject({
      file: 'set.yaml',
      message: expect.stringContaining(words),
    });
  });

  test('reports a generator file that is broken', async () => {
    const set = applicationSet([{ git: { files: [{ path: 'x/*.json' }] } }], byParameter);
    expect((await onlyFinding({ 'set.yaml': set, 'x/a.json': '{"version": ' })).file).toBe('x/a.json');
  });
});
