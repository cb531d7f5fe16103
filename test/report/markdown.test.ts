import fc from 'fast-check';
import { marked } from 'marked';
import { shellWord } from '../../src/core/words.js';
import { verdictOf, verdictOn } from '../../src/github/api/check-run.js';
import { wordedFor } from '../../src/report/markdown-commands.js';
import { changeTable, upstreamDiffs } from '../../src/report/markdown-parts.js';
import { driftNotice, lookAheadNotice } from '../../src/report/markdown-scheduled.js';
import { cut, link, text } from '../../src/report/markdown-text.js';
import { headline, renderOutcome } from '../../src/report/markdown.js';

const error = (code, message = 'x.') => ({ code, severity: 'error', message });
const failing = (...findings) => ({ conclusion: 'fail', findings });

/** A report with `words` wherever a repository's text can be. */
function outcomeWith(words, times = 1) {
  const many = (make) => Array.from({ length: times }, (_, index) => make(`x${words}${index || ''}`));
  const findings = [
    'gate-weakened',
    'reads-dropped-input',
    'test-failed',
    'logic-changed',
    'undecided-symbol',
    'new-reader',
  ].flatMap((code) =>
    many((text) => ({
      ...error(code, text),
      severity: code === 'new-reader' ? 'notice' : 'error',
      file: text,
      line: 1,
    })),
  );
  const upstream = (text) => ({ file: `${text}.go`, line: 1 });
  const report = {
    ...failing(...findings),
    ledgers: many((text) => ({ name: text, chart: text, recorded: ['1'], pinned: [text] })),
    changes: many((text) => ({
      ledger: 'l',
      decision: text,
      kind: 'logic',
      subject: text,
      detail: text,
      diff: text,
      upstream: upstream(text),
    })),
    undecided: many((text) => ({ id: text, kind: 'flag' })),
  };
  return { report, edits: [{ path: 'ledger.yml', before: 'a\n', after: `${words.replaceAll('\r', '')}\n` }] };
}

test.each([
  [failing(error('stale-ledger')), 'The ledger needs a sync'],
  [
    failing(error('stale-ledger'), error('undecided-symbol'), error('value-drift'), error('logic-changed')),
    '1 input to decide and 2 changes to review',
  ],
  [failing(error('gate-weakened'), error('test-failed')), 'The gate is loosened and 1 problem to fix'],
  [
    { conclusion: 'pass', findings: [{ code: 'gate-weakened', severity: 'warning' }] },
    'Passes, but the gate is loosened',
  ],
  [{ conclusion: 'error', findings: [error('timed-out')] }, 'Could not run'],
])('headline %# says what there is to do', (report, expected) => {
  expect(headline(report)).toBe(expected);
});

const logic = (decision, subject) => ({ ledger: 'l', decision, kind: 'logic', subject, detail: 'changed since v1' });

test('a change to review is spelt out where no table row shows it, even beside one that does', () => {
  const findings = [
    error('logic-changed', 'In scheme, pkg:Build changed since v1.'),
    error('logic-changed', 'In owner, pkg:Owns cannot be compared.'),
    error('entry-unused', 'In scheme, pkg:Build has lost all its callers.'),
  ];
  const report = { ...failing(...findings), changes: [logic('scheme', 'pkg:Build')] };
  const summary = renderOutcome({ report, edits: [] }, { controls: 'commit' });
  expect(summary).toMatch(/\/pinledger accept.*cannot be compared.*lost all its callers/s);
  expect(summary).not.toContain('pkg:Build changed');
});

test('the functions of a decision share a row, under the input that they hand on', () => {
  const upstream = { file: 'pkg/flags.go', line: 7, url: 'https://x.example/7' };
  const added = (decision) => ({ ledger: 'l', decision, kind: 'added', subject: 'flag:x', detail: 'on Pod', upstream });
  const changes = [logic('a', 'pkg:Build'), logic('a', 'pkg:New'), added('a'), logic('b', 'pkg:New'), added('b')];
  expect(changeTable(changes).split('\n').slice(2)).toEqual([
    '| **New&nbsp;input** | `flag:x`<br>on Pod · [`flags.go:7`](https://x.example/7) | a<br>b |',
    '| **Logic&nbsp;changed** | `Build` and 1 more function<br>changed since v1 | a |',
    '| **Logic&nbsp;changed** | `New`<br>changed since v1 | b |',
  ]);
});

