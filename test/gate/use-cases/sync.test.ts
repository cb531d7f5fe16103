import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import { load } from 'js-yaml';
import {
  catalogFiles,
  CDN_ORIGIN,
  checkout,
  CONFIG,
  DEFAULT_EXPOSURE,
  EXPOSURE,
  greenCatalogFiles,
  LEDGER,
  PIN,
  startTollgate,
} from '../../support/catalog.js';

let upstream;
let green;
beforeAll(async () => {
  upstream = await startTollgate();
  green = await greenCatalogFiles(upstream);
});
afterAll(() => upstream.close());

const ENTRY = 'gateway:Planner.Exposure';
const STAGING = { file: 'apps/staging.yaml', name: 'staging' };
const decisionIn = (catalog) => load(catalog.read(LEDGER)).decisions['service-exposure'];

async function reviewedAt(...versions) {
  const catalog = checkout(green);
  for (const version of versions) await review(catalog, version);
  return catalog;
}

async function review(catalog, version, options = {}) {
  catalog.pin(version, options);
  await catalog.run('sync');
  await catalog.run('decide', CDN_ORIGIN, 'unread', '--reason', 'We have no CDN.');
  await catalog.run('accept');
}

async function syncErrors(catalog, version, options = {}) {
  catalog.pin(version, options);
  return (await catalog.run('sync')).errors;
}

test('the first sync accepts what it finds, and decides nothing', async () => {
  const catalog = checkout(catalogFiles(upstream));
  expect(await catalog.run('sync')).toMatchObject({
    exit: 1,
    errors: ['undecided-symbol', 'undecided-symbol'],
    undecided: [{ ledger: 'exposure', id: EXPOSURE }, { id: DEFAULT_EXPOSURE }],
  });
  expect(decisionIn(catalog)).toMatchObject({
    accepted: [{ ref: 'v1.0.0' }],
    symbols: {
      [EXPOSURE]: { values: ['private', 'public'] },
      [DEFAULT_EXPOSURE]: { default: 'private', value: 'private' },
    },
  });
});

test('a quiet bump is five new lines, and keeps comments and line ends', async () => {
  const before = `\uFEFF# Ours.\n${green[LEDGER].replace('status: read', 'status: read # see the runbook')}`.replaceAll(
    '\n',
    '\r\n',
  );
  const catalog = checkout({ ...green, [LEDGER]: before });
  expect(await syncErrors(catalog, '1.0.1')).toEqual([]);
  const lines = structuredPatch('', '', before, catalog.read(LEDGER)).hunks.flatMap((hunk) => hunk.lines);
  const keysOf = (sign) => lines.filter((line) => line.startsWith(sign)).map((line) => /[\w.]+/.exec(line)[0]);
  expect(keysOf('-')).toEqual(['1.0.0', 'digest', 'ref', 'commit']);
  expect(keysOf('+')).toEqual(['1.0.1', 'digest', 'ref', 'commit', 'ref']);
  expect(catalog.read(LEDGER)).not.toMatch(/[^\r]\n/);
});

test('changed logic stays red through any number of syncs, until it is accepted', async () => {
  const catalog = await reviewedAt('1.1.0');
  expect(await syncErrors(catalog, '1.2.0')).toEqual(['logic-changed']);
  expect((await catalog.run('sync')).errors).toEqual(['logic-changed']);
  expect((await catalog.run('check', '--offline')).findings[0].message).toMatch(/Exposure changed since v1\.1\.0/);
  await catalog.run('accept');
  expect((await catalog.run('check')).findings).toEqual([]);
  expect(decisionIn(catalog).unreviewed).toBeUndefined();
});

test('rolling back retires a symbol with its reason, and rolling forward restores it', async () => {
  const catalog = await reviewedAt('1.1.0');
  expect(await syncErrors(catalog, '1.0.0')).toEqual([]);
  expect(decisionIn(catalog).symbols[CDN_ORIGIN]).toMatchObject({ retired: true, reason: 'We have no CDN.' });
  expect(await syncErrors(catalog, '1.1.0')).toEqual([]);
  expect(decisionIn(catalog).symbols[CDN_ORIGIN].retired).toBeUndefined();
});

