import { acceptDecision } from '../../src/ledger/accept.js';
import { reconcile } from '../../src/ledger/reconcile.js';
import { driftsOf } from '../../src/ledger/value-drift.js';
import { asked, commitOf, ENTRY, FLAG, KEY, reviewed, symbolsOf, synced, version } from '../support/ledger.js';

const changed = { unreviewed: { since: commitOf(1), changes: [] } };
const without = (id) => ({ symbols: { [id]: undefined } });

test('keeps all that a person wrote while a symbol is retired, and when it is back', () => {
  const written = { status: 'read', reason: 'r', evidence: 'e', policy: 'p', rule: 'u', excused: { open: 'x' } };
  const first = reviewed(undefined, version('1.0'));
  Object.assign(symbolsOf(first)[KEY], written);
  const gone = synced(first, version('2.0', undefined, without(KEY)));
  expect(symbolsOf(gone)[KEY]).toEqual({ ...written, retired: true });
  expect(symbolsOf(synced(gone, version('1.0')))[KEY]).toEqual(written);
});

test('an accepted commit keeps where its entry stood when the configuration names another', () => {
  const facts = { chart: 'tollgate', entries: { exposure: 'router:Exposure' }, versions: [version('2.0')] };
  expect(reconcile(reviewed(undefined, version('1.0')), facts).decisions.exposure.accepted).toEqual([
    { ref: 'v1.0', commit: commitOf(1), entry: ENTRY },
    { ref: 'v2.0', commit: commitOf(2) },
  ]);
});

test('does not bring back acceptances that were all taken out by hand', () => {
  const ledger = reviewed(undefined, version('1.0'));
  ledger.decisions.exposure.accepted = [];
  expect(asked(synced(ledger, version('1.0')))).toEqual(['logic-changed']);
});

test('two charts of one commit are accepted once', () => {
  const first = reviewed(undefined, version('1.0'));
  const ledger = reviewed(first, version('2.0', { a: 'private' }, changed), version('2.1', { b: 'private' }, changed));
  expect(ledger.decisions.exposure.accepted.map(({ ref }) => ref)).toEqual(['v1.0', 'v2.0']);
});

describe('a value that was reviewed, and then replaced', () => {
  const at = (label, value) => version(label, { production: value });
  const history = (...versions) => versions.reduce((ledger, each) => reviewed(ledger, each), undefined);
  const nowPublic = () => history(at('1.0', 'private'), at('2.0', 'public'));

  test.each([
    ['a rollback', [at('1.0', 'private')]],
    ['a rollback and a roll forward', [at('1.0', 'private'), at('2.0', 'public')]],
    ['a change that is undone', [at('2.0', 'other'), at('2.0', 'public')]],
    ['a change that is undone after a rollback', [at('1.0', 'private'), at('1.0', 'other'), at('1.0', 'private')]],
  ])('needs no review after %s', (_, steps) => {
    expect(asked(steps.reduce((ledger, step) => synced(ledger, step), nowPublic()))).toEqual([]);
  });

  test.each([
    ['the values alone', [at('2.0', 'private')]],
    ['a bump to a new release', [at('3.0', 'private')]],
    ['a new chart of the same source', [at('2.1', 'private')]],
    ['way of a value that was never accepted', [at('2.0', 'other'), at('2.0', 'private')]],
    ['a new environment', [version('2.0', { production: 'public', staging: 'private' })]],
  ])('needs a review when it comes back by %s, however often it is synced', (_, steps) => {
    const ledger = steps.reduce((previous, step) => synced(previous, step), nowPublic());
    expect(asked(ledger)).toEqual(['value-drift']);
    expect(synced(ledger, steps.at(-1))).toEqual(ledger);
  });

  test('comes back with a rollback over several releases, or to an older chart of the same source', () => {
    const ledger = history(at('1.0', 'a'), at('2.0', 'b'), at('3.0', 'c'), at('3.1', 'd'));
    expect(asked(synced(ledger, at('1.0', 'a')))).toEqual([]);
    expect(asked(synced(ledger, at('3.0', 'c')))).toEqual([]);
  });
});

