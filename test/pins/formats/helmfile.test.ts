import { CHARTS, environments, onlyFinding, onlyPin, text, versions } from '../support.js';

const repositories = [{ name: 'acme', url: CHARTS }];
const release = (more = {}) => ({ name: 'edge', chart: 'acme/tollgate', version: '1.0.0', ...more });
const REPOSITORIES = `repositories: ${JSON.stringify(repositories)}`;

test('values are files and mappings in order, then set', async () => {
  const values = [
    'values/{{ .Release.Name }}.yaml',
    { b: 'inline', c: 'inline', alert: '{{ .Labels.x }}' },
    'gone.yaml',
  ];
  const set = [
    { name: 'c', value: 3 },
    { name: 'list', values: [1, 2] },
  ];
  const pin = await onlyPin({
    'h/helmfile.yaml': { repositories, releases: [release({ values, set, secrets: ['s.yaml'] })] },
    'h/values/edge.yaml': { a: 'file', b: 'file' },
  });
  expect(pin.values).toEqual({ a: 'file', b: 'inline', c: 3, list: [1, 2], alert: '{{ .Labels.x }}' });
  expect(pin.unknown).toEqual(['file h/gone.yaml', 'encrypted file s.yaml']);
});

test('each environment renders the helmfile and its templated values', async () => {
  const found = await environments({
    'helmfile.yaml.gotmpl': text`
      bases: [environments.yaml]
      ---
      ${REPOSITORIES}
      releases:
        - name: edge
          chart: acme/tollgate
          version: {{ .Values | get "edge.version" "1.0.0" }}
          installed: {{ ne .Environment.Name "test" }}
          values: [values.yaml.gotmpl]
    `,
    'environments.yaml': { environments: { dev: {}, test: {}, prod: { values: ['env/prod.yaml'] } } },
    'env/prod.yaml': 'edge:\n  version: 1.10\n',
    'values.yaml.gotmpl': 'name: {{ .Release.Name }}-{{ .Environment.Name }}\ntoken: {{ requiredEnv "TOKEN" }}',
  });
  expect(found).toEqual({
    'edge in dev': expect.objectContaining({ version: '1.0.0', line: 7, values: { name: 'edge-dev' } }),
    'edge in prod': expect.objectContaining({
      version: '1.10',
      file: 'env/prod.yaml',
      line: 2,
      unknown: ['environment variable TOKEN (token)'],
    }),
  });
});

test('a release that no environment changes is one pin', async () => {
  expect(
    await versions({ 'helmfile.yaml': { environments: { a: {}, b: {} }, repositories, releases: [release()] } }),
  ).toEqual({ edge: '1.0.0' });
});

test('an older helmfile is a template under a plain name, and may use its own environment', async () => {
  const helmfile = text`
    environments:
      default:
        values: [{ edge: 2.0.0 }]
    ${REPOSITORIES}
    releases:
      - { name: edge, chart: acme/tollgate, version: {{ .Environment.Values.edge }} }
  `;
  expect(await onlyPin({ 'helmfile.d/10-edge.yaml': helmfile })).toMatchObject({ version: '2.0.0', line: 3 });
});

test('a nested helmfile gets its values from the one that includes it', async () => {
  const pin = await onlyPin({
    'helmfile.yaml': { repositories, helmfiles: [{ path: 'releases/*.gotmpl', values: [{ edge: '3.0.0' }] }] },
    'releases/edge.yaml.gotmpl':
      'releases:\n  - name: edge\n    chart: acme/tollgate\n    version: {{ .Values.edge }}\n',
  });
  expect(pin).toMatchObject({ file: 'helmfile.yaml', written: '- edge: 3.0.0', repository: CHARTS });
});

test('a release inherits from templates', async () => {
  const templates = { gate: { chart: 'acme/tollgate', version: '4.0.0', values: [{ a: 1, b: 1 }] } };
  const releases = [{ name: 'edge', inherit: [{ template: 'gate' }], values: [{ b: 2 }] }];
  expect(await onlyPin({ 'helmfile.yaml': { repositories, templates, releases } })).toMatchObject({
    version: '4.0.0',
    values: { a: 1, b: 2 },
  });
});

test('the lock file settles a range', async () => {
  const pin = await onlyPin({
    'helmfile.yaml': { repositories, releases: [release({ version: '~1.2' })] },
    'helmfile.lock': { dependencies: [{ name: 'tollgate', version: '1.2.7' }] },
  });
  expect(pin).toMatchObject({ version: '1.2.7', file: 'helmfile.lock' });
});

test('a local chart leads to its dependencies', async () => {
  const pin = await onlyPin({
    'helmfile.yaml': { releases: [{ name: 'edge', chart: './wrapper', values: [{ tollgate: { a: 1 } }] }] },
    'wrapper/Chart.yaml': { dependencies: [{ name: 'tollgate', version: '1.0.0', repository: CHARTS }] },
  });
  expect(pin).toMatchObject({ environment: 'edge', file: 'wrapper/Chart.yaml', values: { a: 1 } });
});

test.each([
  ['{{ requiredEnv "EDGE" }}', REPOSITORIES, 'depends on environment variable EDGE'],
  ['{{ .Values.unset }}', REPOSITORIES, 'a value that is not set'],
  ['1.0.0', '', 'repository is not given'],
])('the version %s with %j is unreadable', async (version, head, words) => {
  const helmfile = `${head}\nreleases:\n  - name: edge\n    chart: acme/tollgate\n    version: ${version}\n`;
  expect((await onlyFinding({ 'helmfile.yaml.gotmpl': helmfile })).message).toContain(words);
});

test.each([
  ['a condition', 'if env "EDGE"'],
  ['a list', 'range exec "ls" (list)'],
])('a release under %s that the repository does not hold is still a pin', async (_, action) => {
  const helmfile = text`
    ${REPOSITORIES}
    releases:
    - ${JSON.stringify(release({ name: 'always' }))}
    {{ ${action} }}
    - ${JSON.stringify(release({ version: '2.0.0' }))}
    {{ end }}
  `;
  expect(await versions({ 'helmfile.yaml.gotmpl': helmfile })).toEqual({
    always: '1.0.0',
    [`edge if ${action.replace(/^\w+ /, '')}`]: '2.0.0',
  });
});

test('a release template may be escaped, as it was before helmfile 1.0', async () => {
  const name = '{{`{{ .Release.Name }}`}}';
  const releases = [release({ name: 'tollgate', chart: `acme/${name}`, values: [`${name}.yaml`] })];
  const pin = await onlyPin({ 'helmfile.yaml': { repositories, releases }, 'tollgate.yaml': { a: 1 } });
  expect(pin.values).toEqual({ a: 1 });
});

test('a release may add a chart as a dependency', async () => {
  const dependencies = [{ chart: 'acme/tollgate', version: '2.0.0', alias: 'gate' }];
  const releases = [release({ chart: 'acme/lantern', dependencies, values: [{ gate: { a: 1 }, b: 2 }] })];
  const pin = await onlyPin({ 'helmfile.yaml': { repositories, releases } });
  expect([pin.version, pin.values]).toEqual(['2.0.0', { a: 1 }]);
});