test('a release that returns to abandoned logic is a change', async () => {
  const catalog = await reviewedAt('1.1.0');
  expect(await syncErrors(catalog, '1.0.1')).toEqual(['symbol-removed', 'logic-changed']);
});

test('a second bump before accept is held against the version that ran, not the last one accepted', async () => {
  const catalog = await reviewedAt('1.1.0');
  await syncErrors(catalog, '1.0.0');
  await syncErrors(catalog, '1.2.0');
  expect(await syncErrors(catalog, '1.0.1')).toEqual([]);
});

test('a change is described against the version of its own environment', async () => {
  const catalog = checkout(green);
  await review(catalog, '1.1.0', STAGING);
  catalog.pin('1.2.0');
  expect((await catalog.run('sync')).findings).toMatchObject([{ message: expect.stringContaining('since v1.0.0') }]);
});

test('lists every pinned version, says where they differ, and promotes without a question', async () => {
  const catalog = checkout(green);
  await review(catalog, '1.1.0', STAGING);
  expect(Object.keys(load(catalog.read(LEDGER)).versions)).toEqual(['1.0.0', '1.1.0']);
  expect(decisionIn(catalog).symbols[CDN_ORIGIN].only).toEqual(['1.1.0']);
  expect(decisionIn(catalog).symbols[EXPOSURE].only).toBeUndefined();
  expect(await syncErrors(catalog, '1.0.1')).toEqual([]);

  catalog.pin('1.1.0');
  expect((await catalog.run('check', '--offline')).errors).toEqual(['stale-ledger']);
  expect((await catalog.run('sync')).errors).toEqual([]);
  expect(decisionIn(catalog).symbols[CDN_ORIGIN].only).toBeUndefined();
});

test('records the order of a version that ranks its inputs otherwise', async () => {
  const catalog = await reviewedAt('1.1.0');
  await review(catalog, '1.2.0', STAGING);
  expect(Object.keys(decisionIn(catalog).symbols)).toEqual([EXPOSURE, CDN_ORIGIN, DEFAULT_EXPOSURE]);
  expect(decisionIn(catalog).order).toEqual({ '1.1.0': [CDN_ORIGIN, EXPOSURE, DEFAULT_EXPOSURE] });
});

describe('a deciding value', () => {
  const exposed = { values: { defaultExposure: 'public' } };

  test('needs a review each time it changes, and none when a change is undone first', async () => {
    const catalog = checkout(green);
    expect(await syncErrors(catalog, '1.0.0', exposed)).toEqual(['value-drift']);
    expect(await syncErrors(catalog, '1.0.0')).toEqual([]);
    await review(catalog, '1.0.0', exposed);
    expect((await catalog.run('check')).exit).toBe(0);
    expect(await syncErrors(catalog, '1.0.0')).toEqual(['value-drift']);
  });

  test('may come back with a rollback', async () => {
    const catalog = checkout(green);
    await review(catalog, '1.0.1', exposed);
    expect(await syncErrors(catalog, '1.0.0')).toEqual([]);
  });

  test('is held for each environment, and the finding says which', async () => {
    const catalog = checkout(green);
    catalog.pin('1.0.0', { ...STAGING, ...exposed });
    expect((await catalog.run('sync')).findings[0].message).toMatch(/"public" in \S*staging/);
    await catalog.run('accept');
    expect(await syncErrors(catalog, '1.0.0', exposed)).toEqual(['value-drift']);
  });

  test.each([
    ['keeps its review when its pin moves', { 'a/staging': exposed, 'a/production': {} }, []],
    ['keeps its review when every pin moves', { 'b/staging': exposed, 'b/prod': {} }, []],
    ['keeps its review when the other pin goes, and its name with it', { 'a/staging': exposed }, []],
    ['is not taken along by a pin that moves', { 'a/staging': exposed, 'a/production': exposed }, ['value-drift']],
    ['is not swapped when every pin moves', { 'b/staging': {}, 'b/prod': exposed }, ['value-drift']],
    ['is not inherited from a pin that goes', { 'a/prod': exposed }, ['value-drift']],
  ])('%s', async (_, folders, errors) => {
    const catalog = checkout(green);
    const pinIn = (pins) => {
      rmSync(join(catalog.directory, 'apps'), { recursive: true });
      for (const [folder, options] of Object.entries(pins))
        catalog.pin('1.0.0', { file: `apps/${folder}/app.yaml`, ...options });
      return catalog.run('sync');
    };
    await pinIn({ 'a/staging': exposed, 'a/prod': {} });
    await catalog.run('accept');
    expect((await pinIn(folders)).errors).toEqual(errors);
  });

  test('is not hidden by the values in the configuration', async () => {
    const catalog = checkout({ ...green, [CONFIG]: `${green[CONFIG]}    values: { defaultExposure: private }\n` });
    expect(await syncErrors(catalog, '1.0.0', exposed)).toEqual(['value-drift']);
  });
});

