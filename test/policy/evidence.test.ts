import fc from 'fast-check';
import { defaultEvidence, findEvidence, mentionedKeys } from '../../src/policy/evidence.js';
import { parseManifests } from '../../src/policy/manifests.js';
import { policiesIn } from '../../src/policy/policy.js';
import { celPolicy, clusterPolicy, ownerRule, yaml } from './support.js';

const KEY = 'example.com/lb-scheme';
const parsed = (text) => policiesIn(parseManifests(Buffer.from(text), 'policy.yaml'));
const rule = (body) => clusterPolicy('p', { name: 'r', ...body });
const jmes = (expression) => rule({ preconditions: { all: [{ key: `{{ ${expression} }}` }] } });
const cel = (expression) => celPolicy('ValidatingPolicy', 'p', 'services', { validations: [{ expression }] });
const pattern = (value) => rule({ validate: { pattern: value } });
const patch = (text) => rule({ mutate: { patchesJson6902: text } });
const withVariables = (variables, expression) =>
  celPolicy('ValidatingPolicy', 'p', 'services', {
    validations: [{ expression }],
    variables: Object.entries(variables).map(([name, definition]) => ({ name, expression: definition })),
  });
const uses = (expression) => ({ preconditions: { all: [{ key: `{{ ${expression} }}` }] } });
const context = (name, jmesPath) => ({ context: [{ name, variable: { jmesPath } }] });
const foreach = (...entries) => ({ validate: { foreach: entries } });
const found = (policy, text) => findEvidence(parsed(yaml(policy)), { text }).length > 0;

test.each([
  [KEY, jmes(`request.object.metadata.annotations."${KEY}" || ''`)],
  [KEY, cel(`object.metadata.annotations[?'${KEY}'].orValue('') == ''`)],
  [KEY, cel(`'https://example.com' != '' && "${KEY}" in object.metadata.annotations`)],
  [KEY, cel(`r'\\' == '//' && '${KEY}' != ''`)],
  [KEY, pattern({ metadata: { annotations: { [`=(${KEY})`]: 'a' } } })],
  [KEY, rule({ match: { any: [{ resources: { annotations: { [KEY]: '*' } } }] } })],
  [KEY, patch('- op: test\n  path: /metadata/annotations/example.com~1lb-scheme')],
  ['lb-scheme', jmes(`annotations."${KEY}"`)],
  ['example.com/', cel(`object.metadata.labels.exists(k, k.startsWith('example.com/'))`)],
  ['example.com/lb-', pattern({ metadata: { labels: { 'example.com/lb-*': '?*' } } })],
  ['team', jmes('request.object.metadata.labels.team')],
  ['message', pattern({ status: { message: '?*' } })],
  ['internal', rule({ preconditions: { all: [{ value: ['internal', 'public'] }] } })],
  ['internal', pattern({ spec: { scheme: '!internal | public' } })],
  ['true', pattern({ spec: { hostNetwork: true } })],
  ['', cel(`object.spec.type == ''`)],
  ['spec.loadBalancerClass', jmes('request.object.spec.loadBalancerClass')],
  ['spec.loadBalancerClass', jmes('request.object."spec"."loadBalancerClass"')],
  ['spec.loadBalancerClass', cel("object.spec.?loadBalancerClass.orValue('')")],
  ['spec.loadBalancerClass', cel("object['spec'][?'loadBalancerClass']")],
  ['spec.loadBalancerClass', cel('object.?spec.orValue({})\n  .loadBalancerClass')],
  ['spec.loadBalancerClass', pattern({ '=(spec)': { 'X(loadBalancerClass)': 'null' } })],
  ['spec.loadBalancerClass', patch('- { op: test, path: /spec/loadBalancerClass }')],
  ['spec.ports[].protocol', jmes('request.object.spec.ports[*].protocol')],
  ['spec.ports.protocol', jmes("request.object.spec.ports[?protocol=='UDP']")],
  ['spec.ports.protocol', cel("object.spec.ports.exists(p, p.port > 1 && p.protocol == 'UDP')")],
  ['spec.ports.protocol', pattern({ spec: { ports: [{ '(protocol)': 'UDP' }] } })],
  ['spec.containers.image', jmes('request.object.spec.[initContainers, containers, ephemeralContainers][].image')],
  ['spec.ports.protocol', rule(foreach({ list: 'request.object.spec.ports[]', ...uses('element.protocol') }))],
  ['spec.type', rule({ ...context('wanted', 'request.object.spec'), ...uses('wanted.type') })],
  [
    'spec.ports.protocol',
    rule({ ...foreach({ list: 'all', ...uses('element.protocol') }), ...context('all', 'request.object.spec.ports') }),
  ],
  [
    'spec.ports.protocol',
    withVariables(
      { all: 'object.spec.?ports.orValue([])', low: 'variables.all.filter(p, p.port < 1024)' },
      "variables.low.all(p, p.protocol == 'TCP')",
    ),
  ],
  ['variables.internal', withVariables({ internal: 'true' }, 'variables.internal')],
  ['internal', rule({ ...context('internal', 'a'), ...uses("internal || 'internal'") })],
])('%j is found in what the engine evaluates (%#)', (text, policy) => {
  expect(found(policy, text)).toBe(true);
});

