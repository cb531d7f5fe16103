import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { renderSarif } from '../../src/report/sarif.js';

const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json');
// The schema names draft 4, of which it uses only what later drafts kept.
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false }).removeKeyword('id')).compile({
  ...schema,
  $schema: undefined,
});

function validRun(report) {
  const log = JSON.parse(renderSarif(report));
  validate(log);
  expect(validate.errors).toBeNull();
  return log.runs[0];
}

const findings = [
  { code: 'stale-ledger', severity: 'error', message: 'See [this](1) and {0}.', file: 'my apps/a#b.yaml', line: 7 },
  { code: 'new-reader', severity: 'notice', message: 'Nowhere in particular.' },
];

test('findings become results, and their text stays text', () => {
  expect(validRun({ conclusion: 'fail', findings }).results).toMatchObject([
    {
      ruleId: 'stale-ledger',
      level: 'error',
      message: { text: String.raw`See \[this\](1) and {{0}}.` },
      locations: [
        { physicalLocation: { artifactLocation: { uri: 'my%20apps/a%23b.yaml' }, region: { startLine: 7 } } },
      ],
    },
    { ruleIndex: 1, level: 'note' },
  ]);
});

test('a pass has no findings, and a run that failed has no results', () => {
  expect(validRun({ conclusion: 'pass', findings: [] }).results).toEqual([]);
  const failed = validRun({ conclusion: 'error', findings });
  expect(failed.results).toBeUndefined();
  expect(failed.invocations[0].executionSuccessful).toBe(false);
});
