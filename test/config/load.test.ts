import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { requireConfig } from '../../src/config/load.js';
import { CONFIG_FILE } from '../../src/config/path.js';
import { directoryTree } from '../../src/tree/directory-tree.js';
import { memoryTree } from '../../src/tree/memory-tree.js';
import { scratch } from '../support/scratch.js';

const text = `version: 1
ledgers:
  edge:
    chart: tollgate
    source: ../tollgate
    decisions:
      exposure: gateway:Planner.Exposure
`;
const load = (config) => requireConfig(memoryTree({ [CONFIG_FILE]: config }));

test('fills in the defaults', async () => {
  expect(await load(text)).toMatchObject({
    quietBumps: 'fail',
    warn: [],
    ledgers: [{ name: 'edge', minTests: 1, prove: false }],
  });
});

test('a relative source starts at the root of the repository', async () => {
  const directory = scratch({ [CONFIG_FILE]: text });
  expect((await requireConfig(directoryTree(directory))).ledgers[0].source).toBe(
    join(realpathSync(directory), '../tollgate'),
  );
});

test('a preset supplies the chart, source and decisions, and yields to what is written', async () => {
  const { ledgers } = await load(
    'version: 1\nledgers:\n  a: &a { preset: aws-load-balancer-controller }\n  b: { <<: *a, source: fork }\n',
  );
  expect(ledgers[0]).toMatchObject({
    chart: 'aws-load-balancer-controller',
    source: expect.stringContaining('github.com'),
  });
  expect(Object.keys(ledgers[0].decisions)).toEqual(['service-scheme', 'ingress-scheme', 'service-owner']);
  expect(ledgers[1].source).toBe('fork');
});

test('an unquoted version keeps its last zero', async () => {
  const config = await load(`\uFEFF${text}    kubeVersion: 1.30\nkyverno: 1.20\n`.replaceAll('\n', '\r\n'));
  expect([config.kyverno, config.ledgers[0].kubeVersion]).toEqual(['1.20', '1.30']);
});

test('a quoted number is a number', async () => {
  expect(await load(`${text.replace('1', '"1"')}    minTests: '12'\n`)).toMatchObject({ ledgers: [{ minTests: 12 }] });
});

test.each([
  [
    'a misspelt key',
    `${text}    polices: []\n`,
    8,
    /`ledgers.edge.polices` is not a known key. Did you mean `policies`/,
  ],
  ['a missing source', text.replace(/.*source.*\n/, ''), 3, /no `source`/],
  ['nothing to watch', 'version: 1\nledgers:\n  edge: { chart: tollgate }\n', 3, /give the `policies`/],
  ['an unknown preset', `${text}    preset: nginx\n`, 8, /The presets are .*istio/],
  ['a malformed entry', text.replace('gateway:', ''), 7, /directory:Function/],
  ['a name that is a path', text.replace('edge:', '../edge:'), 3, /start with a letter/],
  ['a path that leaves the repository', `${text}    tests: [../tests]\n`, 8, /stay inside/],
  ['text for a list', `${text}    tests: tests\n`, 8, /must be a list/],
  ['a cron with seconds', `${text}schedule: '* * * * * *'\n`, 8, /five cron fields/],
  ['a code that cannot be lowered', `${text}warn: [undecided-symbol]\n`, 8, /one of: .*unknown-rule/],
  ['a later format', text.replace('1', '2'), 1, /one of: 1/],
  ['no ledgers', 'version: 1\nledgers: {}\n', 2, /nothing would be checked/],
  ['an empty file', '# nothing\n', 1, /empty/],
  ['a no-break space', text.replace('chart: ', 'chart:\u00a0'), 4, /no-break space/],
  ['a tab', text.replace('    chart', '\tchart'), 4, /not valid YAML/],
])('refuses %s on its line', async (_, config, line, message) => {
  await expect(load(config)).rejects.toMatchObject({
    code: 'invalid-config',
    file: CONFIG_FILE,
    line,
    message: expect.stringMatching(message),
  });
});

test('points at a misnamed file, or at init', async () => {
  await expect(requireConfig(memoryTree({ '.github/pinledger.yaml': text }))).rejects.toThrow(/Rename/);
  await expect(requireConfig(memoryTree({}))).rejects.toThrow(/pinledger init/);
});

test('a preset with no decisions watches keys, from its own source', async () => {
  const { ledgers } = await load('version: 1\nledgers:\n  nodes: { preset: karpenter, policies: [policies] }\n');
  expect(ledgers).toMatchObject([{ chart: 'karpenter', source: expect.stringContaining('karpenter'), decisions: {} }]);
});
