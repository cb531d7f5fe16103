import type { Config, Watch } from '../../config/load.js';
import { blaming } from '../../core/cannot-run.js';
import type { Finding } from '../../core/finding.js';
import { groupBy } from '../../core/values.js';
import { count, listed } from '../../core/words.js';
import type { Host } from '../../host/host.js';
import { loadPolicies } from '../../policy/policies.js';
import { isPolicy, type Policy } from '../../policy/policy.js';
import { counts } from '../../policy/row.js';
import { runPolicyTests } from '../../policy/run-tests.js';
import type { Tree } from '../../tree/tree.js';

export interface TestedPolicies {
  policies: Policy[];
  /** The rows that the engine evaluated against those policies. */
  evaluated: number;
  findings: Finding[];
}

export function policiesOf(tree: Tree, host: Host, watch: Watch): Promise<Policy[]> {
  return blaming(watch.placeOf('policies'), () => loadPolicies(tree, host, watch.policies));
}

export async function testPolicies(tree: Tree, host: Host, config: Config, watch: Watch): Promise<TestedPolicies> {
  const options = { paths: watch.tests, kyvernoVersion: config.kyverno, warn: config.warn };
  const [policies, tests] = await Promise.all([
    policiesOf(tree, host, watch),
    watch.tests.length > 0 ? blaming(watch.placeOf('tests'), () => runPolicyTests(tree, host, options)) : undefined,
  ]);
  const { rows = [], findings = [] } = tests ?? {};
  // Rows about other policies must not make up for missing ones about these.
  const byPolicy = groupBy(rows.filter(counts), ({ policy, policyFile }) => `${policy} ${policyFile ?? ''}`);
  const evaluated = [...byPolicy.values()]
    .filter(([row]) => policies.some((policy) => isPolicy(policy, row.policy, row.policyFile)))
    .flat().length;
  return { policies, evaluated, findings: [...findings, ...belowFloor(watch, evaluated)] };
}

function belowFloor(watch: Watch, evaluated: number): Finding[] {
  if (evaluated >= watch.minTests) return [];
  const message =
    `Kyverno evaluated ${count(evaluated, 'distinct test row')} against ${listed(watch.policies) || 'the policies'}, ` +
    `and minTests is ${watch.minTests}. Add tests, or correct \`tests\` and \`policies\`.`;
  return [{ code: 'too-few-tests', severity: 'error', message, ...watch.placeOf('minTests') }];
}
