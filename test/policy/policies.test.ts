import { findEvidence } from '../../src/policy/evidence.js';
import { loadPolicies, policyInputs } from '../../src/policy/policies.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { testHost } from '../support/scratch.js';
import { celPolicy, clusterPolicy, object, ownerRule, yaml } from './support.js';

const owner = yaml(clusterPolicy('owner', ownerRule));
const load = (files, ...patterns) => loadPolicies(memoryTree(files), testHost(), patterns);
const brief = (policies) => policies.map(({ name, file, rules }) => [name, file, ...rules].join(' '));

const chart = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: guard\nversion: 1.0.0\n',
  'chart/values.yaml': 'key: example.com/team\nextra: false\n',
  'chart/templates/owner.yaml': owner.replace('owner: ?*', '{{ .Values.key }}: ?*'),
  'chart/templates/two.yaml': yaml(clusterPolicy('first', ownerRule), clusterPolicy('second', ownerRule)),
  'chart/templates/extra.yaml': `{{ if .Values.extra }}\n${yaml(clusterPolicy('extra', ownerRule))}{{ end }}`,
};

const overlay = {
  'p/base/kustomization.yaml': 'resources: [owner.yaml]',
  'p/base/owner.yaml': owner,
  'p/prod/kustomization.yaml': yaml({
    resources: ['../base'],
    namePrefix: 'prod-',
    patches: [{ path: 'patch.yaml', target: { kind: 'ClusterPolicy' } }],
  }),
  'p/prod/patch.yaml': yaml([
    { op: 'replace', path: '/spec/rules/0/validate/pattern/metadata/labels', value: { team: '?*' } },
  ]),
  'p/README.md': 'About these policies',
};

test('plain files give their policies, and other documents are passed over', async () => {
  const files = {
    'p/a.yaml': yaml(object('ConfigMap', 'x'), clusterPolicy('owner', ownerRule)),
    'p/b.json': JSON.stringify(celPolicy('ValidatingPolicy', 'cel', 'pods', {})),
    'p/other.yaml': yaml(object('Policy', 'x', { apiVersion: 'policy.example.com/v1' })),
    'p/not-yaml.yaml': '{{ template',
  };
  expect(brief(await load(files, 'p'))).toEqual(['owner p/a.yaml has-owner', 'cel p/b.json']);
});

test('a policy that is not YAML is named with its line', async () => {
  await expect(load({ 'p.yaml': `${owner}a: b: c\n` }, '*.yaml')).rejects.toMatchObject({ file: 'p.yaml', line: 20 });
});

test('a chart is rendered with its values', async () => {
  const policies = await load(chart, 'chart');
  expect(brief(policies).sort()).toEqual([
    'first chart/templates/two.yaml has-owner',
    'owner chart/templates/owner.yaml has-owner',
    'second chart/templates/two.yaml has-owner',
  ]);
  expect(findEvidence(policies, { text: 'example.com/team' })).toEqual([{ file: 'chart/templates/owner.yaml' }]);
});

test('a chart may ask whether the cluster has Kyverno', async () => {
  const guarded = `{{ if .Capabilities.APIVersions.Has "kyverno.io/v1/ClusterPolicy" }}\n${owner}{{ end }}`;
  const policies = await load({ ...chart, 'chart/templates/owner.yaml': guarded }, 'chart/templates/owner.yaml');
  expect(brief(policies)).toEqual(['owner chart/templates/owner.yaml has-owner']);
});

test('a policy that the kustomization beside it leaves out does not count', async () => {
  const files = { ...overlay, 'p/base/retired.yaml': yaml(clusterPolicy('retired', ownerRule)) };
  expect(brief(await load(files, 'p/base/*.yaml'))).toEqual(['owner p/base/owner.yaml has-owner']);
});

test('one template of a chart can be named', async () => {
  expect(brief(await load(chart, 'chart/templates/o*.yaml'))).toEqual(['owner chart/templates/owner.yaml has-owner']);
  expect(await policyInputs(memoryTree(chart), ['chart/templates/owner.yaml'])).toEqual(Object.keys(chart).sort());
});

test('a chart that does not render is an error, unless it holds no policy', async () => {
  const broken = { 'chart/Chart.yaml': chart['chart/Chart.yaml'], 'chart/templates/a.yaml': '{{ fail "no cluster" }}' };
  expect(await load(broken, '.')).toEqual([]);
  await expect(load({ ...chart, ...broken }, '.')).rejects.toMatchObject({
    code: 'render-failed',
    message: expect.stringContaining('no cluster'),
  });
});

test('a kustomization is built, and its base does not count beside it', async () => {
  const policies = await load(overlay, 'p');
  expect(brief(policies)).toEqual(['prod-owner p/base/owner.yaml has-owner']);
  expect(findEvidence(policies, { text: 'team' })).toHaveLength(1);
  expect(findEvidence(policies, { text: 'owner' })).toEqual([]);
  expect(await policyInputs(memoryTree(overlay), ['p/prod'])).toEqual(Object.keys(overlay).slice(0, 4));
});

test.each(['https://example.invalid/policies', '../../outside', '/outside', 'gone.yaml'])(
  'a kustomization that needs %s is refused',
  async (base) => {
    const files = { 'p/kustomization.yaml': yaml({ resources: ['owner.yaml', base] }), 'p/owner.yaml': owner };
    await expect(load(files, 'p')).rejects.toMatchObject({
      code: 'render-failed',
      message: expect.stringContaining(base),
    });
  },
);