test('reads the source of the image that the values choose', async () => {
  const catalog = checkout(green);
  expect(await syncErrors(catalog, '1.0.0', { values: { image: { tag: 'v1.1.0' } } })).toContain('undecided-symbol');
  expect(load(catalog.read(LEDGER)).versions).toMatchObject({
    '1.0.0 (image v1.1.0)': { ref: 'v1.1.0', pinnedAs: ['1.0.0'] },
  });
});

test('follows a source tag in any file, with defaults for values', async () => {
  const catalog = checkout({ ...green, 'images.yaml': 'tollgate: v1.0.1\n' });
  rmSync(join(catalog.directory, PIN));
  catalog.edit(CONFIG, (text) => `${text}    pins: [{ file: images.yaml, path: tollgate }]\n`);
  expect((await catalog.run('sync')).errors).toEqual([]);
  expect(Object.keys(load(catalog.read(LEDGER)).versions)).toEqual(['v1.0.1']);
});

describe('a decision', () => {
  const OTHER = 'gateway:Planner.annotation';
  const configure = (catalog, decisions) =>
    catalog.write(CONFIG, green[CONFIG].replace(/decisions:\n.*/, `decisions: ${JSON.stringify(decisions)}`));
  const review = ({ errors }) => errors.filter((code) => code !== 'undecided-symbol');

  async function waiting() {
    const catalog = await reviewedAt('1.1.0');
    await syncErrors(catalog, '1.2.0');
    return catalog;
  }

  test('is renamed on one line, with its comments and its pending review', async () => {
    const catalog = await waiting();
    catalog.edit(LEDGER, (text) => text.replace('status: read', 'status: read # see the runbook'));
    const before = catalog.read(LEDGER);
    configure(catalog, { renamed: ENTRY });
    expect((await catalog.run('sync')).errors).toEqual(['logic-changed']);
    expect(catalog.read(LEDGER)).toBe(before.replace('service-exposure:', 'renamed:'));
  });

  test.each([
    ['renamed along with a bump', [{ renamed: ENTRY }]],
    ['copied, and then removed', [{ 'service-exposure': ENTRY, copy: ENTRY }, { copy: ENTRY }]],
    ['removed, and added again under another name', [{ other: OTHER }, { renamed: ENTRY }]],
    ['renamed and repointed at once', [{ renamed: OTHER }]],
  ])('still waits for its review when it is %s', async (_, configurations) => {
    const catalog = await reviewedAt('1.1.0');
    catalog.pin('1.2.0');
    for (const decisions of configurations) {
      configure(catalog, decisions);
      expect(review(await catalog.run('sync'))).toContain('logic-changed');
    }
  });

  test('that is added beside the others is accepted as found', async () => {
    const catalog = checkout(green);
    configure(catalog, { 'service-exposure': ENTRY, other: OTHER });
    expect(review(await catalog.run('sync'))).toEqual([]);
  });

  test('keeps its statuses while it is out of the configuration', async () => {
    const catalog = checkout(green);
    configure(catalog, { other: OTHER });
    await catalog.run('sync');
    expect(decisionIn(catalog)).toMatchObject({ retired: true, symbols: { [EXPOSURE]: { status: 'read' } } });
    catalog.write(CONFIG, green[CONFIG]);
    expect((await catalog.run('sync')).errors).toEqual([]);
  });
});

