import { fluxSync, helmRelease, helmRepository, object, onlyFinding, onlyPin, versions, yaml } from './support.js';

const GROUP = 'fluxcd.controlplane.io/v1';
const set = (spec) => object(GROUP, 'ResourceSet', 'set', spec);
const provider = (name, type, defaultValues) =>
  object(GROUP, 'ResourceSetInputProvider', name, { type, defaultValues }, { labels: { for: 'edge' } });
const release = helmRelease('<< inputs.version | quote >>', {}, '<< inputs.name >>');

test('a template, with inputs of its own and from static providers', async () => {
  const files = {
    'a.yaml': set({
      inputs: [{ name: 'own', version: '1.10' }],
      inputsFrom: [{ selector: { matchLabels: { for: 'edge' } } }],
      resourcesTemplate: `<<- if ne inputs.name "off" >>\n${yaml(release)}<<- end >>`,
    }),
    'b.yaml': [
      provider('on', 'Static', { name: 'given', version: '2.0.0' }),
      provider('off', 'Static', { name: 'off' }),
    ],
    'c.yaml': helmRepository,
  };
  expect(await versions(files)).toEqual({ own: '1.10', given: '2.0.0' });
});

test('a version that a provider looks up is a finding', async () => {
  const spec = { inputsFrom: [{ name: 'tags' }], resources: [helmRepository, release] };
  await onlyFinding({ 'a.yaml': [set(spec), provider('tags', 'OCIArtifactTag', { name: 'edge' })] });
});

test('permuted inputs, steps, and values that are a whole mapping', async () => {
  const resources = [
    helmRepository,
    helmRelease('<< inputs.the_tag.v >>', { values: '<< inputs.set.values | toYaml | nindent 4 >>' }),
  ];
  const spec = {
    inputStrategy: { name: 'Permute' },
    inputs: [{ values: { a: '{{ kept }}' } }],
    inputsFrom: [{ name: 'the-tag' }],
    steps: [{ name: 'install', resources }],
  };
  const pin = await onlyPin({ 'a.yaml': [set(spec), provider('the-tag', 'Static', { v: '2.0.0' })] });
  expect(pin).toMatchObject({ written: 'v: 2.0.0', values: { a: '{{ kept }}' } });
});

test('a Flux Kustomization that it makes is followed', async () => {
  const sync = fluxSync('./<< inputs.app >>', { postBuild: { substitute: { V: '<< inputs.version >>' } } });
  const files = {
    'prod/set.yaml': set({ inputs: [{ app: 'edge', version: '2.0.0' }], resources: [sync] }),
    'edge/all.yaml': [helmRepository, helmRelease('${V}')],
  };
  expect(await versions(files)).toEqual({ 'edge in prod': '2.0.0' });
});
