import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import decide from '../../src/cli/commands/decide.js';
import { parseLedger } from '../../src/ledger/file.js';
import { pinledger } from '../support/cli.js';
import { scratch, testHost } from '../support/scratch.js';

const LEDGER = '.github/pinledger/x.yml';
const repository = () =>
  scratch({
    '.github/pinledger.yml':
      'version: 1\nledgers: { x: { chart: tollgate, source: s, decisions: { exposure: "a:B" } } }',
    [LEDGER]: readFileSync(new URL('../ledger/fixtures/format-1.yml', import.meta.url), 'utf8'),
  });

async function walked(...answers) {
  const cwd = repository();
  const printed = [];
  const ask = () => Promise.resolve(answers.shift() ?? '');
  await decide({ cwd, host: testHost(), format: 'text', print: (text) => printed.push(text), ask }, [[]], {});
  return { text: printed.join('\n'), ...parseLedger('x', readFileSync(join(cwd, LEDGER), 'utf8')).ledger.decisions };
}

test('asks for each undecided input, and leaves a status that is there', async () => {
  const { text, exposure, owner } = await walked('what', 'u', 'Unused.', 'r', 'gateways', 'plumbing', '=');
  expect(exposure.symbols).toMatchObject({
    'annotation:example.com/exposure-hint': { status: 'unread', reason: 'Unused.' },
    'lookup:ListGateways': { status: 'read', evidence: 'gateways' },
    'flag:open': { status: 'unread' },
  });
  expect(owner.symbols['flag:open']).toMatchObject({ status: 'plumbing', reason: 'Unused.' });
  expect(text).toMatch(/3\/3 flag:open\n +in owner of x[^]*Nothing is undecided/);
});

test.each([[['r', 'q', 'r']], [['r', 'u']]])('leaving early keeps what was answered: %j', async (answers) => {
  const { text, exposure } = await walked(...answers);
  expect(exposure.symbols['annotation:example.com/exposure-hint'].status).toBe('read');
  expect(text).toContain('Still undecided: 2 inputs.');
});

test('takes several ids before the status', async () => {
  const args = ['decide', 'hint', 'lookup:*', 'unread', '--reason', 'Unused.', '--format', 'json'];
  expect((await pinledger(repository(), args)).json.undecided).toMatchObject([{ id: 'flag:open' }]);
});

test.each([[[]], [['hint']]])('without a terminal, %j is a misuse', async (args) => {
  expect(await pinledger(repository(), ['decide', ...args])).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('and then a status'),
  });
});
