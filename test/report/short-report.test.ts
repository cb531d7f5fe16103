import { renderShortReport } from '../../src/report/short-report.js';

const ledgers = [
  { name: 'edge', chart: 'tollgate', recorded: ['1.0.0'], pinned: ['2.0.0'], decisions: 1, symbols: 40 },
];
const numbers = (length) => Array.from({ length }, (_, index) => index);
const [oldKey, newKey] = ['old.example.com', 'example.com'].map((domain) => (n) => `annotation:${domain}/key${n}`);
const error = (code, symbol, more) => ({
  code,
  severity: 'error',
  ledger: 'edge',
  symbol,
  message: `About ${symbol}.`,
  ...more,
});
const change = (kind, subject, more) => ({ ledger: 'edge', decision: 'open', kind, subject, detail: 'so', ...more });
const inPolicy = (line) => ({ file: 'p.yaml', line, policies: [{ name: 'owners', file: 'p.yaml', line }] });
const linesOf = (findings, changes, patch) =>
  renderShortReport({ conclusion: 'fail', ledgers, findings, changes, patch }, false).split('\n');

test('a renamed prefix is one cause, and the policy that it breaks comes first', () => {
  const findings = [
    ...numbers(40).flatMap((n) => [error('undecided-symbol', newKey(n)), error('symbol-removed', oldKey(n))]),
    ...numbers(2).map((n) => error('reads-dropped-input', oldKey(n), { replacedBy: newKey(n), ...inPolicy(n + 7) })),
  ];
  const changes = numbers(40).flatMap((n) => [
    change('removed', oldKey(n), { replacedBy: newKey(n) }),
    change('added', newKey(n)),
  ]);
  expect(linesOf(findings, changes, '+x\n'.repeat(200))).toEqual([
    'error reads-dropped-input  p.yaml:7',
    '  The controller renamed its prefix: old.example.com/ → example.com/. Rename key0 and key1 in the policy.',
    '  In the policy owners (p.yaml:7,8).',
    '',
    'edge: tollgate 1.0.0 → 2.0.0',
    '  renamed    old.example.com/ → example.com/  40 keys moved to the new prefix',
    '',
    'error undecided-symbol',
    '  40 inputs have no status:',
    '    40 keys from old.example.com/ → example.com/',
    expect.stringContaining('`pinledger decide`'),
    '',
    'error symbol-removed',
    expect.stringContaining('`pinledger accept`'),
    '',
    expect.stringContaining('--verbose'),
    '',
    'Fails: 3 errors.',
  ]);
});

test('a change to what the policy reads keeps its own finding', () => {
  const ids = ['flag:a', 'flag:b', 'flag:c'];
  const findings = ids.map((id) => error('symbol-changed', id, id === 'flag:c' && inPolicy(3)));
  const lines = linesOf(
    findings,
    ids.map((id) => change('changed', id)),
  );
  expect(lines.slice(0, 3)).toEqual([
    'error symbol-changed  p.yaml:3',
    '  About flag:c.',
    '  In the policy owners (p.yaml:3).',
  ]);
  expect(lines.at(-1)).toBe('Fails: 2 errors.');
});

test('offline there are no rows to point at, so findings keep their words, and the rest are counted', () => {
  const lines = linesOf(
    numbers(9).map((n) => error('symbol-changed', `flag:f${n}`)),
    [],
  );
  expect(lines).toEqual(
    expect.arrayContaining([
      '  About flag:f4.',
      '… and 4 more symbol-changed errors, behind --verbose.',
      'Fails: 9 errors.',
    ]),
  );
});

test('diffs show their deciding lines, in the room that is left', () => {
  const logic = { diff: '+logged', deciding: numbers(30).map((n) => `+ return ${n}`) };
  const lines = linesOf(
    [error('logic-changed')],
    numbers(20).map((n) => change('logic', `.:f${n}`, logic)),
  );
  expect(lines).toEqual(expect.arrayContaining(['Upstream, in .:f0', '+ return 0', '… and 19 more lines']));
  expect(lines).not.toContain('+logged');
  expect(lines.length).toBeLessThanOrEqual(60);
});

test('a small patch is shown', () => {
  expect(linesOf([error('stale-ledger')], [], '+ref: v2\n')).toContain('+ref: v2');
});
