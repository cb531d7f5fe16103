import { loadConfig } from '../../src/config/load.js';
import { CONFIG_FILE } from '../../src/config/path.js';
import { configText } from '../../src/init/config-text.js';
import { memoryTree } from '../../src/tree/memory-tree.js';

const DRAFT = {
  name: 'edge',
  chart: 'tollgate',
  source: 'https://example.com/tollgate.git',
  proposals: [],
  values: {},
  policies: ['a #b.yaml'],
  tests: [],
};
const UNRULY = 'a\nreview: off\r\0\x1b[31m\u2028b: c';
const load = (text) => loadConfig(memoryTree({ [CONFIG_FILE]: text }));

test.each([
  ['a reason', { obstacle: UNRULY }],
  ['a key', { proposals: [{ name: 'mode', entry: '.:Mode', keys: [UNRULY], chosen: true }] }],
])('%s stays inside its comment', async (_, more) => {
  expect(await load(configText([{ ...DRAFT, ...more }]))).toMatchObject({ review: 'advise' });
});

test.each([
  [{ source: undefined }, 'OWNER/tollgate'],
  [{ source: undefined, preset: { name: 'karpenter', decisions: {} } }, 'karpenter'],
])('an unfinished ledger loads once its whole block is uncommented: %j', async (more, source) => {
  const text = configText([{ ...DRAFT, ...more, tests: ['tests'], obstacle: UNRULY }]);
  const { ledgers } = await load(text.replace(/^# (?=ledgers:)|(?<=^ {2})# ?/gm, ''));
  expect(ledgers).toMatchObject([
    { policies: DRAFT.policies, tests: ['tests'], source: expect.stringContaining(source) },
  ]);
});
