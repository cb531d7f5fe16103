import { emitYaml } from '../../src/yaml/emit.js';
import {
  clusterPolicy,
  denying,
  IS_PUBLIC,
  IS_PUBLIC_IN_CEL,
  OPEN,
  policyOf,
  repository,
  SERVICES,
} from './support.js';

const CEL = 'policies.kyverno.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';
const SETTINGS = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings', namespace: 'default' },
  data: { on: 'yes' },
};
const LABELLED = [
  { when: { mode: 'public' }, sets: { 'metadata.labels.zone': 'dmz' } },
  { when: { mode: ['private', 'error'] }, result: 'unchanged' },
];
const validating = (condition) => ({ ...SERVICES, validations: [{ expression: `!(${condition})` }] });

const TYPES = {
  'a ClusterPolicy that mutates, with context': [
    clusterPolicy({
      context: [{ name: 'settings', configMap: { name: 'settings', namespace: 'default' } }],
      preconditions: { all: [{ key: `{{ ${IS_PUBLIC} }}`, operator: 'Equals', value: true }] },
      mutate: { patchStrategicMerge: { metadata: { labels: { zone: '{{ settings.data.zone }}' } } } },
    }),
    { expect: LABELLED, values: { settings: { data: { zone: 'dmz' } } } },
  ],
  'a ClusterPolicy that selects namespaces': [
    denying(IS_PUBLIC, {
      match: { any: [{ resources: { kinds: ['Service'], namespaceSelector: { matchLabels: { guarded: 'yes' } } } }] },
    }),
    { namespaceLabels: { guarded: 'yes' } },
  ],
  'a ValidatingPolicy that looks up a resource': [
    policyOf(CEL, 'ValidatingPolicy', {
      validationActions: ['Deny'],
      variables: [{ name: 'settings', expression: "resource.Get('v1', 'configmaps', 'default', 'settings')" }],
      ...validating(`variables.settings.data.on == 'yes' && ${IS_PUBLIC_IN_CEL}`),
    }),
    { resources: [SETTINGS] },
  ],
  'a MutatingPolicy': [
    policyOf(CEL, 'MutatingPolicy', {
      ...SERVICES,
      matchConditions: [{ name: 'public', expression: IS_PUBLIC_IN_CEL }],
      mutations: [
        {
          patchType: 'ApplyConfiguration',
          applyConfiguration: { expression: "Object{metadata: Object.metadata{labels: {'zone': 'dmz'}}}" },
        },
      ],
    }),
    { expect: LABELLED },
  ],
  'a ValidatingAdmissionPolicy': [policyOf(ADMISSION, 'ValidatingAdmissionPolicy', validating(IS_PUBLIC_IN_CEL)), {}],
  'a ValidatingAdmissionPolicy with parameters': [
    policyOf(ADMISSION, 'ValidatingAdmissionPolicy', {
      paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
      ...validating(`params.data.on == 'yes' && ${IS_PUBLIC_IN_CEL}`),
    }),
    { resources: [SETTINGS] },
  ],
};

test.each(Object.entries(TYPES))(
  '%s agrees, its saved tests pass, and a fault in it is found',
  async (_, [policy, mirror]) => {
    const files = repository(policy, mirror);
    expect(await files.run('verify', '--write-tests')).toMatchObject({ exit: 0, findings: [] });
    expect(await files.run('test', 'tests')).toMatchObject({ exit: 0, findings: [] });

    files.write('policy.yaml', emitYaml(JSON.parse(JSON.stringify(policy).replace(", 'T'", ''))));
    const { disagreements } = await files.run('verify');
    expect(disagreements.map(({ object }) => object.metadata.annotations)).toEqual([{ [OPEN]: 'T' }]);
  },
  240_000,
);
