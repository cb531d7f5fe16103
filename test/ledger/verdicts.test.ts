import { openQuestions } from '../../src/ledger/verdicts.js';
import { asked, commitOf, KEY, locate, reviewed, symbolsOf, synced, version } from '../support/ledger.js';

const green = () => reviewed(undefined, version('1.0'));

test.each([
  [{ status: 'undecided', reason: 'Later.' }, ['undecided-symbol']],
  [{ status: 'unread' }, ['missing-reason']],
  [{ status: 'plumbing', reason: ' ' }, ['missing-reason']],
  [{ status: 'read', excused: { open: ' ' } }, ['missing-reason']],
  [{ status: 'read', excused: { open: 'Refused elsewhere.' } }, []],
  [{ status: 'undecided', retired: true }, []],
])('%j asks %j', (symbol, codes) => {
  const ledger = green();
  symbolsOf(ledger)[KEY] = symbol;
  expect(asked(ledger)).toEqual(codes);
});

test('a retired decision asks nothing, though the pins have moved on', () => {
  const ledger = green();
  ledger.decisions.former = { entry: 'a:B', retired: true, accepted: [], symbols: { [KEY]: { status: 'undecided' } } };
  expect(asked(ledger)).toEqual([]);
});

test('names the version and environment that wait, and waits still when the explanation is deleted', () => {
  const changes = [{ code: 'symbol-changed', subject: KEY, detail: 'is compared otherwise' }];
  const ahead = version('2.0', { staging: 'private' }, { unreviewed: { since: commitOf(1), changes } });
  const ledger = synced(green(), version('1.0'), ahead);
  expect(openQuestions(ledger, locate)).toMatchObject([
    { code: 'symbol-changed', symbol: KEY, message: expect.stringContaining('at 2.0 (staging)') },
  ]);
  ledger.decisions.exposure.unreviewed = undefined;
  expect(asked(ledger)).toEqual(['logic-changed']);
});
