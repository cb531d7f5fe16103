import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { runPolicyTests } from '../../src/policy/run-tests.js';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { serve } from '../support/loopback.js';
import { scratch, testHost } from '../support/scratch.js';
import { celPolicy, clusterPolicy, object, ownerRule, row, suite, yaml } from './support.js';

test('a policy reaches a loopback server under plain kyverno, and not under pinledger', async () => {
  const { url, requests } = await serve((_request, response) => {
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"allowed": true}');
  });
  const expression = `http.Get('${url}/reached').allowed == true`;
  const directory = scratch(
    suite('a', {
      policies: [celPolicy('ValidatingPolicy', 'owner', 'configmaps', { validations: [{ expression }] })],
      resources: [object('ConfigMap', 'owned')],
      rows: [row('owned', 'pass', { isValidatingPolicy: true })],
    }),
  );

  const { findings } = await runPolicyTests(directoryTree(directory), testHost(), { paths: ['a'] });
  expect(requests).toEqual([]);
  expect(findings).toMatchObject([{ code: 'test-failed', message: expect.stringMatching(/result is error/) }]);

  await promisify(execFile)('kyverno', ['test', 'a'], { cwd: directory, env: { PATH: process.env.PATH } });
  expect(requests).toContainEqual(expect.objectContaining({ url: '/reached' }));
});

test('paths and links that leave the repository are refused, and the other suites still run', async () => {
  const outside = scratch({ 'policy.yaml': yaml(clusterPolicy('owner', ownerRule)) });
  const policy = join(outside, 'policy.yaml');
  const escapes = {
    absolute: { fields: { policies: [policy] } },
    climbing: { fields: { policies: [`../../${policy.split('/').slice(-2).join('/')}`] } },
    linked: { fields: { policies: ['link.yaml'] } },
    capital: { fields: { Exceptions: [policy] } },
    folded: { fields: { variableſ: policy } },
    row: { rows: [row('owned', 'pass', { patchedResources: policy })] },
    crd: {
      fields: { clusterResources: ['c.yaml'] },
      files: { 'c.yaml': yaml({ spec: { crds: [], CRDs: [policy] } }) },
    },
  };
  const suites = Object.entries(escapes).map(([name, options]) => suite(name, options));
  const directory = scratch(Object.assign(suite('honest'), ...suites));
  symlinkSync(policy, join(directory, 'linked/link.yaml'));

  const { findings, rows } = await runPolicyTests(directoryTree(directory), testHost(), { paths: ['.'] });
  expect(findings.map(({ code, file }) => `${code} ${file}`)).toEqual(
    Object.keys(escapes)
      .sort()
      .map((name) => `not-allowed ${name}/kyverno-test.yaml`),
  );
  expect(rows.map(({ file }) => file)).toEqual(['honest/kyverno-test.yaml', 'honest/kyverno-test.yaml']);
});
