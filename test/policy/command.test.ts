import { join } from 'node:path';
import { pinledger } from '../support/cli.js';
import { commit, scratch } from '../support/scratch.js';
import { row, suite } from './support.js';

const misspelt = { rows: [row('owned', 'pass'), row('orphan', 'fail', { rule: '<has-"owner">\u0007' })] };
const reachingUp = { ...suite('p/tests', { ...misspelt, fields: { policies: ['../policy.yaml'] } }), ...suite('p') };
delete reachingUp['p/kyverno-test.yaml'];

test('text ends with a summary, and progress stays off standard output', async () => {
  const files = Object.assign({}, ...Array.from({ length: 51 }, (_, index) => suite(`s${index}`)));
  const { exit, stdout, stderr } = await pinledger(scratch(files), ['test', '.']);
  expect(exit).toBe(0);
  expect(stdout).toMatch(/^Passed\. 102 of 102 rows in 51 test files hold, and Kyverno [\d.]+ evaluated 102\.\n$/);
  expect(stderr).toMatch(/Ran 50 of 51 test suites/);
});

test('in a repository a suite may reach above the working directory, which paths are relative to', async () => {
  const root = scratch();
  commit(root, reachingUp);
  const { exit, json } = await pinledger(join(root, 'p/tests'), ['test', '.', '--format', 'json']);
  expect(exit).toBe(1);
  expect(json).toMatchObject({
    conclusion: 'fail',
    findings: [{ code: 'unknown-rule', file: 'kyverno-test.yaml', line: 7 }],
    evaluated: 1,
    rows: [{ policyFile: '../policy.yaml', actual: 'pass' }, { code: 'unknown-rule' }],
  });
});

test('outside a repository the boundary is the working directory, or the parent of a folder elsewhere', async () => {
  const root = scratch(reachingUp);
  const codes = async (cwd, folder) =>
    (await pinledger(cwd, ['test', folder, '--format', 'json'])).json.findings.map(({ code }) => code);
  expect(await codes(root, 'p/tests')).toEqual(['unknown-rule']);
  expect(await codes(scratch(), join(root, 'p/tests'))).toEqual(['unknown-rule']);
  expect(await codes(join(root, 'p/tests'), '.')).toEqual(['not-allowed']);
});

test('-f names the test files and -t picks rows', async () => {
  const { 'a/kyverno-test.yaml': content, ...rest } = suite('a', misspelt);
  const root = scratch({ ...rest, 'a/cases.yaml': content });
  const picked = await pinledger(root, ['test', 'a', '-f', 'cases.yaml', '-t', 'resource=owned', '--format', 'json']);
  expect(picked.json).toMatchObject({ conclusion: 'pass', evaluated: 1 });
  const { exit, stdout } = await pinledger(root, ['test', 'a']);
  expect(exit).toBe(1);
  expect(stdout).toMatch(/no-tests\n {2}There is no kyverno-test\.yaml in a\./);
});

test('JUnit has a case for each row and each other finding, with text escaped', async () => {
  const root = scratch({ ...suite('a', misspelt), ...suite('b', { fields: { policies: ['gone.yaml'] } }) });
  const { exit, stdout } = await pinledger(root, ['test', 'a', 'b', '--format', 'junit']);
  expect(exit).toBe(1);
  expect(stdout).toContain('<testsuites name="pinledger test" tests="3" failures="2">');
  expect(stdout).toContain('name="owner has-owner ConfigMap/default/owned" file="a/kyverno-test.yaml" line="6"/>');
  expect(stdout).toContain('name="owner &#60;has-&#34;owner&#34;&#62;\uFFFD orphan"');
  expect(stdout).toContain('line="3"><failure type="test-load-error"');
});

test('a configuration lowers codes and names the version of the cluster', async () => {
  const config = `version: 1
kyverno: "1.9"
warn: [unknown-rule]
ledgers:
  a: { chart: a, source: ".", decisions: { a: "pkg:Decide" } }
`;
  const root = scratch({ ...suite('a', misspelt), '.github/pinledger.yml': config });
  const { exit, json } = await pinledger(root, ['test', '.', '--format', 'json']);
  expect(exit).toBe(0);
  expect(json.findings).toMatchObject([{ code: 'kyverno-version' }, { code: 'unknown-rule', severity: 'warning' }]);
});

test('a folder that does not exist cannot be run', async () => {
  const { exit, stderr } = await pinledger(scratch(), ['test', 'gone']);
  expect(exit).toBe(2);
  expect(stderr).toContain('There is no folder gone');
});
