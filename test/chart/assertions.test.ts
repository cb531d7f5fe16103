import { assertionSchema, failedAssertions } from '../../src/chart/assertions.js';

const webhook = (name, resource) => ({ name, rules: [{ resources: [resource] }] });
const manifests = [
  { kind: 'Deployment', spec: { replicas: 2 } },
  {
    kind: 'MutatingWebhookConfiguration',
    webhooks: [webhook('pods.test', 'pods'), webhook('services.test', 'services')],
  },
];
const webhooksOn = (resource) =>
  `[?kind=='MutatingWebhookConfiguration'].webhooks[] | [?contains(rules[].resources[], '${resource}')].name`;

test('a broken assertion gives its place, its description and what was found', () => {
  const assertions = [
    { description: 'no Ingress webhook', query: webhooksOn('ingresses'), equals: [] },
    { description: 'no Service webhook', query: webhooksOn('services'), equals: [] },
  ];
  expect(failedAssertions(manifests, assertions)).toEqual([
    { index: 1, message: expect.stringContaining('"no Service webhook": its query gives ["services.test"], not [].') },
  ]);
});

test.each([
  [{ query: '[0].spec.replicas > `1`' }, true],
  [{ query: '[0].spec', equals: { replicas: 2 } }, true],
  [{ query: '[0].spec.paused', equals: null }, true],
  [{ query: '[0].spec.replicas' }, false],
  [{ query: '[0].misspelt' }, false],
  [{ query: 'length([0].misspelt) == `0`' }, false],
])('%j holds: %s', (assertion, holds) => {
  expect(failedAssertions(manifests, [{ description: 'fact', ...assertion }])).toHaveLength(holds ? 0 : 1);
});

test.each([
  [{ query: '@' }, 'description'],
  [{ description: ' ', query: '@' }, 'description'],
  [{ description: 'fact', query: '[?kind==' }, 'query'],
])('%j is refused for its %s', (assertion, key) => {
  expect(assertionSchema.safeParse(assertion).error.issues.map(({ path }) => path)).toEqual([[key]]);
});