describe('with two environments', () => {
  const apart = (label) =>
    reviewed(undefined, version('1.0', { production: 'private' }), version(label, { staging: 'public' }));

  test.each(['2.0', '1.1'])('promoting %s brings its value along', (label) => {
    expect(asked(synced(apart(label), version(label, { production: 'public', staging: 'public' })))).toEqual([]);
  });

  test('renaming one asks nothing', () => {
    const renamed = [version('1.0', { production: 'private' }), version('2.0', { canary: 'public' })];
    expect(asked(synced(apart('2.0'), ...renamed))).toEqual([]);
  });

  test('only the one that gave a value up can roll back to it', () => {
    const ledger = reviewed(apart('2.0'), version('1.0'), version('3.0', { staging: 'private' }));
    const rollback = [version('1.0'), version('2.0', { staging: 'public' })];
    const promotion = [version('2.0', { production: 'public' }), version('3.0', { staging: 'private' })];
    expect(asked(synced(ledger, ...rollback))).toEqual([]);
    expect(asked(synced(ledger, ...promotion))).toEqual(['value-drift']);
  });

  test.each([
    [{ prod: 'private', 'eu-stage': 'public' }, []],
    [{ prod: 'private', 'eu-staging-1': 'public', 'eu-edge': 'private' }, ['eu-edge']],
    [{ prod: 'private', stage: 'public', live: 'public' }, ['stage', 'live']],
    [{ prod: 'private', 'prod-us': 'public' }, ['prod-us']],
    [{ 'eu-stage': 'public', 'eu-production': 'public' }, ['all']],
  ])('a name that went is handed to one that came, at most: %j', (values, waiting) => {
    const ledger = reviewed(undefined, version('1.0', { prod: 'private', 'eu-staging': 'public' }));
    const drifts = driftsOf(symbolsOf(synced(ledger, version('1.0', values)))[FLAG]);
    expect(drifts.map(({ environment = 'all' }) => environment)).toEqual(waiting);
  });
});

test('a value that was deleted by hand is not accepted by the next sync', () => {
  const ledger = reviewed(undefined, version('1.0'));
  symbolsOf(ledger)[FLAG].value = undefined;
  expect(asked(synced(ledger, version('1.0', { production: 'public' })))).toEqual(['value-drift']);
});

test('accept does not settle the value of a retired symbol, which nobody was shown', () => {
  const drifted = synced(reviewed(undefined, version('1.0')), version('1.0', { production: 'public' }));
  const gone = synced(drifted, version('2.0', undefined, without(FLAG)));
  expect(acceptDecision(gone, gone.decisions.exposure)).toEqual([]);
  expect(asked(synced(gone, version('1.0', { production: 'public' })))).toEqual(['value-drift']);
});

test.each([
  ['reviewed', 'private', []],
  ['waiting', 'other', ['value-drift']],
])("an older ledger's list of every accepted value still says that one is %s", (_, value, codes) => {
  const ledger = reviewed(undefined, version('1.0'));
  Object.assign(symbolsOf(ledger)[FLAG], { value, acceptedValues: ['public', 'private'] });
  expect(asked(ledger)).toEqual(codes);
  expect(asked(synced(ledger, version('1.0', { production: value })))).toEqual(codes);
  expect(asked(synced(ledger, version('1.0', { production: 'public' })))).toEqual(['value-drift']);
});

test('the reason for keeping a dropped input ends when the input returns', () => {
  const without = version('2.0', undefined, { symbols: { [KEY]: undefined } });
  const dropped = reviewed(reviewed(undefined, version('1.0')), without);
  symbolsOf(dropped)[KEY].keptBecause = 'We roll back next week.';
  expect(symbolsOf(synced(dropped, without))[KEY].keptBecause).toBeDefined();
  expect(symbolsOf(synced(synced(dropped, version('1.0')), without))[KEY].keptBecause).toBeUndefined();
});

describe('an input that is not found under its id', () => {
  const [OLD, NEW] = ['field:ClassOptions.Ignore', 'field:Options.Ignore'];
  const before = reviewed(undefined, version('1.0', undefined, { symbols: { [OLD]: {} } }));

  test('keeps its status through the rename of its Go type, and through a rollback', () => {
    const renamed = [{ before: OLD, after: NEW }];
    const after = synced(before, version('2.0', undefined, { symbols: { [NEW]: {} }, renamed }));
    expect(symbolsOf(after)[NEW]).toMatchObject({ status: 'unread', reason: 'Unused.' });
    expect(asked(after)).toEqual([]);
    expect(asked(synced(after, version('1.0', undefined, { symbols: { [OLD]: {} } })))).toEqual([]);
  });

  test('keeps what may hide it, until it returns', () => {
    const unseen = [{ symbol: { id: OLD }, behind: ['unresolved:outside.Pick'] }];
    const after = synced(synced(before, version('2.0', undefined, { unseen })), version('2.0'));
    expect(symbolsOf(after)[OLD].why).toContain('may still be read behind unresolved:outside.Pick');
    expect(symbolsOf(synced(after, version('1.0', undefined, { symbols: { [OLD]: {} } })))[OLD].why).toBeUndefined();
  });
});
