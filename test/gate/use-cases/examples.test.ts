import { packageFile } from '../../../src/core/package.js';
import { pinledger } from '../../support/cli.js';

test.each([
  ['in the CEL types', 'examples/aws-load-balancer-controller'],
  ['as a ClusterPolicy', 'test/support/fixtures/aws-cluster-policy'],
])('the AWS example %s holds offline', async (_, folder) => {
  const { exit, json } = await pinledger(packageFile(folder), ['check', '--offline', '--format', 'json']);
  expect(json.findings.filter(({ severity }) => severity !== 'notice')).toEqual([]);
  expect(exit).toBe(0);
});
