import { stalenessInTree } from '../../../src/gate/verdicts/staleness.js';
import { ENTRY, reviewed, version } from '../../support/ledger.js';

const ledger = () =>
  reviewed(undefined, version('1.0', { production: 'a', staging: 'a' }), version('2.0', { development: 'a' }));
const recorded = { production: '1.0', staging: '1.0', development: '2.0' };

function staleness(versions, { chart = 'tollgate', of = ledger() } = {}) {
  const watch = { chart, decisions: { exposure: ENTRY }, placeOf: () => ({ file: 'config' }) };
  const pins = Object.entries(versions).map(([environment, version]) => ({ environment, version, file: environment }));
  return stalenessInTree({ watch, pins }, { path: 'ledger', ledger: of, lineOf: () => 1 });
}

test('a new environment at a listed version is not stale', () => {
  expect(staleness({ ...recorded, canary: '2.0' })).toEqual([]);
});

test.each([
  ['a pin that moves between two listed versions', { ...recorded, staging: '2.0' }, 'staging'],
  ['a new environment at a new version', { ...recorded, canary: '3.0' }, 'canary'],
  ['a version that is no longer pinned', { production: '1.0' }, 'ledger'],
])('%s is stale', (_, versions, file) => {
  expect(staleness(versions)).toMatchObject([{ cause: 'bump', file }]);
});

test('the ledger of another chart is stale, and no bump', () => {
  expect(staleness(recorded, { chart: 'other' })).toMatchObject([{ cause: 'other', file: 'config' }]);
});

test('so is a decision that has been emptied by hand', () => {
  const emptied = ledger();
  emptied.decisions.exposure.symbols = {};
  expect(staleness(recorded, { of: emptied })).toMatchObject([{ cause: 'other', file: 'ledger' }]);
});
