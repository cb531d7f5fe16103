import { celPolicy, clusterPolicy, matching, object, row, testInOneRun, yaml } from './support.js';

const TEST = 'kyverno-test.yaml';
const orphan = (labels) => object('ConfigMap', 'orphan', { labels, data: { a: 'b' } });
const mutations = [
  {
    patchType: 'ApplyConfiguration',
    applyConfiguration: { expression: 'Object{metadata: Object.metadata{labels: {"tier": "gold"}}}' },
  },
];
const patchedTo = (tier) => ({
  resources: [orphan()],
  files: { 'patched.yaml': yaml(orphan({ tier })) },
  rows: [row('orphan', 'pass', { patchedResources: 'patched.yaml' })],
});
const alsoExisting = (evaluation, more) => [
  celPolicy('MutatingPolicy', 'owner', 'configmaps', {
    evaluation: { mutateExisting: { enabled: true }, ...evaluation },
    mutations,
    ...more,
  }),
];
const secrets = {
  resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['*'], resources: ['secrets'] }],
};

function admissionPolicy(version) {
  const apiVersion = `admissionregistration.k8s.io/${version}`;
  const spec = { mutations, failurePolicy: 'Fail', reinvocationPolicy: 'Never' };
  return [
    { ...celPolicy('MutatingAdmissionPolicy', 'owner', 'configmaps', spec), apiVersion },
    object('MutatingAdmissionPolicyBinding', 'owner', { apiVersion, spec: { policyName: 'owner' } }),
  ];
}

const settings = (name, namespace, mode) => object('ConfigMap', name, { namespace, data: { mode } });
const cloning = (name) =>
  clusterPolicy(name, {
    name: 'copy',
    match: matching('Namespace'),
    generate: { apiVersion: 'v1', kind: 'ConfigMap', name, namespace: 'shop', clone: { namespace: 'hub', name } },
  });
const clones = (...rows) => ({
  policies: [cloning('cold'), cloning('warm')],
  resources: [object('Namespace', 'shop')],
  files: Object.fromEntries(
    ['cold', 'warm'].flatMap((name) => [
      [`${name}.yaml`, yaml(settings(name, 'hub', name))],
      [`${name}-copy.yaml`, yaml(settings(name, 'shop', name))],
    ]),
  ),
  rows: rows.map(([policy, source]) =>
    row('shop', 'pass', {
      policy,
      rule: 'copy',
      kind: 'Namespace',
      cloneSourceResource: source,
      generatedResource: `${policy}-copy.yaml`,
    }),
  ),
});

const sweeping = (...rows) => ({
  policies: [
    object('DeletingPolicy', 'owner', {
      apiVersion: 'policies.kyverno.io/v1beta1',
      spec: {
        schedule: '0 * * * *',
        matchConstraints: { ...secrets, objectSelector: { matchLabels: { sweep: 'yes' } } },
        conditions: [{ name: 'stale', expression: "object.metadata.name == 'stale'" }],
      },
    }),
  ],
  resources: [
    ...['stale', 'fresh'].map((name) => object('Secret', name, { labels: { sweep: 'yes' } })),
    object('Secret', 'outside'),
  ],
  rows: rows.map(([name, result]) => row(name, result, { kind: 'Secret', isDeletingPolicy: true })),
});

testInOneRun({
  'a MutatingPolicy that also mutates existing objects': [{ ...patchedTo('gold'), policies: alsoExisting() }, []],
  'the same with a wrong patch': [
    { ...patchedTo('tin'), policies: alsoExisting() },
    [`test-failed ${TEST}:6`],
    /differs/,
  ],
  'the same with a row that expects skip': [
    { policies: alsoExisting(), rows: [row('orphan', 'skip')] },
    [`expectation-not-met ${TEST}:6`],
    /result is pass/,
  ],
  'a MutatingPolicy for existing objects alone': [
    { policies: alsoExisting({ admission: { enabled: false } }), rows: [row('orphan', 'skip')] },
    [`row-not-checked ${TEST}:6`],
    /CLI 1\.17\.\d+ never runs a MutatingPolicy on existing objects/,
  ],
  'a MutatingPolicy with targets': [
    {
      policies: alsoExisting({}, { targetMatchConstraints: secrets }),
      fields: { targetResources: ['targets.yaml'] },
      files: { 'targets.yaml': yaml(object('Secret', 'target')) },
      rows: [row('target', 'pass', { kind: 'Secret' })],
    },
    [`row-not-checked ${TEST}:6`],
    /The fault is the CLI's/,
  ],
  'a beta MutatingAdmissionPolicy': [{ ...patchedTo('gold'), policies: admissionPolicy('v1beta1') }, []],
  'a stable MutatingAdmissionPolicy with a wrong patch': [
    { ...patchedTo('tin'), policies: admissionPolicy('v1') },
    [`test-failed ${TEST}:6`],
    /differs/,
  ],
  'clone rules of one name': [clones(['cold', 'cold.yaml'], ['warm', 'warm.yaml']), []],
  'a clone source that only a namesake names': [
    clones(['cold', 'warm.yaml'], ['warm', undefined]),
    [`expectation-not-met ${TEST}:6`, `expectation-not-met ${TEST}:7`],
    /generated nothing/,
  ],
  'objects that are deleted or kept or not selected': [
    sweeping(['stale', 'pass'], ['fresh', 'fail'], ['outside', 'skip']),
    [],
  ],
  'an object that is not selected taken for one that is kept': [
    sweeping(['outside', 'fail'], ['fresh', 'skip']),
    [`expectation-not-met ${TEST}:6`, `test-failed ${TEST}:7`],
    /does not match.*the Kyverno CLI says `fail`/,
  ],
});
