import { sourceNotices } from '../../../src/gate/verdicts/source-notices.js';

const watch = { placeOf: () => ({ file: 'config' }) };
const readBy = (...functions) => ({
  entry: 'gateway:Exposure',
  called: true,
  symbols: [{ name: 'tier' }],
  otherReaders: functions.map((name) => ({ function: name, key: 'tier', at: { file: 'a.go', line: 3 } })),
});
const notices = (before, after) => sourceNotices(watch, 'exposure', 'v2', after, { found: { before } });

test('names only the reader that is new', () => {
  expect(notices(readBy('Log'), readBy('Log', 'Bill'))).toMatchObject([
    { code: 'new-reader', severity: 'notice', message: expect.stringContaining('read by Bill (a.go:3).') },
  ]);
});

test('a reader that was renamed is not new', () => {
  expect(notices(readBy('Log'), readBy('Trace'))).toEqual([]);
});
