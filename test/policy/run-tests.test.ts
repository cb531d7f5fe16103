import { runPolicyTests, testInputs } from '../../src/policy/run-tests.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { testHost } from '../support/scratch.js';
import {
  celPolicy,
  clusterPolicy,
  matching,
  object,
  ownedAndOrphan,
  ownerRule,
  row,
  suite,
  testInOneRun,
  yaml,
} from './support.js';

const TEST = 'kyverno-test.yaml';
const owner = clusterPolicy('owner', ownerRule);
const celOwner = (expression = "object.metadata.?labels.owner.orValue('') != ''") =>
  celPolicy('ValidatingPolicy', 'owner', 'configmaps', { validations: [{ expression }] });

const addTier = { patchStrategicMerge: { metadata: { labels: { tier: 'gold' } } } };
const tier = clusterPolicy('owner', { name: 'has-owner', match: matching('ConfigMap'), mutate: addTier });
const patched = (value) => ({ 'patched.yaml': yaml(object('ConfigMap', 'orphan', { labels: { tier: value } })) });

const note = (rule = {}, data = 'hello') =>
  clusterPolicy('owner', {
    name: 'has-owner',
    match: matching('Namespace'),
    generate: { apiVersion: 'v1', kind: 'ConfigMap', name: 'note', namespace: 'shop', data: { data: { text: data } } },
    ...rule,
  });
const namespaces = [object('Namespace', 'shop'), object('Namespace', 'other')];
const generated = { 'note.yaml': yaml(object('ConfigMap', 'note', { namespace: 'shop', data: { text: 'hello' } })) };
const generateRow = (name, result) => row(name, result, { kind: 'Namespace', generatedResource: 'note.yaml' });
const onlyShop = {
  preconditions: { all: [{ key: '{{ request.object.metadata.name }}', operator: 'Equals', value: 'shop' }] },
};

const secret = (name, labels) => object('Secret', name, { namespace: 'default', labels });
const patching = (name, kind, target) => ({
  name,
  match: matching(kind),
  mutate: { ...addTier, targets: [{ apiVersion: 'v1', kind: 'Secret', namespace: 'default', name: target }] },
});
const existing = (...rows) => ({
  policies: [
    clusterPolicy(
      'owner',
      patching('first', 'ConfigMap', 'a'),
      patching('second', 'ConfigMap', 'b'),
      patching('idle', 'Service', 'a'),
    ),
  ],
  fields: { targetResources: ['targets.yaml'] },
  files: {
    'targets.yaml': yaml(secret('a'), secret('b'), secret('c')),
    'patched.yaml': yaml(secret('a', { tier: 'gold' }), secret('b', { tier: 'gold' })),
  },
  rows: rows.map(([rule, name, result = 'pass']) =>
    row(name, result, { rule, kind: 'Secret', patchedResources: 'patched.yaml' }),
  ),
});

const onlyFirst = { ...existing(['first']), policies: [clusterPolicy('owner', patching('first', 'ConfigMap', 'a'))] };

const celNote = (text, ...rows) => ({
  policies: [
    celPolicy('GeneratingPolicy', 'owner', 'namespaces', {
      matchConditions: [{ name: 'shop', expression: "object.metadata.name == 'shop'" }],
      generate: [
        {
          expression: `generator.Apply('shop', [{ 'apiVersion': dyn('v1'), 'kind': dyn('ConfigMap'),
            'metadata': dyn({ 'name': 'note', 'namespace': 'shop' }), 'data': dyn({ 'text': '${text}' }) }])`,
        },
      ],
    }),
  ],
  resources: namespaces,
  files: generated,
  rows,
});
const ownerIn = (namespace) => ({ ...owner, kind: 'Policy', metadata: { name: 'owner', namespace } });

