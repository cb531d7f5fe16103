import { runPolicyTests } from '../../src/policy/run-tests.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { testHost } from '../support/scratch.js';
import { celPolicy, object, ownedAndOrphan, row, suite } from './support.js';

test('a resource counts once for a rule, however often and wherever it is repeated', async () => {
  const [owned, orphan] = ownedAndOrphan;
  const again = (folder, resources, fields) =>
    suite(folder, { resources, rows: [row('owned', 'pass')], fields: { policies: ['../a/policy.yaml'], ...fields } });
  const tree = memoryTree({
    ...suite('a', { rows: [row('owned', 'pass', { resources: ['owned', 'default/owned'] }), row('owned', 'pass')] }),
    ...again('b-copied', [orphan, owned]),
    ...again('c-other-labels', [object('ConfigMap', 'owned', { labels: { owner: 'b' } })]),
    ...again('d-other-values', [owned], { values: { globalValues: { 'request.operation': 'UPDATE' } } }),
    ...suite('e-cel', {
      policies: [celPolicy('ValidatingPolicy', 'owner', 'configmaps', { validations: [{ expression: 'true' }] })],
      rows: ['one', 'two'].map((rule) => row('owned', 'pass', { rule })),
    }),
  });
  const { rows, evaluated, findings } = await runPolicyTests(tree, testHost(), { paths: ['.'] });
  expect(findings).toEqual([]);
  expect(rows.filter(({ repeat }) => repeat).map(({ file }) => file[0])).toEqual(['a', 'a', 'b', 'e']);
  expect(evaluated).toBe(4);
});
