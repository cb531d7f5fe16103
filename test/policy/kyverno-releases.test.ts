import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { runPolicyTests } from '../../src/policy/run-tests.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { testHost } from '../support/scratch.js';
import { clusterPolicy, matching, object, ownerRule, row, suite } from './support.js';

// The tests install one Kyverno. What other releases print is written here after their source, and has not been run.

/** Runs a suite on a stand-in that answers each row of the test it is given with `answer(row)`. */
async function runOn(version, options, { answer = () => ({}), prose = '', applied = 1, edit = (out) => out } = {}) {
  let given;
  const run = async (_program, args, { cwd }) => {
    if (args[0] === 'version') return { exitCode: 0, stdout: Buffer.from(`Version: ${version}\n`), stderr: '' };
    const path = `0/a/${readdirSync(join(cwd, '0/a')).find((name) => name.startsWith('test-'))}`;
    given = JSON.parse(readFileSync(join(cwd, path), 'utf8'));
    const rows = given.results.map((each) => ({
      ...{ POLICY: each.policy, RULE: each.rule ?? '', RESOURCE: 'v1/ConfigMap/default/owned', Message: '' },
      ...{ RESULT: 'Pass', REASON: 'Excluded', ...(each.policy.startsWith('#r') && { REASON: 'Ok' }), ...answer(each) },
    }));
    const stdout = [
      `Loading test  ( ${path} ) ...\n  Loading policies ...\n${prose}  Applying ${applied} policies to 1 resource ...`,
      `  Checking results ...\n\n${JSON.stringify(rows, null, 2)}\n\n\nTest Summary: 1 tests passed and 0 tests failed\n\n`,
    ].join('\n');
    return { exitCode: 0, stdout: Buffer.from(edit(stdout)), stderr: '' };
  };
  const host = { ...testHost(), run, tool: async () => process.execPath, isolation: async () => undefined };
  const tree = memoryTree(suite('a', { rows: [row('owned', 'pass')], ...options }));
  const result = await runPolicyTests(tree, host, { paths: ['a'] });
  return { ...result, given, codes: result.findings.map(({ code }) => code) };
}

const generating = {
  policies: [clusterPolicy('owner', { name: 'has-owner', match: matching('ConfigMap'), generate: { clone: {} } })],
  rows: [row('owned', 'pass', { generatedResource: 'made.yaml', cloneSourceResource: 'source.yaml' })],
};

test('from 1.18 on, a row may leave out its rule', async () => {
  const options = { rows: [row('owned', 'pass', { rule: undefined })] };
  expect((await runOn('1.18.0', options)).codes).toEqual([]);
  expect((await runOn('1.17.2', options)).codes).toEqual(['unknown-rule']);
});

test("from 1.18 on, answers bear the engine's rule name, and a wrong `fail` fails", async () => {
  const renamed = await runOn('1.18.2', {}, { answer: () => ({ RULE: 'autogen-has-owner' }) });
  expect(renamed).toMatchObject({ codes: [], evaluated: 1 });
  const answer = ({ policy }) => policy.startsWith('#r') && { RESULT: 'Fail', REASON: 'Want fail, got pass' };
  expect((await runOn('1.18.2', { rows: [row('owned', 'fail')] }, { answer })).codes).toEqual(['test-failed']);
});

test('from 1.18 on, the reason for a broken schema is printed', async () => {
  const prose = '  ERROR: 0/a/policy.yaml: ClusterPolicy.kyverno.io "second" is invalid: spec.rules: too few\n';
  const policies = [clusterPolicy('owner', ownerRule), clusterPolicy('second')];
  const { findings } = await runOn('1.18.2', { policies }, { prose });
  expect(findings).toMatchObject([
    { code: 'invalid-policy', message: expect.stringMatching(/policy second.*too few/s) },
  ]);
});

test('from 1.18 on, policies may stand in a List', async () => {
  const policies = [{ apiVersion: 'v1', kind: 'List', items: [clusterPolicy('owner', ownerRule)] }];
  expect(await runOn('1.18.2', { policies })).toMatchObject({ codes: [], evaluated: 1 });
});

test('cleanup policies are not in the count of those applied', async () => {
  const cleanup = object('ClusterCleanupPolicy', 'sweep', { apiVersion: 'kyverno.io/v2' });
  expect((await runOn('1.19.0', { policies: [clusterPolicy('owner', ownerRule), cleanup] })).codes).toEqual([]);
});

test('1.19 is given no `checks`, and finds the clone source under the plain policy name', async () => {
  const { given } = await runOn('1.19.0', generating);
  expect(given).not.toHaveProperty('checks');
  expect(given.results[0]).toMatchObject({ policy: 'owner', cloneSourceResource: 'source.yaml' });
});

test('1.19 says Ok of a generate rule that made nothing', async () => {
  const answer = ({ policy }) => /^#[rs]/.test(policy) && { REASON: 'Ok' };
  const { findings } = await runOn('1.19.0', generating, { answer });
  expect(findings).toMatchObject([
    { code: 'expectation-not-met', message: expect.stringMatching(/generated nothing/) },
  ]);
});

test.each([
  ['nothing', () => ''],
  ['a new reason', (out) => out.replace('"Ok"', '"Probably"')],
  ['a new result', (out) => out.replace('"Pass"', '"Green"')],
  ['a renamed column', (out) => out.replaceAll('"REASON"', '"WHY"')],
  ['a table', (out) => out.replace(/^\[$.*^\]$/ms, '| 1 | owner | Pass |')],
  ['broken JSON', (out) => out.replace('"POLICY"', 'POLICY')],
  ['no summary', (out) => out.replace(/Test Summary.*/, '')],
  ['no count', (out) => out.replace('Applying', 'Using')],
])('output with %s is an error, and never a pass', async (_, edit) => {
  await expect(runOn('1.20.0', {}, { edit })).rejects.toMatchObject({ code: 'tool-failed' });
});
