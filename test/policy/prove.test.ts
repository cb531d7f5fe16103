import { proveInputs } from '../../src/policy/prove.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { testHost } from '../support/scratch.js';
import { celPolicy, clusterPolicy, matching, object, row, suite, yaml } from './support.js';

const service = (name, annotations, type = 'LoadBalancer') =>
  object('Service', name, { annotations, spec: { type, ports: [{ port: 80 }] } });
const serviceRow = (policy, name, result, fields) =>
  row(name, result, { policy, rule: 'r', kind: 'Service', ...fields });
const onServices = (name, body) => clusterPolicy(name, { name: 'r', match: matching('Service'), ...body });
const annotation = (key) => `request.object.metadata.annotations."example.com/${key}"`;
const isBalancer = { all: [{ key: '{{ request.object.spec.type }}', operator: 'Equals', value: 'LoadBalancer' }] };
const denyPublic = (key) => ({ deny: { conditions: { all: [{ key, operator: 'Equals', value: 'public' }] } } });
const resources = [
  service('public', { 'example.com/scheme': 'public' }),
  service('plain', { a: 'b' }),
  service('inner', { a: 'b' }, 'ClusterIP'),
];

function schemeSuite(name, rows) {
  const key = `{{ ${annotation('scheme')} || ${annotation('legacy')} || 'private' }}`;
  const policies = [onServices(name, { preconditions: isBalancer, validate: denyPublic(key) })];
  return suite(name, { policies, resources, rows: rows.map((each) => serviceRow(name, ...each)) });
}

function celSuite(name, expression) {
  const policies = [celPolicy('ValidatingPolicy', name, 'services', { validations: [{ expression }] })];
  return suite(name, { policies, resources: resources.slice(0, 1), rows: [serviceRow(name, 'public', 'fail')] });
}

function patchSuite(name, annotations, before, after, result = 'pass') {
  return suite(name, {
    policies: [onServices(name, { mutate: { patchStrategicMerge: { metadata: { annotations } } } })],
    resources: [service('a', before)],
    files: { 'patched.yaml': yaml(service('a', after)) },
    rows: [serviceRow(name, 'a', result, { patchedResources: 'patched.yaml' })],
  });
}

function ruleSuite(name, body, result) {
  const policies = [onServices(name, body)];
  return suite(name, { policies, resources: resources.slice(0, 1), rows: [serviceRow(name, 'public', result)] });
}

function mutatingSuite(name, spec, after) {
  return suite(name, {
    policies: [celPolicy('MutatingPolicy', name, 'services', spec)],
    resources: [service('a', { a: 'b' })],
    files: { 'patched.yaml': yaml(service('a', after)) },
    rows: [serviceRow(name, 'a', 'pass', { patchedResources: 'patched.yaml' })],
  });
}

const applying = (expression) => [{ patchType: 'ApplyConfiguration', applyConfiguration: { expression } }];
const isPort80 = { deny: { conditions: { all: [{ key: '{{ element.port }}', operator: 'Equals', value: 80 }] } } };
const scheme = { 'example.com/scheme': 'public' };
const files = {
  ...schemeSuite('jmes', [
    ['public', 'fail'],
    ['plain', 'pass'],
  ]),
  ...schemeSuite('no-default', [['public', 'fail']]),
  ...schemeSuite('red', [['public', 'pass']]),
  ...celSuite(
    'cel',
    "object.spec.type != 'LoadBalancer' || object.metadata.annotations['example.com/scheme'] != 'public'",
  ),
  ...celSuite('erring', 'object.spec.type.size() == 0 || object.metadata.name.size() == 0'),
  ...celSuite('sized', 'object.spec.ports.exists(p, p.port != 80)'),
  ...celSuite('rejected', 'object.metadata.name.startsWith("x")'),
  ...patchSuite('writes', scheme, { a: 'b' }, { a: 'b', ...scheme }),
  ...patchSuite('adds', { '+(example.com/scheme)': 'public' }, { a: 'b' }, { a: 'b', ...scheme }),
  ...patchSuite('keeps', { '+(example.com/scheme)': 'private' }, scheme, scheme, 'skip'),
  ...patchSuite('copies', { copy: `{{ ${annotation('scheme')} }}` }, scheme, { ...scheme, copy: 'public' }),
  ...patchSuite('hidden-error', { copy: `{{ to_upper([${annotation('scheme')}][0]) }}` }, scheme, {
    ...scheme,
    copy: 'PUBLIC',
  }),
  ...ruleSuite('each', { validate: { foreach: [{ list: 'request.object.spec.ports', ...isPort80 }] } }, 'fail'),
  ...ruleSuite(
    'context',
    {
      context: [{ name: 'scheme', variable: { jmesPath: annotation('scheme') } }],
      validate: denyPublic('{{ scheme }}'),
    },
    'fail',
  ),
  ...ruleSuite('piped', { validate: denyPublic(`{{ ${annotation('scheme')} | to_lower(@) }}`) }, 'fail'),
  ...ruleSuite(
    'filtered',
    { validate: denyPublic("{{ length(request.object.spec.ports[?port]) > `0` && 'public' || 'private' }}") },
    'fail',
  ),
  ...suite('switch', {
    policies: [
      celPolicy('ValidatingPolicy', 'switch', 'services', { validations: [{ expression: '!object.spec.open' }] }),
    ],
    resources: [object('Service', 'a', { spec: { open: true } })],
    rows: [serviceRow('switch', 'a', 'fail')],
  }),
  ...ruleSuite('not-null', { validate: denyPublic(`{{ not_null(${annotation('scheme')}, 'public') }}`) }, 'fail'),
  ...ruleSuite(
    'denies-on-error',
    { validate: { cel: { expressions: [{ expression: 'object.metadata.name.size() > 0' }] } } },
    'pass',
  ),
  ...suite('anchored', {
    policies: [
      onServices('anchored', {
        mutate: { patchStrategicMerge: { metadata: { '<(annotations)': scheme }, spec: { type: 'NodePort' } } },
      }),
    ],
    resources: resources.slice(0, 1),
    files: { 'patched.yaml': yaml(service('public', scheme, 'NodePort')) },
    rows: [serviceRow('anchored', 'public', 'pass', { patchedResources: 'patched.yaml' })],
  }),
  ...mutatingSuite(
    'builds',
    {
      variables: [{ name: 'added', expression: "{ 'example.com/scheme': 'public' }" }],
      mutations: applying('Object{ metadata: Object.metadata{ annotations: variables.added } }'),
    },
    { a: 'b', ...scheme },
  ),
  'alone/policy.yaml': yaml(onServices('alone', { preconditions: isBalancer })),
};

