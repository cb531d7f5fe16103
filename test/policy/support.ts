import { dump } from 'js-yaml';
import { runPolicyTests } from '../../src/policy/run-tests.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { testHost } from '../support/scratch.js';

export const yaml = (...documents) => documents.map((document) => dump(document, { lineWidth: -1 })).join('---\n');

export function object(kind, name, { apiVersion = 'v1', namespace, labels, annotations, ...rest } = {}) {
  return JSON.parse(JSON.stringify({ apiVersion, kind, metadata: { name, namespace, labels, annotations }, ...rest }));
}

export const matching = (...kinds) => ({ any: [{ resources: { kinds } }] });

export function clusterPolicy(name, ...rules) {
  return object('ClusterPolicy', name, { apiVersion: 'kyverno.io/v1', spec: { background: false, rules } });
}

export function celPolicy(kind, name, resource, spec) {
  const resourceRules = [{ apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: [resource] }];
  return object(kind, name, {
    apiVersion: 'policies.kyverno.io/v1beta1',
    spec: { matchConstraints: { resourceRules }, ...spec },
  });
}

export const ownerRule = {
  name: 'has-owner',
  match: matching('ConfigMap'),
  validate: { message: 'Name an owner.', pattern: { metadata: { labels: { owner: '?*' } } } },
};

export const ownedAndOrphan = [object('ConfigMap', 'owned', { labels: { owner: 'a' } }), object('ConfigMap', 'orphan')];

export function row(name, result, fields = {}) {
  const all = { policy: 'owner', rule: 'has-owner', kind: 'ConfigMap', resources: name && [name], result, ...fields };
  return JSON.parse(JSON.stringify(all));
}

/** The files of a suite in `folder`. Its test file has one line for each field, and its rows start on line 6. */
export function suite(folder, options = {}) {
  const {
    policies = [clusterPolicy('owner', ownerRule)],
    resources = ownedAndOrphan,
    rows = [row('owned', 'pass'), row('orphan', 'fail')],
    fields = {},
    files = {},
  } = options;
  const head = { apiVersion: 'cli.kyverno.io/v1alpha1', kind: 'Test' };
  const all = { ...head, policies: ['policy.yaml'], resources: ['resources.yaml'], results: rows, ...fields };
  const lines = Object.entries(all).flatMap(([key, value]) =>
    key === 'results' && Array.isArray(value)
      ? ['results:', ...value.map((each) => `  - ${JSON.stringify(each)}`)]
      : `${key}: ${JSON.stringify(value)}`,
  );
  const contents = {
    'policy.yaml': yaml(...policies),
    'resources.yaml': yaml(...resources),
    'kyverno-test.yaml': `${lines.join('\n')}\n`,
    ...files,
  };
  return Object.fromEntries(Object.entries(contents).map(([name, content]) => [`${folder}/${name}`, content]));
}

/** `code file:line` of each finding under `folder`. */
export function findingsIn({ findings }, folder) {
  return findings
    .filter(({ file }) => file?.startsWith(`${folder}/`))
    .map(({ code, file, line }) => `${code} ${file.slice(folder.length + 1)}:${line}`);
}

/** A test for each of `cases`. By name: the suite, its findings, and what the first of them says. */
export function testInOneRun(cases) {
  const entries = Object.entries(cases).map(([name, [options, findings, says]]) => ({
    name,
    folder: name.replaceAll(' ', '-'),
    options,
    findings,
    says,
  }));
  let run;
  beforeAll(async () => {
    const files = Object.assign({}, ...entries.map(({ folder, options }) => suite(folder, options)));
    run = await runPolicyTests(memoryTree(files), testHost(), { paths: ['*'] });
  });

  test.each(entries)('$name', ({ folder, findings, says }) => {
    const own = ({ file }) => file.startsWith(`${folder}/`);
    expect(findingsIn(run, folder)).toEqual(findings);
    if (says) expect(run.findings.find(own).message).toMatch(says);
    else expect(run.rows.filter(own).some(({ evaluated }) => evaluated)).toBe(true);
  });

  test('no message shows the temporary copy', () => {
    expect(run.findings.filter(({ message }) => /test-[\da-f]{8}-|\b\d+\/[a-z]+-/.test(message))).toEqual([]);
  });
}
