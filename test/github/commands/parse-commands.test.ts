import { parseCommands } from '../../../src/github/commands/parse-commands.js';

test.each([
  ['/pinledger', { name: 'help' }],
  ['  /Pinledger  SYNC \r\n', { name: 'sync' }],
  ['/pinledger accept scheme', { name: 'accept', decision: 'scheme' }],
  ['/pinledger read scheme', { name: 'read', id: 'scheme' }],
  ['/pinledger read `flag:x` `a b`', { name: 'read', id: 'flag:x', evidence: 'a b' }],
  [
    '/pinledger unread "unresolved:a \\"b\\"" not "ours", really',
    { name: 'unread', id: 'unresolved:a "b"', reason: 'not "ours", really' },
  ],
  ['/pinledger plumbing x "only logs"', { name: 'plumbing', id: 'x', reason: 'only logs' }],
  ['/pinledger excuse x "a b" never set', { name: 'excuse', id: 'x', value: 'a b', reason: 'never set' }],
  ['```\ncode\n```\n/pinledger check', { name: 'check' }],
  ['> why?\n\n/pinledger explain x', { name: 'explain', id: 'x' }],
  ['see `<!--` and <code>x</code>\n/pinledger prove', { name: 'prove' }],
])('%j is a command', (body, command) => {
  expect(parseCommands(body)).toEqual({ commands: [command], mistakes: [] });
});

test.each([
  'try /pinledger accept',
  '`/pinledger accept`',
  '> /pinledger accept',
  '    /pinledger accept',
  '\t/pinledger accept',
  '/pinledgers accept',
  '```\n/pinledger accept\n```',
  '~~~ text\n```\n/pinledger accept',
  '````\n```\n/pinledger accept\n````',
  '```\n    ```\n/pinledger accept\n```',
  '1. ```\n   /pinledger accept\n   ```',
  '<!--\n/pinledger accept\n-->',
  '<blockquote>\n/pinledger accept\n</blockquote>',
  '<PRE>\n/pinledger accept\n</PRE>',
])('%j is not', (body) => {
  expect(parseCommands(body)).toEqual({ commands: [], mistakes: [] });
});

test.each([
  ['/pinledger acept', 'Did you mean `/pinledger accept [decision]`?'],
  ['/pinledger constructor', '`/pinledger help`'],
  ['/pinledger unread x', '`/pinledger unread <id> <reason>`'],
  ['/pinledger unread x <reason>', '`/pinledger unread <id> <reason>`'],
  ['/pinledger excuse x open <reason>', '`/pinledger excuse <id> <value> <reason>`'],
  ['/pinledger sync please', 'Write `/pinledger sync`'],
  [`/pinledger unread x ${'y'.repeat(2000)}`, 'under 2000 characters'],
  ['/pinledger sync\n'.repeat(101), 'at most 100'],
])('mistake %# is answered with its remedy', (body, remedy) => {
  expect(parseCommands(body)).toEqual({ commands: [], mistakes: [expect.stringContaining(remedy)] });
});