describe('a renamed ledger', () => {
  const RENAMED = '.github/pinledger/edge.yml';
  const rename = (catalog) => catalog.edit(CONFIG, (text) => text.replace(/^ {2}exposure:/m, '  edge:'));

  test('is not started afresh, and keeps its pending review once its file is moved', async () => {
    const catalog = await reviewedAt('1.1.0');
    await syncErrors(catalog, '1.2.0');
    rename(catalog);
    expect((await catalog.run('sync')).findings).toMatchObject([
      { code: 'orphaned-ledger', file: LEDGER, message: expect.stringContaining(`git mv ${LEDGER} ${RENAMED}`) },
    ]);
    expect(existsSync(join(catalog.directory, RENAMED))).toBe(false);
    const { errors, patch } = await catalog.run('check');
    expect([errors[0], patch]).toEqual(['orphaned-ledger', undefined]);

    renameSync(join(catalog.directory, LEDGER), join(catalog.directory, RENAMED));
    expect((await catalog.run('sync')).errors).toEqual(['logic-changed']);
  });

  test.each([
    ['warns', (text) => text, { exit: 0, warnings: ['orphaned-ledger'] }],
    ['warns if it is no ledger', () => '[', { exit: 0, warnings: ['orphaned-ledger'] }],
    ['fails while it waits', (text) => text.replace(/accepted:\n.*/, 'accepted: []'), { errors: ['orphaned-ledger'] }],
  ])('whose old file was left behind %s', async (_, change, report) => {
    const catalog = checkout({ ...green, [RENAMED]: green[LEDGER], [LEDGER]: change(green[LEDGER]) });
    rename(catalog);
    expect(await catalog.run('check', '--offline')).toMatchObject(report);
  });
});

test.each([
  ['a version that is not published', PIN, ['1.0.0', '9.9.9'], { code: 'chart-not-found', file: PIN, line: 10 }],
  [
    'a chart with no pin',
    CONFIG,
    ['chart: tollgate', 'chart: other'],
    { code: 'pin-not-found', file: CONFIG, line: 4 },
  ],
  [
    'a missing tag',
    CONFIG,
    ['minTests: 3', "tag: 'release-{version}'"],
    { code: 'ref-not-found', file: PIN, line: 10 },
  ],
  [
    'a missing entry',
    CONFIG,
    ['Planner.Exposure', 'Planner.Absent'],
    { code: 'entry-not-found', file: CONFIG, line: 7 },
  ],
  ['a newer analyser', LEDGER, [/analyser: \d+/, 'analyser: 99'], { code: 'invalid-ledger', file: LEDGER, line: 4 }],
])('%s gives one message, and the ledger is untouched', async (_, path, [from, to], finding) => {
  const catalog = checkout({ ...green, [path]: green[path].replace(from, to) });
  const before = catalog.read(LEDGER);
  expect(await catalog.run('sync')).toMatchObject({ exit: 2, conclusion: 'error', findings: [finding] });
  expect(catalog.read(LEDGER)).toBe(before);
});

test('writes nothing while a pin cannot be read', async () => {
  const catalog = checkout({ ...green, 'apps/staging.yaml': `${green[PIN]}  - [broken\n` });
  expect(await syncErrors(catalog, '1.0.1')).toEqual(['unreadable-pin']);
  expect((await catalog.run('check')).patch).toBeUndefined();
  expect(catalog.read(LEDGER)).toBe(green[LEDGER]);
});