const cases = {
  'a row of the wrong kind': [
    { rows: [row('owned', 'pass', { kind: 'Secret' })] },
    [`unknown-resource ${TEST}:6`],
    /`kind`/,
  ],
  'a kind with its version': [{ rows: [row('owned', 'pass', { kind: 'v1/ConfigMap' })] }, []],
  'a row without a rule': [
    { rows: [row('owned', 'pass', { rule: undefined })] },
    [`unknown-rule ${TEST}:6`],
    /no rule/,
  ],
  'an unknown policy': [
    { rows: [row('owned', 'pass', { policy: 'other' })] },
    [`test-failed ${TEST}:6`],
    /lists owner/,
  ],
  'a policy with its namespace': [{ rows: [row('default/owned', 'pass', { policy: 'default/owner' })] }, []],
  'a row without names': [{ rows: [row(undefined, 'fail')] }, [`expectation-not-met ${TEST}:6`], /default\/owned/],
  'a row without names and a failure of another kind': [
    {
      policies: [clusterPolicy('owner', { ...ownerRule, match: matching('ConfigMap', 'Secret') })],
      resources: [ownedAndOrphan[0], object('Secret', 'orphan'), object('Service', 'unmatched')],
      rows: [row(undefined, 'pass')],
    },
    [`test-failed ${TEST}:6`],
    /Secret\/default\/orphan/,
  ],
  'a namesake in a namespace that the rule leaves out': [
    {
      policies: [clusterPolicy('owner', { ...ownerRule, exclude: { any: [{ resources: { namespaces: ['x'] } }] } })],
      resources: [object('ConfigMap', 'orphan'), object('ConfigMap', 'orphan', { namespace: 'x' })],
      rows: [row('orphan', 'fail'), row('x/orphan', 'fail')],
    },
    [`expectation-not-met ${TEST}:7`],
    /does not match/,
  ],
  'resourceSpecs alone': [{ rows: [row(undefined, 'fail', { resourceSpecs: [{ name: 'orphan' }] })] }, []],
  'no resources': [
    { fields: { resources: [] }, rows: [row('owned', 'pass')] },
    [`unknown-resource ${TEST}:6`],
    /no ConfigMap/,
  ],
  'a resource twice': [
    { resources: [...ownedAndOrphan, ownedAndOrphan[0]] },
    [`duplicate-resource ${TEST}:4`],
    /owned/,
  ],
  'a folder of resources that hides a file': [
    { fields: { resources: ['objects', 'resources.yaml'] }, files: { 'objects/all.yaml': yaml(...ownedAndOrphan) } },
    [`test-load-error ${TEST}:4`],
    /sole entry/,
  ],
  'folders of policies and resources': [
    {
      fields: { policies: ['rules'], resources: ['objects'] },
      files: { 'rules/a/p.yml': yaml(owner), 'rules/.b/p.yaml': '{', 'objects/all.yaml': yaml(...ownedAndOrphan) },
    },
    [],
  ],
  'a missing policy file': [{ fields: { policies: ['gone.yaml'] } }, [`test-load-error ${TEST}:3`], /gone\.yaml/],
  'a policy file that Kyverno ignores': [
    { fields: { policies: ['policy.yaml', 'p.json'] }, files: { 'p.json': JSON.stringify(owner) } },
    [`test-load-error ${TEST}:3`],
    /ignores p\.json/,
  ],
  'a misspelt kind': [{ policies: [{ ...owner, kind: 'ClusterPolicies' }] }, [`invalid-policy ${TEST}:3`], /no policy/],
  'a policy that breaks its schema and that no row names': [
    { policies: [owner, { ...clusterPolicy('second', ownerRule), spec: { background: 3 } }] },
    ['invalid-policy policy.yaml:24'],
    /second.*spec\.background in body must be of type boolean/s,
  ],
  'a policy with an unknown field': [
    { policies: [clusterPolicy('owner', { ...ownerRule, macth: {} })] },
    [expect.stringMatching(/^invalid-policy policy.yaml/)],
    /macth/,
  ],
  'CEL that does not compile': [{ policies: [celOwner('object.(')] }, ['invalid-policy policy.yaml:4'], /Syntax error/],
  'a CEL row that expects skip behind a rule name': [
    { policies: [celOwner()], rows: [row('orphan', 'skip'), row('orphan', 'fail')] },
    [`expectation-not-met ${TEST}:6`],
    /result is fail/,
  ],
  'a bracket closed at the indent of its key': [
    { files: { 'policy.yaml': yaml(owner).replace(/( +)kinds:\n +- ConfigMap/, '$1kinds: [\n$1  ConfigMap\n$1]') } },
    [],
  ],
  'a message that makes Kyverno drop the row': [
    {
      policies: [clusterPolicy('owner', { ...ownerRule, validate: { message: 'not found in manifest', deny: {} } })],
      rows: [row('owned', 'pass')],
    },
    [`row-not-checked ${TEST}:6`],
    /Reword/,
  ],
  'a message that looks like output': [
    {
      policies: [
        clusterPolicy('owner', {
          ...ownerRule,
          validate: { ...ownerRule.validate, message: '\n]\n[]\nInvalid Policy' },
        }),
      ],
    },
    [],
  ],
  'a patch that differs': [
    { policies: [tier], files: patched('tin'), rows: [row('orphan', 'pass', { patchedResources: 'patched.yaml' })] },
    [`test-failed ${TEST}:6`],
    /expected object differs/,
  ],
  'a differing patch passed off as a failure': [
    { policies: [tier], files: patched('tin'), rows: [row('orphan', 'fail', { patchedResources: 'patched.yaml' })] },
    [`expectation-not-met ${TEST}:6`],
    /result is pass/,
  ],
  'a patch with no expected object': [
    { policies: [tier], rows: [row('orphan', 'pass')] },
    [`no-expected-object ${TEST}:6`],
    /patchedResources/,
  ],
  'a generate rule that does not match, and one that is skipped': [
    {
      policies: [note({ ...onlyShop, exclude: { any: [{ resources: { names: ['third'] } }] } })],
      resources: [...namespaces, object('Namespace', 'third')],
      files: generated,
      rows: [generateRow('shop', 'pass'), generateRow('other', 'skip'), generateRow('third', 'skip')],
    },
    [],
  ],
  'a generate row over triggers of which one makes nothing': [
    { policies: [note(onlyShop)], resources: namespaces, files: generated, rows: [generateRow(undefined, 'pass')] },
    [`expectation-not-met ${TEST}:6`],
    /Namespace\/default\/other, but the engine's result is skip/,
  ],
  'a generate rule whose error Kyverno swallows': [
    {
      policies: [note({}, '{{ request.object.metadata.labels.absent }}')],
      resources: namespaces,
      files: generated,
      rows: [generateRow('shop', 'pass'), generateRow('shop', 'skip')],
    },
    [`expectation-not-met ${TEST}:6`, `expectation-not-met ${TEST}:7`],
    /generated nothing/,
  ],
  'targets that their rules patch': [existing(['first', 'a'], ['second', 'b'], ['idle', 'a', 'skip']), []],
  'a row without names on a rule that patches targets': [
    { ...onlyFirst, files: { ...onlyFirst.files, 'patched.yaml': yaml(secret('a', { tier: 'gold' })) } },
    [],
  ],
  'the same with an expected target that is never patched': [
    onlyFirst,
    [`expectation-not-met ${TEST}:6`],
    /Secret\/default\/b/,
  ],
  'a target that another rule patches': [
    existing(['idle', 'a'], ['second', 'a']),
    [`expectation-not-met ${TEST}:6`, `expectation-not-met ${TEST}:7`],
    /does not match/,
  ],
  'a target that no rule patches': [existing(['first', 'c']), [`unknown-resource ${TEST}:6`], /has changed it/],
  'a GeneratingPolicy that makes an object, and whose conditions pass over another trigger': [
    celNote('hello', generateRow('shop', 'pass'), generateRow('other', 'skip')),
    [],
  ],
  'a GeneratingPolicy that makes another object, and none': [
    celNote('goodbye', generateRow('shop', 'pass'), generateRow('other', 'pass')),
    [`test-failed ${TEST}:6`, `expectation-not-met ${TEST}:7`],
    /expected object differs.*run together\)\nobject:/s,
  ],
  'a type flag that lends a rule the result of another': [
    {
      policies: [clusterPolicy('owner', ownerRule, { ...ownerRule, name: 'idle', match: matching('Service') })],
      rows: [row('orphan', 'fail', { rule: 'idle', isValidatingPolicy: true })],
    },
    [`expectation-not-met ${TEST}:6`],
    /does not match/,
  ],
  'policies of one name in two namespaces': [
    {
      policies: [ownerIn('a'), ownerIn('b')],
      resources: [object('ConfigMap', 'orphan', { namespace: 'b' })],
      rows: [row('orphan', 'fail', { policy: 'a/owner' }), row('orphan', 'fail', { policy: 'b/owner' })],
    },
    [`expectation-not-met ${TEST}:6`],
    /does not match/,
  ],
  'a rule that denies everything because its CEL does not compile': [
    {
      policies: [
        clusterPolicy('owner', { ...ownerRule, validate: { cel: { expressions: [{ expression: 'object.(' }] } } }),
      ],
      rows: [row('orphan', 'fail')],
    },
    [`expectation-not-met ${TEST}:6`],
    /result is error.*Syntax error/s,
  ],
  'a misspelt kind and group beside a good policy': [
    {
      policies: [
        { kind: 'Clusterpolicy', apiVersion: owner.apiVersion },
        { ...owner, apiVersion: 'kyverno/v1' },
        owner,
      ],
    },
    ['invalid-policy policy.yaml:1', 'invalid-policy policy.yaml:5'],
    /passes over it/,
  ],
  'a List of policies, which this Kyverno does not load': [
    { policies: [{ apiVersion: 'v1', kind: 'List', items: [owner] }] },
    ['invalid-policy policy.yaml:7'],
    /rejects the policy owner/,
  ],
  'a byte order mark and CRLF': [
    {
      files: Object.fromEntries(
        Object.entries(suite('x', { rows: [row('owned', 'pass'), row('owned', 'fail')] })).map(([path, text]) => [
          path.slice('x/'.length),
          `\uFEFF${text.replaceAll('\n', '\r\n')}`,
        ]),
      ),
    },
    [`expectation-not-met ${TEST}:7`],
    /result is pass/,
  ],
  'files in UTF-16': [
    {
      files: Object.fromEntries(
        Object.entries(suite('x', { rows: [row(undefined, 'pass')] })).map(([path, text]) => [
          path.slice('x/'.length),
          Buffer.from(`\uFEFF${text}`, 'utf16le'),
        ]),
      ),
    },
    [`test-failed ${TEST}:6`],
    /default\/orphan/,
  ],
  'checks that hold, select nothing and fail': [
    {
      files: {
        [TEST]: `${suite('x')[`x/${TEST}`]}checks:
  - { match: { resource: { metadata: { name: owned } } }, assert: { status: pass } }
  - { match: { resource: { metadata: { name: nobody } } }, assert: { status: pass } }
  - { assert: { status: pass } }
  - { match: { resource: { metadata: { name: orphan } } }, error: { status: pass } }\n`,
      },
    },
    [`row-not-checked ${TEST}:10`, `test-failed ${TEST}:11`],
    /selects no result/,
  ],
  'a JSON payload': [
    {
      policies: [
        { ...celOwner(), spec: { evaluation: { mode: 'JSON' }, validations: [{ expression: 'object.ok == true' }] } },
      ],
      fields: { resources: [], jsonPayload: 'payload.json' },
      files: { 'payload.json': '{"ok": false}' },
      rows: [{ policy: 'owner', isValidatingPolicy: true, kind: 'json', result: 'fail' }],
    },
    [],
  ],
  'a second document with no rows': [
    { files: { [TEST]: `${suite('x')[`x/${TEST}`]}---\napiVersion: cli.kyverno.io/v1alpha1\nkind: Test\n` } },
    [`no-tests ${TEST}:9`],
    /no `results`/,
  ],
  'an unknown field in a row': [
    { rows: [row('owned', 'pass'), row('owned', 'pass', { status: 'x' })] },
    [`test-load-error ${TEST}:7`],
    /"status"/,
  ],
  'a test in the old schema': [
    { fields: { name: 'old' } },
    [`test-load-error ${TEST}:1`],
    /\/kyverno-test\.yaml uses a deprecated/,
  ],
  'a test that is not YAML': [{ files: { [TEST]: 'a: b\n c: d\n' } }, [`test-load-error ${TEST}:2`], /not valid YAML/],
  'results that are no list': [{ fields: { results: 'all' } }, [`test-load-error ${TEST}:5`], /must be a list/],
  'an empty test file': [{ files: { [TEST]: '# later\n' } }, [`no-tests ${TEST}:undefined`], /empty/],
};