test.each([
  [KEY, jmes(`annotations."${KEY}-v2"`)],
  [KEY, jmes(`annotations."${KEY}.name"`)],
  [KEY, jmes(`annotations."beta.${KEY}"`)],
  [KEY, cel(`true // ${KEY}`)],
  [KEY, cel(`'it\\'s' != "" // isn't '${KEY}'\n  && true`)],
  [KEY, patch(`# ${KEY}\n- op: add # ${KEY}`)],
  [KEY, rule({ validate: { message: `{{ annotations."${KEY}" }}` } })],
  [KEY, celPolicy('ValidatingPolicy', 'p', 'services', { validations: [{ messageExpression: `'${KEY}'` }] })],
  [KEY, celPolicy('ValidatingPolicy', 'p', 'services', { auditAnnotations: [{ valueExpression: `'${KEY}'` }] })],
  [KEY, { ...jmes('a'), metadata: { name: 'p', annotations: { [KEY]: KEY } } }],
  ['team', jmes('labels."example.com/team"')],
  ['internal', jmes('annotations."example.com/lb-internal"')],
  ['internal', clusterPolicy('internal', { name: 'internal', context: [{ name: 'internal' }] })],
  ['false', rule({ skipBackgroundRequests: false })],
  ['match', clusterPolicy('p', ownerRule)],
  ['1', jmes('`1.5`')],
  ['spec.type', jmes('request.object.spec.typeName')],
  ['spec.type', cel('object.spec.strategy.type')],
  ['spec.type', cel('object.myspec.type')],
  ['spec.type', pattern({ spec: { strategy: { type: 'a' } } })],
  ['spec.type', withVariables({ a: 'object.spec.strategy' }, 'variables.a.type')],
  [
    'spec.ports.protocol',
    rule(
      foreach({ list: 'request.object.spec.ports' }, { list: 'request.object.spec.x', ...uses('element.protocol') }),
    ),
  ],
  ['internal', withVariables({ internal: 'true' }, 'variables.internal')],
  ['internal', rule({ ...context('internal', 'a'), ...uses('internal') })],
])('%j is no evidence in a longer token, a comment, a message or a setting (%#)', (text, policy) => {
  expect(found(policy, text)).toBe(false);
});

test('evidence has a line, and can be tied to a policy and a rule', () => {
  const policies = parsed(`apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: { name: p }
spec:
  rules:
    # ${KEY}
    - name: first
      validate:
        cel:
          expressions:
            - expression: |
                true &&
                '${KEY}' in object.metadata.labels
    - name: second
      validate: { pattern: { ${KEY}: a } }
`);
  const lines = (scope) => findEvidence(policies, { text: KEY, ...scope }).map(({ line }) => line);
  expect(lines({})).toEqual([13, 15]);
  expect(lines({ policy: 'p', rule: 'second' })).toEqual([15]);
  expect(lines({ policy: 'policy.yaml', rule: 'first' })).toEqual([13]);
  expect(lines({ policy: 'other' })).toEqual([]);
});

test.each([
  [{ kind: 'annotation', name: KEY }, KEY],
  [{ kind: 'label', name: 'example.com/*' }, 'example.com/'],
  [{ kind: 'label', name: '*' }, undefined],
  [{ kind: 'field', name: 'Service.spec.type' }, 'spec.type'],
  [{ kind: 'flag', name: 'default-scheme', value: 'internal' }, 'internal'],
  [{ kind: 'env', name: 'SCHEME', value: '' }, undefined],
  [{ kind: 'lookup', name: 'List' }, undefined],
])('the default evidence of %j is %j', (symbol, evidence) => {
  expect(defaultEvidence(symbol)).toBe(evidence);
});

test('mentionedKeys finds keys however they are written, and nothing else', () => {
  const policies = [
    jmes(`request.object.metadata.annotations."${KEY}" || request.object.metadata.labels.team`),
    cel("object.metadata.labels[?'tier'].hasValue() && object.metadata.labels.exists(k, true) // example.com/comment"),
    pattern({
      apiVersion: 'networking.k8s.io/v1',
      image: 'example.com/app:1',
      metadata: { labels: { '=(app)': 'a' } },
    }),
    patch('- path: /metadata/annotations/example.com~1patched'),
  ];
  expect(mentionedKeys(parsed(yaml(...policies)))).toEqual(['app', KEY, 'example.com/patched', 'team', 'tier']);
});

test('CEL comments are blanked and strings are kept, whatever the strings hold', () => {
  const content = fc.string({ unit: fc.constantFrom('/', '//', '"', "\\'", '\\\\', ' ', 'a', '#') });
  fc.assert(
    fc.property(content, content, (text, remark) => {
      const policy = cel(`'${text}' == 'kept' // ${remark} dropped\n  && after`);
      expect(['kept', 'dropped', 'after'].map((word) => found(policy, word))).toEqual([true, false, true]);
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe('a wildcard', () => {
  const metadata = (key) => ({ metadata: { annotations: { [key]: 'null' } } });

  test('is evidence for a key that fits it, where Kyverno expands it', () => {
    expect(found(pattern(metadata('X(*-scheme)')), KEY)).toBe(true);
    expect(found(pattern(metadata('X(*-type)')), KEY)).toBe(false);
    expect(found(pattern(metadata('*')), KEY)).toBe(false);
    expect(found(rule({ mutate: { patchStrategicMerge: metadata('*-scheme') } }), KEY)).toBe(false);
  });

  test('is mentioned as a pattern, and so is a prefix that is tested', () => {
    const policies = [pattern(metadata('X(*-scheme)')), cel("keys.exists(k, k.startsWith('example.com/lb-'))")];
    expect(mentionedKeys(parsed(yaml(...policies)))).toEqual(['*-scheme', 'example.com/lb-*']);
    expect(policies.map((policy) => found(policy, 'example.com/lb-*'))).toEqual([false, true]);
  });
});
