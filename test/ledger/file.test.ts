import { readFileSync } from 'node:fs';
import { editLedger, parseLedger } from '../../src/ledger/file.js';

const text = readFileSync(new URL('fixtures/format-1.yml', import.meta.url), 'utf8');

test('format 1 opens whole, and every scalar keeps its text', () => {
  const file = parseLedger('x', text);
  expect(Object.keys(file.ledger.versions)).toEqual(['1.10', '2.0.0']);
  expect(file.ledger.versions['1.10'].commit).toBe('1'.repeat(40));
  expect(file.ledger.decisions.exposure.symbols['flag:open']).toMatchObject({
    default: 'false',
    acceptedValues: ['false'],
  });
  expect(file.ledger.decisions.former.retired).toBe(true);
  expect(editLedger('x', file, file.ledger)).toEqual([]);
  expect(parseLedger('x', editLedger('x', undefined, file.ledger)[0].after).ledger).toEqual(file.ledger);
});

test('true may be written in any case', () => {
  const { ledger } = parseLedger('x', text.replaceAll('retired: true', 'retired: True'));
  expect(ledger.decisions.former.retired).toBe(true);
});

test('a key left blank is no key', () => {
  const { ledger } = parseLedger('x', text.replace('reason: Never set in production.', 'reason:'));
  expect(ledger.decisions.exposure.symbols['flag:open'].reason).toBeUndefined();
});

test.each([
  ['a later format', 'version: 1', 'version: 2', 2, /Upgrade pinledger/],
  ['a misspelt key', 'reason: Never', 'reson: Never', 48, /Did you mean `reason`/],
  ['an unknown status', 'status: unread', 'status: ignored', 47, /one of: read, unread, plumbing, undecided/],
  ['an id with no kind', 'lookup:ListGateways', 'ListGateways', 54, /kind:name/],
  ['a short commit', `commit: ${'2'.repeat(40)}`, 'commit: 2222222', 16, /in full/],
  [
    'a merge conflict',
    'chart: tollgate',
    '<<<<<<< HEAD\nchart: a\n=======\nchart: b\n>>>>>>> main',
    4,
    /merge conflict/,
  ],
  ['a second document', 'decisions:', '---\ndecisions:', 18, /more than one/],
])('refuses %s on its line', (_, from, to, line, message) => {
  expect(() => parseLedger('x', text.replace(from, to))).toThrow(
    expect.objectContaining({
      code: 'invalid-ledger',
      file: '.github/pinledger/x.yml',
      line,
      message: expect.stringMatching(message),
    }),
  );
});
