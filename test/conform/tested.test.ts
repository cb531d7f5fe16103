import { testedByPolicy } from '../../src/conform/tested.js';
import { variablesFor } from '../../src/conform/variables.js';
import { smallestObject } from '../../src/decision/explore/objects.js';
import { parseManifests } from '../../src/policy/manifests.js';
import { policiesIn } from '../../src/policy/policy.js';

/** By id, the values that are tried besides those that every text gets. */
function tried(spec) {
  const text = JSON.stringify({ apiVersion: 'kyverno.io/v1', kind: 'ClusterPolicy', spec });
  const [policy] = policiesIn(parseManifests(Buffer.from(text), 'policy.yaml'));
  const variables = variablesFor(testedByPolicy({ policy }), smallestObject('Pod'));
  const telling = (value) => ![null, '', 'other', 'default'].includes(value);
  return Object.fromEntries(variables.map(({ id, classes }) => [id, classes.flat().filter(telling)]));
}

const rule = (body) => ({ rules: [{ name: 'rule', ...body }] });
const condition = (key, value) => rule({ preconditions: { all: [{ key: `{{ ${key} }}`, operator: 'AnyIn', value }] } });
const cel = (expression, variables = {}) => ({
  validations: [{ expression }],
  variables: Object.entries(variables).map(([name, expression]) => ({ name, expression })),
});

test.each([
  [
    condition(`request.object.metadata.annotations."a.b/c" || ''`, ['x', 'y-*']),
    { 'annotation:a.b/c': ['x', 'y-other'] },
  ],
  [condition("contains(['x', 'y'], request.object.metadata.labels.tier)", true), { 'label:tier': ['x', 'y'] }],
  [condition('request.object.spec.hostPID || `false`', true), { 'field:Pod.spec.hostPID': [true, false] }],
  [condition('request.object.spec.volumes != null', true), {}],
  [condition('length(request.object.spec.volumes) > `0`', true), {}],
  [cel("object.metadata.?labels.?tier.orValue('') != 'edge'"), { 'label:tier': ['edge'] }],
  [cel("'tier' in object.metadata.labels"), { 'label:tier': [] }],
  [cel("object.metadata.annotations['a'].matches('^([Oo]n|off)$')"), { 'annotation:a': ['On', 'off'] }],
  [cel("variables.all['a'] == 'x'", { all: 'object.metadata.?annotations.orValue({})' }), { 'annotation:a': ['x'] }],
  [cel("variables.name == 'x'", { name: "object.spec.?nodeName.orValue('')" }), { 'field:Pod.spec.nodeName': ['x'] }],
  [cel('object.spec.priority > 5 && size(object.spec.volumes) > 1'), { 'field:Pod.spec.priority': [5, 6, 4] }],
  [
    rule({ exclude: { any: [{ resources: { namespaces: ['kube-*'] } }] } }),
    { 'field:Pod.metadata.namespace': ['kube-other'] },
  ],
  [
    rule({ match: { resources: { selector: { matchExpressions: [{ key: 'a', operator: 'In', values: ['x'] }] } } } }),
    { 'label:a': ['x'] },
  ],
  [rule({ match: { resources: { namespaceSelector: { matchLabels: { a: 'x' } } } } }), {}],
  [rule({ validate: { anyPattern: [{ metadata: { labels: { '=(a)': 'x | y' } } }] } }), { 'label:a': ['x', 'y'] }],
  [rule({ mutate: { patchStrategicMerge: { metadata: { labels: { a: 'x', '+(b)': 'y' } } } } }), { 'label:b': [] }],
])('%j', (spec, expected) => {
  expect(tried(spec)).toEqual(expected);
});
