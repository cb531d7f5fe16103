import { celPolicy, clusterPolicy, matching, object, row, testInOneRun, yaml } from './support.js';

const UNMET = (line) => `expectation-not-met kyverno-test.yaml:${line}`;
const NETWORKING = 'networking.k8s.io/v1';

function generating(made, expected, { apiVersion = NETWORKING, kind = 'NetworkPolicy' } = {}) {
  const generate = { apiVersion, kind, name: 'fence', namespace: 'shop', data: { spec: { priority: 1, ...made } } };
  const spec = { priority: 1, ...expected };
  return {
    policies: [clusterPolicy('owner', { name: 'has-owner', match: matching('Namespace'), generate })],
    resources: [object('Namespace', 'shop')],
    files: { 'made.yaml': yaml(object(kind, 'fence', { apiVersion, namespace: 'shop', spec })) },
    rows: [row('shop', 'pass', { kind: 'Namespace', generatedResource: 'made.yaml' })],
  };
}

const peer = (more) => ({ ingress: [{ from: [{ podSelector: { matchLabels: { a: 'b' } }, ...more }] }] });
const fence = (spec) => object('NetworkPolicy', 'fence', { apiVersion: NETWORKING, spec: { priority: 1, ...spec } });
const opening = { patchesJson6902: '[{"op": "add", "path": "/spec/ingress", "value": [{}]}]' };
const patching = (expected, name = 'fence') => ({
  policies: [clusterPolicy('owner', { name: 'has-owner', match: matching('NetworkPolicy'), mutate: opening })],
  resources: [fence({})],
  files: { 'patched.yaml': yaml(...expected) },
  rows: [row(name || undefined, 'pass', { kind: 'NetworkPolicy', patchedResources: 'patched.yaml' })],
});

const note = (name, namespace) => object('ConfigMap', name, { namespace, data: { a: 'b' } });
const noteRule = (name) => ({
  name,
  match: matching('Namespace'),
  exclude: { any: [{ resources: { names: ['exempt'] } }] },
  generate: {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    name,
    namespace: '{{ request.object.metadata.name }}',
    data: { data: { a: 'b' } },
  },
});
const notes = (expected, ...rows) => ({
  policies: [clusterPolicy('owner', noteRule('first'), noteRule('second'))],
  resources: ['shop', 'bank', 'exempt'].map((name) => object('Namespace', name)),
  files: { 'made.yaml': yaml(...expected) },
  rows: rows.map(([rule, name, result = 'pass']) =>
    row(name, result, { rule, kind: 'Namespace', generatedResource: 'made.yaml' }),
  ),
});

testInOneRun({
  'allow-all taken for deny-all': [
    generating({ ingress: [{}] }, {}),
    [UNMET(6)],
    /`spec.ingress` of NetworkPolicy\/shop\/fence is \[\{\}\] in the result and absent in the expected object/,
  ],
  'deny-all taken for allow-all': [generating({ ingress: [] }, { ingress: [{}] }), [UNMET(6)], /is \[\] in the result/],
  'an object that is expected in two forms': [
    patching([fence({ ingress: [{}] }), fence({ priority: 2 })]),
    ['row-not-checked kyverno-test.yaml:6'],
    /fence is expected in more than one form/,
  ],
  'an object that is expected twice alike': [patching([fence({ ingress: [{}] }), fence({ ingress: [{}] })]), []],
  'allow-all on both sides': [generating({ ingress: [{}] }, { ingress: [{}] }), []],
  'a peer that selects every namespace': [
    generating(peer({ namespaceSelector: {} }), peer({})),
    [UNMET(6)],
    /spec.ingress\[0\].from\[0\].namespaceSelector/,
  ],
  'an empty item beside a full one': [
    generating({ ingress: [...peer({}).ingress, {}] }, peer({})),
    [UNMET(6)],
    /`spec.ingress`/,
  ],
  'empty values that Kubernetes does not store': [
    generating({ podSelector: { matchLabels: {} }, egress: [] }, { ingress: null }),
    [],
  ],
  'an empty list in a custom resource': [
    generating({ egress: [] }, {}, { apiVersion: 'example.com/v1', kind: 'Fence' }),
    [UNMET(6)],
    /`spec.egress`/,
  ],
  'a patch that adds only an empty rule': [patching([fence({})]), [UNMET(6)], /`spec.ingress`/],
  'a patch whose empty rule is expected': [patching([{ ...fence({ ingress: [{}] }), status: {} }]), []],
  'a patch that renames its object': [
    {
      ...patching([object('NetworkPolicy', 'gate', { apiVersion: NETWORKING, spec: { priority: 1 } })]),
      policies: [
        clusterPolicy('owner', {
          name: 'has-owner',
          match: matching('NetworkPolicy'),
          mutate: { patchesJson6902: '[{"op": "replace", "path": "/metadata/name", "value": "gate"}]' },
        }),
      ],
    },
    [],
  ],
  'a MutatingPolicy that adds only an empty value': [
    {
      policies: [
        celPolicy('MutatingPolicy', 'owner', 'pods', {
          mutations: [
            {
              patchType: 'JSONPatch',
              jsonPatch: { expression: '[JSONPatch{op: "add", path: "/spec/volumes", value: [{}]}]' },
            },
          ],
        }),
      ],
      resources: [object('Pod', 'web', { spec: { hostname: 'web' } })],
      rows: [row('web', 'pass', { kind: 'Pod', patchedResources: 'resources.yaml' })],
    },
    [UNMET(6)],
    /`spec.volumes`/,
  ],
  'a row without names and an object that nothing patched': [
    patching([fence({ ingress: [{}] }), object('NetworkPolicy', 'gate', { apiVersion: NETWORKING })], ''),
    [UNMET(6)],
    /NetworkPolicy\/default\/gate, which no row/,
  ],
  'rows that share a file': [
    notes(
      [note('first', 'shop'), note('second', 'shop'), note('first', 'bank'), note('first', 'exempt')],
      ...[
        ['first', 'shop'],
        ['second', 'shop'],
        ['first', 'bank'],
        ['first', 'exempt', 'skip'],
      ],
    ),
    [],
  ],
  'a shared file with an object that was never generated': [
    notes([note('first', 'shop'), note('first', 'bank'), note('third', 'bank')], ['first', 'shop'], ['first', 'bank']),
    [UNMET(7)],
    /ConfigMap\/bank\/third, which no row/,
  ],
});
