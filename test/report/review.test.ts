import { reviewHeadline, reviewMarkdown } from '../../src/report/review-markdown.js';
import { reviewText } from '../../src/report/review-text.js';

const bump = (chart) => ({
  chart,
  from: '1.0.0',
  to: '2.0.0',
  source: 'https://github.com/example/tollgate',
  limits: [],
  gaps: [{ name: 'example.com/library', why: 'not found' }],
  others: [{ kind: 'added', id: 'flag:retries' }],
});
const finding = (message, more = {}) => ({
  code: 'key-dropped',
  severity: 'error',
  chart: 'chart-0',
  message,
  file: 'a.yaml',
  line: 1,
  upstream: { file: 'main.go', line: 2, url: 'https://github.com/example/tollgate/blob/c/main.go#L2' },
  ...more,
});
const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(index));
const outcome = (findings, bumps = [bump('chart-0')]) => ({
  report: { conclusion: 'fail', findings, bumps },
  edits: [{ path: 'a.yaml', before: 'a\n', after: 'b\n' }],
});
const text = (given, all = false) => reviewText(given, { command: 'pinledger review', all, colour: false });
const crowded = outcome(
  many(900, (index) => finding(`Key ${index} is gone.`)),
  many(60, (index) => bump(`chart-${index}`)),
);

test('however much there is, it fits one screen and says what it left out', () => {
  expect(text(crowded).split('\n').length).toBeLessThan(50);
  expect(text(crowded)).toMatch(/--all shows \d+ more findings and 48 more charts/);
  expect(text(crowded, true)).toMatch(/Key 899 is gone[^]*added +flag:retries\n +not read example.com\/library/);
  expect(Buffer.byteLength(reviewMarkdown(crowded, { howToFix: 'Fix it.' }))).toBeLessThan(35_000);
});

test('one thing that is said of many lines is said once', () => {
  const said = outcome(many(5, (line) => finding('It is gone.', { line: line + 1 })));
  expect(text(said)).toContain('error key-dropped  a.yaml:1, a.yaml:2 and 3 more\n  It is gone.');
  expect(text(said)).toContain('chart-0 1.0.0 → 2.0.0: 1 error; 1 other change; 1 part of the source not read.');
  expect(reviewHeadline(said.report)).toBe('1 error for this repository');
});

test("a repository's text stays text", () => {
  const hostile = outcome(
    [finding('<img> @octocat \u001b[2J', { severity: 'notice', waived: '[x](y)' })],
    [bump('<b>')],
  );
  expect(reviewMarkdown(hostile, { howToFix: '' })).not.toMatch(/(?<!\\)<(img|b)>|@octocat|\[x\]\(/);
  expect(text(hostile, true)).not.toContain('\u001b');
});

test('the patch in Markdown leaves out a file that is not UTF-8, and names it', () => {
  const given = outcome([finding('It is gone.')]);
  given.edits.push({ path: 'wide.yaml', before: 'a\n', after: 'b\n', original: Buffer.from('\ufeffa\n', 'utf16le') });
  const markdown = reviewMarkdown(given, { howToFix: 'Fix it.' });
  expect(markdown).toMatch(/not UTF-8: `wide.yaml`[^]*Renames in 1 file[^]*\+\+\+ b\/a.yaml/);
  expect(markdown).not.toContain('b/wide.yaml');
});
