import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runPolicyTests } from '../../src/policy/run-tests.js';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { testHost } from '../support/scratch.js';

const folder = fileURLToPath(new URL('fixtures/cases', import.meta.url));
const cases = readdirSync(folder)
  .map((name) => ({ name, ...JSON.parse(readFileSync(`${folder}/${name}/expected.json`, 'utf8')) }))
  .filter(({ name }) => name !== 'test-file-misnamed');

let run;
beforeAll(async () => {
  run = await runPolicyTests(directoryTree(folder), testHost(), { paths: ['.'] });
});

const errorsOf = (name) => run.findings.filter((f) => f.severity === 'error' && f.file.startsWith(`${name}/`));

test.each(cases)('$name: $why', ({ name, code }) => {
  expect([...new Set(errorsOf(name).map((finding) => finding.code))]).toEqual(code ? [code] : []);
});

test('kyverno itself lets the falsely green suites pass', () => {
  const green = cases.filter(({ code, kyvernoExit }) => code && kyvernoExit === 0).map(({ name }) => name);
  expect(green.length).toBeGreaterThan(10);
  expect(spawnSync('kyverno', ['test', ...green], { cwd: folder }).status).toBe(0);
});

test('the run names the Kyverno that ran', () => {
  expect(execFileSync('kyverno', ['version'], { encoding: 'utf8' })).toContain(`Version: ${run.kyverno}\n`);
});

test("a finding stands on the row's line, and a rejected policy on its rule with the engine's reason", () => {
  expect(errorsOf('plain-failure')).toMatchObject([{ file: 'plain-failure/kyverno-test.yaml', line: 10 }]);
  expect(errorsOf('invalid-policy-counted-as-pass')).toMatchObject([
    { file: 'invalid-policy-counted-as-pass/policy.yaml', message: expect.stringMatching(/Duplicate rule name/) },
  ]);
});

test('only rows on which a rule ran are evaluated', () => {
  const evaluated = (name) => run.rows.filter(({ file }) => file.startsWith(`${name}/`)).map((row) => row.evaluated);
  expect(evaluated('true-pass-and-fail')).toEqual([true, true]);
  expect(evaluated('skip-by-precondition-and-exclude')).toEqual([true, true, true, false, false]);
  for (const name of ['invalid-policy-counted-as-pass', 'match-no-longer-matches']) {
    expect(new Set(evaluated(name))).toEqual(new Set([false]));
  }
});

test('a folder whose test file is misnamed has no tests', async () => {
  const { findings } = await runPolicyTests(directoryTree(folder), testHost(), { paths: ['test-file-misnamed'] });
  expect(findings).toMatchObject([{ code: 'no-tests', message: expect.stringContaining('test-file-misnamed') }]);
});
