import { ANALYSER_REVISION } from '../../../src/derive/revision.js';
import { downgradeAfterUpgrade, isFromUpgrade } from '../../../src/gate/verdicts/upgrade.js';
import { openQuestions } from '../../../src/ledger/verdicts.js';
import { FLAG, KEY, locate, reviewed, synced, version } from '../../support/ledger.js';

const NEW_KEY = 'label:tier';
const before = reviewed(undefined, version('1.0'));
const seeing = (symbols, value = 'private') => synced(before, version('1.0', { production: value }, { symbols }));

function severity(code, symbol, ledger, known = []) {
  const finding = { code, symbol, severity: 'error', message: '' };
  return downgradeAfterUpgrade([finding], { ledger: before, findings: known }, { ledger, changes: [] })[0].severity;
}

test.each([
  ['a new input', 'undecided-symbol', NEW_KEY, seeing({ [NEW_KEY]: {} })],
  ['a new compared value', 'missing-value', KEY, seeing({ [KEY]: { values: ['open'] } })],
  ['a default that is now understood', 'value-drift', FLAG, seeing({ [FLAG]: { default: 'public' } }, 'public')],
])('%s only warns, unless the ledger fails on it as it stands', (_, code, symbol, ledger) => {
  expect(severity(code, symbol, ledger)).toBe('warning');
  expect(severity(code, symbol, ledger, [{ code, symbol }])).toBe('error');
});

test.each([
  ['an input that was known', 'undecided-symbol', KEY, seeing({})],
  ['a compared value that was known', 'missing-value', KEY, seeing({})],
  ['a changed value', 'value-drift', FLAG, seeing({}, 'public')],
  ['a changed value beside a new default', 'value-drift', FLAG, seeing({ [FLAG]: { default: 'private' } }, 'public')],
])('%s stays an error', (_, code, symbol, ledger) => {
  expect(severity(code, symbol, ledger)).toBe('error');
});

test.each([
  ['only warn', { b: 'public', c: 'private' }, 'warning'],
  ['stay an error where a value changed too', { b: 'public', c: 'public' }, 'error'],
  ['stay an error where two values were swapped', { '#1': 'public', '#2': 'private' }, 'error'],
])('environments that got other names %s', (_, environments, expected) => {
  const recorded = reviewed(undefined, version('1.0', { '#1': 'private', '#2': 'public' }));
  const live = { ledger: synced(recorded, version('1.0', environments)), changes: [] };
  const findings = downgradeAfterUpgrade(openQuestions(live.ledger, locate), { ledger: recorded, findings: [] }, live);
  expect(findings).toMatchObject([{ code: 'value-drift', severity: expected }]);
});

test.each([
  ['nothing', { preset: 'edge@new' }, []],
  ['the analyser', { preset: 'edge@new', analyser: ANALYSER_REVISION - 1 }, ['facts']],
  ['the edition of the preset', { preset: 'edge@old' }, ['decisions', 'facts']],
  ['the choice of preset', { preset: 'other@old' }, []],
])('the staleness that an upgrade explains where %s changed', (_, recorded, causes) => {
  const watch = { preset: 'edge', presetStamp: 'edge@new' };
  const explains = (cause) => isFromUpgrade(cause, watch, { ...before, ...recorded });
  expect(['bump', 'decisions', 'facts', 'other'].filter(explains)).toEqual(causes);
});