const cases = [
  ['jmes', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['jmes', 'annotation', 'example.com/legacy', 'untested', /still holds/],
  ['jmes', 'field', 'spec.type', 'proved', [6, 7]],
  ['jmes', 'flag', 'private', 'proved', [7]],
  ['jmes', 'annotation', 'example.com/absent', 'inconclusive', /No policy mentions/],
  ['no-default', 'flag', 'private', 'untested', /still holds/],
  ['red', 'annotation', 'example.com/scheme', 'inconclusive', /even for the real policy/],
  ['cel', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['cel', 'field', 'spec.type', 'proved', [6]],
  ['sized', 'field', 'spec.ports', 'untested', /still holds/],
  ['erring', 'field', 'spec', 'inconclusive', /only errors/],
  ['rejected', 'lookup', 'startsWith', 'inconclusive', /does not run.*rejects/],
  ['writes', 'annotation', 'example.com/scheme', 'inconclusive', /only writes/],
  ['adds', 'annotation', 'example.com/scheme', 'untested', /still holds/],
  ['keeps', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['copies', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['hidden-error', 'annotation', 'example.com/scheme', 'inconclusive', /only errors/],
  ['each', 'field', 'spec.ports.port', 'proved', [6]],
  ['context', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['piped', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['filtered', 'field', 'spec.ports', 'proved', [6]],
  ['switch', 'field', 'spec.open', 'proved', [6]],
  ['not-null', 'flag', 'public', 'untested', /still holds/],
  ['denies-on-error', 'field', 'metadata', 'inconclusive', /only errors/],
  ['anchored', 'annotation', 'example.com/scheme', 'proved', [6]],
  ['builds', 'annotation', 'example.com/scheme', 'inconclusive', /only writes/],
  ['alone', 'field', 'spec.type', 'untested', /No test/],
];

let proofs;
beforeAll(async () => {
  const inputs = cases.map(([policy, kind, text]) => ({ id: `${policy} ${text}`, kind, text, policy }));
  proofs = await proveInputs(memoryTree(files), testHost(), { policies: ['*/policy.yaml'], tests: ['.'], inputs });
});

test.each(cases)('%s: the %s %s is %s', (policy, _kind, text, result, detail) => {
  const proof = proofs.find(({ id }) => id === `${policy} ${text}`);
  expect({ ...proof, failingRows: proof.failingRows.map(({ line }) => line) }).toMatchObject(
    Array.isArray(detail)
      ? { result, failingRows: detail }
      : { result, failingRows: [], why: expect.stringMatching(detail) },
  );
});

test('a policy that a kustomization renames is proved through the file that the tests load', async () => {
  const kustomization = yaml({ resources: ['policy.yaml'], namePrefix: 'prod-' });
  const tree = memoryTree({ ...schemeSuite('jmes', [['public', 'fail']]), 'jmes/kustomization.yaml': kustomization });
  const inputs = [{ id: 'a', kind: 'annotation', text: 'example.com/scheme', policy: 'prod-jmes' }];
  const request = { policies: ['jmes'], tests: ['jmes'], inputs };
  expect(await proveInputs(tree, testHost(), request)).toMatchObject([{ result: 'proved' }]);
});
