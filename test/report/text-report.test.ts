import { renderReport } from '../../src/report/text-report.js';

const ledger = {
  name: 'edge',
  chart: 'tollgate',
  recorded: ['1.0.0'],
  pinned: ['1.1.0'],
  decisions: 2,
  symbols: 3,
  tests: 4,
};
const added = {
  ledger: 'edge',
  kind: 'added',
  subject: 'flag:open',
  detail: 'default "no"',
  upstream: { file: 'main.go', line: 9 },
};
const finding = {
  code: 'undecided-symbol',
  severity: 'error',
  message: 'flag:open\u001b[2J has no status.',
  file: 'a.yaml',
  line: 3,
};
const failing = {
  conclusion: 'fail',
  findings: [finding],
  ledgers: [ledger],
  changes: [
    { ...added, decision: 'one' },
    { ...added, decision: 'two' },
  ],
};

test('shows the bump, each change once, the findings and the verdict, with no control characters', () => {
  expect(renderReport(failing, false).split('\n')).toEqual([
    'edge: tollgate 1.0.0 → 1.1.0',
    '  new input  flag:open',
    '             in one and two; default "no"; main.go:9',
    '',
    'error undecided-symbol  a.yaml:3',
    '  flag:open\uFFFD[2J has no status.',
    '',
    'Fails: 1 error.',
  ]);
});

test('a pass says what was examined', () => {
  expect(renderReport({ conclusion: 'pass', findings: [], ledgers: [ledger] }, false)).toMatch(
    /Holds: 3 inputs of 2 decisions accounted for, 4 test rows evaluated\.$/,
  );
});