test('a function whose diff does not fit is still named', () => {
  const changes = [...'ABCDEF'].map((name) => ({ ...logic('a', `pkg:${name}`), diff: '+line\n'.repeat(400) }));
  expect(upstreamDiffs(changes)).toMatch(/`pkg:A`\n\n```diff.*more\.\n\n- `pkg:C`\n- `pkg:D`\n- `pkg:E`\n- `pkg:F`/s);
});

test.each([
  ['flag:x', 'open', '/pinledger excuse flag:x open <reason>'],
  ['unresolved:a b', "it's $&", `/pinledger excuse "unresolved:a b" "it's $&" <reason>`],
])('the remedy for a missing value of %s is a comment', (id, value, command) => {
  const message = `Or run \`pinledger decide ${shellWord(id)} read --excuse ${shellWord(value)} --reason <why>\`.`;
  expect(wordedFor('commit', [error('missing-value', message)])[0].message).toBe(`Or comment \`${command}\`.`);
});

test("a repository's text stays text", () => {
  const pieces = [
    '`',
    '```',
    '|',
    '\\',
    '\n',
    '\r',
    '\u2028',
    ' ',
    '@team',
    '#1',
    '<img src=x>',
    '</details>',
    '<!--',
    '[a](http://x.example)',
    'http://x.example',
    '**',
    '_',
    '~~',
    '/approve',
    '# ',
    '&#64;a',
    'a',
  ];
  const words = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
  const html = (text) => marked.parse(renderOutcome(outcomeWith(text), { controls: 'commit' }));
  const shape = (page) => page.match(/<(?!\/?(code|pre|p)\b)[^>]*>/g).join('');
  fc.assert(
    fc.property(words, (text) => {
      const page = html(text);
      expect(shape(page)).toBe(shape(html('plain')));
      expect(page.replace(/<code.*?<\/code>/gs, '')).not.toMatch(/@\w|(?<!&)#\d/);
      expect(page).not.toMatch(/\n *\/approve/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('commands and URLs in a message are code, so that they can be copied', () => {
  expect(text('Run `a_b` on https://x.example/a_b. Or a_b.')).toBe('Run `a_b` on `https://x.example/a_b`. Or a\\_b.');
});

test('a link goes only to the web, and cannot end itself early', () => {
  expect(link('a', 'javascript:alert(1)')).toBe('a');
  expect(link('a', 'https://x.example/a) b|c')).toBe('[a](https://x.example/a%29%20b%7cc)');
});

test.each([
  ['few and long', '界'.repeat(40_000), 2],
  ['many', '界@_'.repeat(30), 400],
  ['just under each share', 'a'.repeat(900), 9],
])("findings that are %s stay inside GitHub's limits, with room for the comment's memory", (_, words, times) => {
  const outcome = outcomeWith(words, times);
  const { output } = verdictOf(outcome, { controls: 'commit', linkTo: ({ file }) => `https://x.example/${file}` });
  expect(Buffer.byteLength(output.summary)).toBeLessThan(55_000);
  expect(output.summary).toContain('What to do');
  expect(output.annotations).toHaveLength(Math.min(50, times * 6));
  const findings = Array.from({ length: 400 }, (_, line) => ({
    ...error('key-dropped', `${line} ${words}`),
    symbol: 'a',
    file: 'a',
    line,
  }));
  const review = {
    report: failing(...findings),
    edits: [{ path: 'a', before: '', after: 'a\n'.repeat(3000) }],
    blocks: false,
  };
  const both = verdictOn({ gate: outcome, review }, { controls: 'commit' }).output;
  expect(Buffer.byteLength(both.summary)).toBeLessThan(55_000);
  expect(both.summary).toMatch(/What to do.*### Review.*`\/pinledger fix`/s);
  for (const { title, body } of [driftNotice(outcome.report), lookAheadNotice(outcome.report, review.report)]) {
    expect(title.length).toBeLessThan(256);
    expect(Buffer.byteLength(body)).toBeLessThan(55_000);
  }
});

test.each(['line\n'.repeat(10_000), 'line\r/approve\n'])(
  'patch %# is left out, as it cannot be shown whole',
  (after) => {
    const outcome = { report: failing(error('stale-ledger')), edits: [{ path: 'ledger.yml', after }] };
    const summary = renderOutcome(outcome, { controls: 'commit' });
    expect(summary).toContain('does not fit');
    expect(summary).not.toContain('+line');
  },
);

test('text is cut between characters', () => {
  expect([cut('a😀😀', 9), cut('a😀😀', 8), cut('a😀😀', 7)]).toEqual(['a😀😀', 'a😀…', 'a…']);
});

test('a dropped input that the policy reads comes first, with the comment that excuses it', () => {
  const message = 'Take it out, or run `pinledger decide label:a plumbing --reason <why it stays>`.';
  const report = failing(error('logic-changed'), { ...error('reads-dropped-input', message), symbol: 'label:a' });
  expect(headline(report)).toBe('The policy reads 1 dropped input and 1 change to review');
  expect(renderOutcome({ report, edits: [] }, { controls: 'commit' })).toMatch(
    /^\*\*The controller dropped[^#]*comment `\/pinledger plumbing label:a <reason>`/,
  );
});

test('a renamed prefix is one finding, one row and one command, beside the keys that the policy has', () => {
  const keys = (n) => ({ symbol: `annotation:old.example.com/key${n}`, replacedBy: `annotation:example.com/key${n}` });
  const all = Array.from({ length: 40 }, (_, n) => keys(n));
  const policies = [{ name: 'owners', file: 'p.yaml', line: 7 }];
  const report = {
    ...failing(
      ...all.slice(0, 2).map((each) => ({ ...error('reads-dropped-input', each.symbol), ...each, policies })),
      ...all.map(({ replacedBy }) => ({ ...error('undecided-symbol'), symbol: replacedBy })),
    ),
    changes: all.flatMap(({ symbol, replacedBy }) => [
      { ledger: 'l', decision: 'd', kind: 'removed', subject: symbol, detail: '', replacedBy },
      { ledger: 'l', decision: 'd', kind: 'added', subject: replacedBy, detail: '' },
    ]),
    undecided: all.map(({ replacedBy }) => ({ id: replacedBy, kind: 'annotation' })),
  };
  const lines = renderOutcome({ report, edits: [] }, { controls: 'commit' }).split('\n');
  expect(lines.filter((line) => line.includes('example.com'))).toEqual([
    expect.stringMatching(/^- The controller renamed its prefix.*Rename key0 and key1 in the policy/),
    '| **Renamed** | `old.example.com/ → example.com/`<br>40 keys moved to the new prefix | d |',
    '/pinledger read annotation:example.com/key0',
    '/pinledger read annotation:example.com/key1',
    '/pinledger unread annotation:example.com/* <reason>',
  ]);
});