testInOneRun(cases);

test('a selector keeps the rows that match, `warn` lowers a code, and another cluster version is said', async () => {
  const rows = [row('owned', 'fail'), row('orphan', 'pass'), row('owned', 'pass', { rule: 'other' })];
  const tree = memoryTree({ ...suite('a', { rows }), ...suite('b', { rows: [row('orphan', 'pass')] }) });
  const options = { selector: 'rule=has-*, resource=own?d', warn: ['expectation-not-met'], kyvernoVersion: '1.9' };
  const run = await runPolicyTests(tree, testHost(), { paths: ['.'], ...options });
  expect(run.findings).toMatchObject([
    { code: 'kyverno-version', severity: 'warning' },
    { code: 'expectation-not-met', severity: 'warning', line: 6 },
  ]);
  expect(run.rows).toMatchObject([
    {
      policy: 'owner',
      policyFile: 'a/policy.yaml',
      resource: 'ConfigMap/default/owned',
      expected: 'fail',
      actual: 'pass',
    },
  ]);
});

test('a selector that matches nothing, or is none, does not pass', async () => {
  const select = (selector) => runPolicyTests(memoryTree(suite('a')), testHost(), { paths: ['a'], selector });
  expect((await select('policy=other')).findings).toMatchObject([{ code: 'no-tests', severity: 'error' }]);
  expect((await select('resource=Config*')).findings).toMatchObject([{ code: 'no-tests' }]);
  await expect(select('kind=Pod')).rejects.toMatchObject({ code: 'usage' });
});

