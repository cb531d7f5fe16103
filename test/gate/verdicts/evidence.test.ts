import { droppedInputFindings } from '../../../src/gate/verdicts/dropped-inputs.js';
import { evidenceFindings } from '../../../src/gate/verdicts/evidence.js';
import { policiesIn } from '../../../src/policy/policy.js';
import { parseYaml } from '../../../src/yaml/document.js';
import { FLAG, KEY, locate, reviewed, symbolsOf, version } from '../../support/ledger.js';

const policies = policiesIn(
  parseYaml(
    `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: { name: owners }
spec:
  rules:
    - name: private
      preconditions:
        all:
          - { key: '{{ request.object.metadata.annotations."example.com/exposure" }}', operator: Equals, value: private }
`,
    'owners.yaml',
  ),
);

function findings(id, symbol, among = policies) {
  const ledger = reviewed(undefined, version('1.0'));
  symbolsOf(ledger)[id] = { status: 'read', ...symbol };
  return evidenceFindings(ledger, among, locate);
}

test.each([
  [KEY, { policy: 'owners', values: ['private', ''] }, []],
  [KEY, { policy: 'other' }, ['missing-evidence']],
  [KEY, { values: ['open', 'public'], excused: { open: 'Refused elsewhere.' } }, ['missing-value']],
  [FLAG, { value: 'private' }, []],
  [FLAG, { value: { production: 'private', staging: 'public' } }, ['missing-evidence']],
  ['lookup:ListGateways', {}, ['missing-evidence']],
])('%s read with %j gives %j', (id, symbol, codes) => {
  expect(findings(id, symbol).map(({ code }) => code)).toEqual(codes);
});

test("a finding in a rendered policy does not borrow the ledger's line", () => {
  const rendered = policies.map((policy) => ({ ...policy, rendered: true }));
  expect(findings(KEY, { values: ['public'] }, rendered)).toMatchObject([{ file: 'owners.yaml', line: undefined }]);
});

test.each([
  ['nothing else', {}, ['reads-dropped-input']],
  ['the same key, read from another object', { [`${KEY}@Pod`]: { status: 'read' } }, []],
  [
    'the same key, which the policy is said not to read',
    { [`${KEY}@Pod`]: { status: 'unread' } },
    ['reads-dropped-input'],
  ],
])('a dropped key beside %s', (_, others, codes) => {
  const ledger = reviewed(undefined, version('1.0'));
  Object.assign(symbolsOf(ledger), { [KEY]: { status: 'read', retired: true }, ...others });
  expect(droppedInputFindings(ledger, policies).map(({ code }) => code)).toEqual(codes);
});

test.each([
  ['its policy was renamed', FLAG, { value: 'private', policy: 'former' }, 1],
  ['its rule was renamed', FLAG, { value: 'private', policy: 'owners', rule: 'former' }, 1],
  ['its evidence was reworded', KEY, { evidence: 'variables.former' }, 1],
  ['another policy reads the key', KEY, { policy: 'other' }, 1],
  ['another policy only has the same word', FLAG, { value: 'private', policy: 'other' }, 0],
])('a dropped input where %s', (_, id, symbol, count) => {
  const other = policiesIn(
    parseYaml('{ apiVersion: kyverno.io/v1, kind: Policy, metadata: { name: other } }', 'o.yaml'),
  );
  const ledger = reviewed(undefined, version('1.0'));
  symbolsOf(ledger)[id] = { status: 'read', retired: true, ...symbol };
  expect(droppedInputFindings(ledger, [...policies, ...other])).toHaveLength(count);
});

test('a dropped input outlasts its decision', () => {
  const ledger = reviewed(undefined, version('1.0'));
  symbolsOf(ledger)[KEY] = { status: 'read', retired: true };
  ledger.decisions.exposure.retired = true;
  expect(droppedInputFindings(ledger, policies)).toMatchObject([{ file: 'owners.yaml', line: 9 }]);
});
