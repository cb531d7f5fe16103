import fc from 'fast-check';
import { marked } from 'marked';
import { parseCommands } from '../../../src/github/commands/parse-commands.js';
import { readCommand } from '../../../src/report/markdown-commands.js';
import { oneLine } from '../../../src/report/markdown-text.js';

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
  ["/pinledger plumbing 'field:*,env:*' logs", { name: 'plumbing', id: 'field:*,env:*', reason: 'logs' }],
  ['/pinledger plumbing x "only logs"', { name: 'plumbing', id: 'x', reason: 'only logs' }],
  ['/pinledger excuse x "a b" never set', { name: 'excuse', id: 'x', value: 'a b', reason: 'never set' }],
  ['```\ncode\n```\n/pinledger check', { name: 'check' }],
  ['> why?\n/pinledger sync', { name: 'sync' }],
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
  '<!-- a --> <!--\n/pinledger accept',
  '1. ```\n```\n/pinledger accept',
  '<blockquote>\n</blockquote><pre>\n/pinledger accept',
  '<blockquote>\n/pinledger accept\n</blockquote>',
  '<PRE>\n/pinledger accept\n</PRE>',
])('%j is not', (body) => {
  expect(parseCommands(body)).toEqual({ commands: [], mistakes: [] });
});

test.each([
  ['/pinledger acept', 'Did you mean `/pinledger accept [decision]`?'],
  ['/pinledger constructor', '`/pinledger help`'],
  ['/pinledger unread x', '`/pinledger unread <id> <reason>`'],
  ['/pinledger unread x ""', '`/pinledger unread <id> <reason>`'],
  ['/pinledger unread x <reason>', '`/pinledger unread <id> <reason>`'],
  ['/pinledger excuse x open <reason>', '`/pinledger excuse <id> <value> <reason>`'],
  ['/pinledger sync please', 'Write `/pinledger sync`'],
  [`/pinledger unread x ${'y'.repeat(2000)}`, 'under 2000 characters'],
  ['/pinledger sync\n'.repeat(101), 'at most 100'],
])('mistake %# is answered with its remedy', (body, remedy) => {
  expect(parseCommands(body)).toEqual({ commands: [], mistakes: [expect.stringContaining(remedy)] });
});

describe('any comment', () => {
  const seeded = { seed: 1, numRuns: 1000 };
  const joined = (piece, separator) => fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(separator));
  const markup = fc.constantFrom(
    ...['`', '```', '````', '~~~', '<!--', '-->', '<pre>', '</pre>', '<blockquote>', '</blockquote>'],
    ...['> ', '- ', '1. ', ' ', '   ', '    ', '\t', '\\', '"', 'x', '@someone', '<id>'],
  );

  test('gives commands, or mistakes that mention nobody', () => {
    const name = fc.constantFrom('read', 'unread', 'excuse', 'accept', 'explain', 'sync', '');
    const rest = joined(fc.oneof(markup, fc.string({ unit: 'binary', maxLength: 4 })), '');
    const line = fc.tuple(name, rest, rest).map((words) => `/pinledger ${words.join(' ')}`);
    const property = fc.property(line, (body) => {
      const { commands, mistakes } = parseCommands(body);
      expect(commands.length + mistakes.length).toBe(1);
      for (const { id, reason } of commands) expect([id, reason]).not.toContain('');
      for (const mistake of mistakes)
        expect(marked.parse(mistake).replace(/<code>.*?<\/code>/gs, '')).not.toContain('@');
    });
    fc.assert(property, seeded);
  });

  test.each([
    ['```', '```'],
    ['~~~ text', '~~~'],
    ['<!--', '-->'],
    ['<!-- a --> <!--', '-->'],
    ['<pre>', '</pre>'],
    ['<pre></pre><pre>', '</pre>'],
    ['<blockquote>', '</blockquote>'],
  ])('gives no command after %j until %j', (opening, closing) => {
    const inside = joined(fc.oneof(markup, fc.constant('\n')), '').filter((text) => !text.includes(closing));
    const property = fc.property(inside, (text) => {
      const body = `/pinledger sync\n\n${opening}\n${text}\n/pinledger accept`;
      expect(parseCommands(body)).toEqual({ commands: [{ name: 'sync' }], mistakes: [] });
    });
    fc.assert(property, { ...seeded, numRuns: 200 });
  });

  test('that a report suggests is read back with its id', () => {
    const property = fc.property(
      joined(fc.oneof(markup, fc.string({ unit: 'grapheme', maxLength: 3 })), ''),
      (name) => {
        const id = oneLine(`label:${name}`);
        const line = readCommand({ id, kind: 'label' }, 'commit');
        expect(parseCommands(line).commands).toEqual([{ name: 'read', id }]);
      },
    );
    fc.assert(property, seeded);
  });
});