test('testInputs lists what the suites read, in the fields of every Kyverno release', async () => {
  const names = ['values', 'user', 'polex', 'target', 'context', 'crd', 'patched', 'made', 'source', 'http', 'entry'];
  const files = Object.fromEntries([...names, 'unused'].map((name) => [`${name}.yaml`, 'a: b']));
  const fields = {
    policies: ['../common/policy.yaml'],
    variables: 'values.yaml',
    userInfo: 'user.yaml',
    exceptions: ['polex.yaml'],
    targetResources: ['target.yaml'],
    context: 'context.yaml',
    clusterResources: ['cluster.yaml'],
    httpPayloads: ['http.yaml'],
    globalContextEntries: [{ name: 'x', resourceFiles: ['entry.yaml'] }],
  };
  const objects = {
    patchedResources: 'patched.yaml',
    generatedResources: ['made.yaml'],
    cloneSourceResource: 'source.yaml',
  };
  const tree = memoryTree({
    ...suite('t', { fields, rows: [row('owned', 'pass', objects)], files }),
    't/cluster.yaml': 'spec: { crds: [crd.yaml] }',
    'common/policy.yaml': yaml(owner),
  });
  const own = [...names, 'cluster', 'kyverno-test', 'resources'].map((name) => `t/${name}.yaml`);
  expect(await testInputs(tree, ['t'])).toEqual(['common/policy.yaml', ...own.sort()]);
});

test('callers that share suites run each of them once', async () => {
  const real = testHost();
  let runs = 0;
  const run = (program, args, options) => {
    if (args.includes('test')) runs += args.filter((arg) => /^\d+$/.test(arg)).length;
    return real.run(program, args, options);
  };
  const tree = memoryTree({ ...suite('a'), ...suite('b', { rows: [row('owned', 'fail')] }), ...suite('c') });
  const ask = (...paths) => runPolicyTests(tree, { ...real, run }, { paths });
  const results = [...(await Promise.all([ask('a', 'b'), ask('b')])), await ask('a', 'c')];
  expect(results.map(({ rows, findings }) => [rows.length, findings.length])).toEqual([
    [3, 1],
    [1, 1],
    [4, 0],
  ]);
  expect(runs).toBe(3);
});
