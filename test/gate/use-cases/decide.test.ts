import { readFileSync } from 'node:fs';
import { accept } from '../../../src/gate/use-cases/accept.js';
import { decide } from '../../../src/gate/use-cases/decide.js';
import { parseLedger } from '../../../src/ledger/file.js';
import { memoryTree } from '../../../src/tree/memory-tree.js';

const before = readFileSync(new URL('../../ledger/fixtures/format-1.yml', import.meta.url), 'utf8');
const config = 'version: 1\nledgers: { x: { chart: tollgate, source: s, decisions: { exposure: "a:B" } } }';
const tree = memoryTree({ '.github/pinledger.yml': config, '.github/pinledger/x.yml': before });
const decisionsAfter = ({ edits }) => parseLedger('x', edits[0].after).ledger.decisions;

test('records a status in every decision that has the symbol, unless narrowed', async () => {
  const ruling = { id: 'open', status: 'plumbing', reason: 'yes: # not a comment' };
  const everywhere = decisionsAfter(await decide(tree, ruling));
  expect(everywhere.exposure.symbols['flag:open']).toMatchObject({ status: 'plumbing', reason: ruling.reason });
  expect(everywhere.owner.symbols['flag:open'].status).toBe('plumbing');
  const narrowed = decisionsAfter(await decide(tree, { ...ruling, decision: 'owner' }));
  expect(narrowed.exposure.symbols['flag:open'].status).toBe('unread');
});

test('puts the reason under the status, and touches no other line', async () => {
  const { edits, report } = await decide(tree, { id: 'HINT', status: 'unread', reason: 'Unused.' });
  expect(edits[0].after).toBe(before.replace('status: undecided', 'status: unread\n        reason: Unused.'));
  expect(report.undecided.map(({ id }) => id)).toEqual(['lookup:ListGateways', 'flag:open']);
});

test('an empty policy or rule unties the evidence', async () => {
  const { exposure } = decisionsAfter(await decide(tree, { id: 'example.com/exposure', status: 'read', rule: '' }));
  const { policy, rule } = exposure.symbols['annotation:example.com/exposure'];
  expect([policy, rule]).toEqual(['owners', undefined]);
});

test('a whole name beats the longer names that contain it', async () => {
  const { report, edits } = await decide(tree, { id: 'example.com/exposure', status: 'read' });
  expect(report.notes).toEqual(['annotation:example.com/exposure is now read in exposure.']);
  expect(edits).toEqual([]);
});

test.each([
  [
    { id: 'exposure', status: 'read' },
    /matches annotation:example.com\/exposure and annotation:example.com\/exposure-hint/,
  ],
  [{ id: 'flag:opne', status: 'read' }, /Did you mean flag:open/],
  [{ id: ['hint', 'gate:*'], status: 'read' }, /No symbol in the ledger fits "gate:\*"/],
  [{ id: '*', status: 'read' }, /ListGateways has no evidence/],
  [{ id: '', status: 'read' }, /No symbol/],
  [{ id: 'hint', status: 'ignored' }, /not a status/],
  [{ id: 'hint', status: 'unread', reason: ' ' }, /needs a reason/],
  [{ id: 'open', status: 'plumbing', decision: 'exposure' }, /needs a reason/],
  [{ id: 'ListGateways', status: 'read' }, /no evidence of its own/],
  [{ id: 'hint', status: 'read', decision: 'former' }, /Choose from exposure and owner/],
  [{ id: 'hint', status: 'read', ledger: 'y' }, /no ledger "y"/],
  [{ id: 'example.com/exposure', status: 'read', excuse: ['other'], reason: 'r' }, /values are: "legacy" and "public"/],
  [{ id: 'example.com/exposure', status: 'read', excuse: ['public'] }, /needs a reason/],
])('refuses %j', async (ruling, message) => {
  expect(await decide(tree, ruling)).toMatchObject({
    report: { conclusion: 'error', findings: [{ code: 'usage', message: expect.stringMatching(message) }] },
    edits: [],
  });
});

test('accept records the pinned commits and values of one decision, and no status', async () => {
  const { exposure, owner } = decisionsAfter(await accept(tree, { decision: 'exposure' }));
  expect(exposure.accepted[1]).toEqual({ ref: 'v2.0.0', commit: '2'.repeat(40), entry: 'gateway:Router.Exposure' });
  expect(exposure.symbols['flag:open'].acceptedValues).toBeUndefined();
  expect(exposure.symbols['lookup:ListGateways'].status).toBe('undecided');
  expect(owner.accepted).toEqual([]);
});

const notesOf = async (id, on = tree) => (await decide(on, { id, status: 'plumbing', reason: 'Logs.' })).report.notes;

test('a pattern touches only what is undecided, and says what that was', async () => {
  expect(await notesOf('*')).toEqual([
    'annotation:example.com/exposure-hint is now plumbing in exposure.',
    'lookup:ListGateways is now plumbing in exposure.',
    'flag:open is now plumbing in owner.',
  ]);
  expect(await notesOf('example.com/*')).toEqual(['annotation:example.com/exposure-hint is now plumbing in exposure.']);
  expect(await notesOf('*/exposure')).toEqual(['Nothing that fits is undecided, so nothing was changed.']);
});

test.each([[['flag:open', 'lookup:*', 'open']], ['flag:open,lookup:*']])('takes several ids: %j', async (ids) => {
  expect(await notesOf(ids)).toEqual([
    'flag:open is now plumbing in exposure and owner.',
    'lookup:ListGateways is now plumbing in exposure.',
  ]);
});

test.each([
  ['annotation:*', 'annotation:*'],
  ['annotation:example.com/*', 'example.com/*'],
  ['unresolved:f(a,b)', 'f(a,b)'],
])('the id %s keeps its stars and commas', async (id, query) => {
  const odd = memoryTree({
    '.github/pinledger.yml': config,
    '.github/pinledger/x.yml': before.replace('annotation:example.com/exposure:', `"${id}":`),
  });
  expect(await notesOf(query, odd)).toEqual([`${id} is now plumbing in exposure.`]);
});
