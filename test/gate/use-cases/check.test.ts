import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  CDN_ORIGIN,
  checkout,
  CONFIG,
  DEFAULT_EXPOSURE,
  EXPOSURE,
  greenCatalogFiles,
  LEDGER,
  PIN,
  POLICY,
  startTollgate,
} from '../../support/catalog.js';
import { pinledger } from '../../support/cli.js';

let upstream;
let green;
beforeAll(async () => {
  upstream = await startTollgate();
  green = await greenCatalogFiles(upstream);
});
afterAll(() => upstream.close());

test('passes, and says what it examined', async () => {
  expect(await checkout(green).run('check')).toMatchObject({
    exit: 0,
    findings: [],
    ledgers: [{ recorded: ['1.0.0'], pinned: ['1.0.0'], decisions: 1, symbols: 2, tests: 3, quietBump: false }],
  });
});

test('names the input that a bump adds, and suggests a patch that git applies', async () => {
  const catalog = checkout(green);
  catalog.pin('1.1.0');
  const report = await catalog.run('check');
  expect(report.errors).toEqual(['stale-ledger', 'undecided-symbol', 'logic-changed']);
  expect(report.findings[1]).toMatchObject({ symbol: CDN_ORIGIN, file: PIN, line: 10 });
  expect(report.changes[0]).toMatchObject({
    kind: 'added',
    subject: CDN_ORIGIN,
    upstream: { file: 'gateway/planner.go' },
  });
  expect(catalog.read(LEDGER)).toBe(green[LEDGER]);

  execFileSync('git', ['apply'], { cwd: catalog.directory, input: report.patch });
  expect((await catalog.run('check', '--offline')).errors).toEqual(['undecided-symbol', 'logic-changed']);
});

test('offline, needs neither the chart nor the source', async () => {
  const catalog = checkout(green);
  catalog.edit(CONFIG, (text) => text.replace(upstream.source, 'nowhere'));
  expect((await catalog.run('check', '--offline')).exit).toBe(0);
  catalog.pin('9.9.9');
  expect((await catalog.run('check', '--offline')).findings).toMatchObject([
    { code: 'stale-ledger', file: PIN, line: 10 },
  ]);
});

test.each([
  ['no ledger', (catalog) => rmSync(join(catalog.directory, LEDGER)), ['stale-ledger']],
  [
    'a decision that is not in the ledger',
    (catalog) => catalog.edit(CONFIG, (text) => text.replace('service-exposure', 'other')),
    ['stale-ledger'],
  ],
  [
    'a status with no reason',
    (catalog) => catalog.edit(LEDGER, (text) => text.replace('status: read', "status: unread\n        reason: ' '")),
    ['missing-reason'],
  ],
  [
    'an acceptance taken out',
    (catalog) => catalog.edit(LEDGER, (text) => text.replace(/accepted:\n.*/, 'accepted: []')),
    ['logic-changed'],
  ],
  [
    'evidence tied to another rule',
    (catalog) => catalog.edit(LEDGER, (text) => text.replace('status: read', 'status: read\n        rule: other')),
    ['missing-evidence'],
  ],
  [
    'a floor above the rows',
    (catalog) => catalog.edit(CONFIG, (text) => text.replace('minTests: 3', 'minTests: 4')),
    ['too-few-tests'],
  ],
  [
    'a policy that Kyverno rejects',
    (catalog) => catalog.edit(POLICY, (text) => text.replace('request.object', 'nonsense')),
    ['invalid-policy', 'too-few-tests'],
  ],
  ['a pin that cannot be read', (catalog) => catalog.edit(PIN, (text) => `${text}  - [broken\n`), ['unreadable-pin']],
])('fails offline on %s', async (_, spoil, errors) => {
  const catalog = checkout(green);
  spoil(catalog);
  expect(await catalog.run('check', '--offline')).toMatchObject({ exit: 1, errors });
});

test('counts no rows about other policies toward the floor', async () => {
  const catalog = checkout(green);
  catalog.write('untested/copy.yaml', green[POLICY].replace('public-needs-owner', 'copy'));
  catalog.edit(CONFIG, (text) => text.replace('policies/*.yaml', 'untested'));
  expect((await catalog.run('check', '--offline')).errors).toEqual(['too-few-tests']);
});

test('wants each compared value in the policy, or excused', async () => {
  const catalog = checkout(green);
  catalog.edit(POLICY, (text) => text.replace("''private''", "''closed''"));
  await catalog.run('decide', DEFAULT_EXPOSURE, 'unread', '--reason', 'Never changed.');
  const { findings } = await catalog.run('check', '--offline');
  expect(findings).toMatchObject([
    { code: 'missing-value', file: POLICY, line: 15, message: expect.stringContaining('"private"') },
  ]);
  await catalog.run(
    'decide',
    EXPOSURE,
    'read',
    '--excuse',
    'private',
    '--reason',
    'Anything but public is left alone.',
  );
  expect((await catalog.run('check', '--offline')).exit).toBe(0);
});

test('sees a symbol that was deleted from the ledger by hand', async () => {
  const catalog = checkout(green);
  catalog.edit(LEDGER, (text) => text.slice(0, text.indexOf(`      ${DEFAULT_EXPOSURE}`)));
  expect((await catalog.run('check')).errors).toEqual(['stale-ledger', 'undecided-symbol']);
});

test('holds the render to the assertions, in each environment', async () => {
  const catalog = checkout(green);
  const assertion = { description: 'No flags are set', query: '[].spec.template.spec.containers[].args[]', equals: [] };
  catalog.edit(CONFIG, (text) => `${text}    assert: [${JSON.stringify(assertion)}]\n`);
  expect((await catalog.run('check')).exit).toBe(0);
  catalog.pin('1.0.0', { file: 'apps/staging.yaml', name: 'staging', values: { defaultExposure: 'private' } });
  expect((await catalog.run('check')).findings).toMatchObject([
    { code: 'assertion-failed', file: CONFIG, line: 11, message: expect.stringContaining('staging') },
  ]);
});

describe('with quietBumps: pass', () => {
  const lenient = () => checkout({ ...green, [CONFIG]: `${green[CONFIG]}quietBumps: pass\n` });

  test('a bump that changes nothing passes, which by default it does not', async () => {
    const [strict, catalog] = [checkout(green), lenient()];
    for (const each of [strict, catalog]) each.pin('1.0.1');
    expect(await strict.run('check')).toMatchObject({ errors: ['stale-ledger'], ledgers: [{ quietBump: true }] });
    expect(await catalog.run('check')).toMatchObject({ exit: 0, warnings: ['stale-ledger'] });
    expect(await catalog.run('check', '--offline')).toMatchObject({ exit: 0, warnings: ['stale-ledger'] });
  });

  test('a bump needs a sync where what was not followed may have changed', async () => {
    const catalog = lenient();
    catalog.edit(CONFIG, (text) => text.replace(/^( +)decisions:/m, `$1opaque: ['gateway:Planner.annotation']\n$&`));
    await catalog.run('sync');
    catalog.pin('1.0.1');
    const { findings, ledgers } = await catalog.run('check');
    expect(ledgers).toMatchObject([{ quietBump: false, mayHaveChanged: [expect.stringMatching(/^unresolved:/)] }]);
    expect(findings).toContainEqual(
      expect.objectContaining({
        code: 'stale-ledger',
        severity: 'error',
        message: expect.stringContaining('not followed'),
      }),
    );
  });

  test.each([
    ['an input', '1.1.0', {}],
    ['a value', '1.0.1', { defaultExposure: 'public' }],
  ])('a bump that changes %s still fails', async (_, version, values) => {
    const catalog = lenient();
    catalog.pin(version, { values });
    expect((await catalog.run('check')).errors).toContain('stale-ledger');
  });

  test.each([
    ['changes nothing passes', '1.0.1', {}, []],
    ['brings other logic needs a sync, and no review', '1.1.0', {}, ['stale-ledger']],
    ['brings another value needs a sync, and no review', '1.0.1', { defaultExposure: 'public' }, ['stale-ledger']],
  ])('a promotion that %s', async (_, version, values, errors) => {
    const catalog = lenient();
    catalog.pin(version, { file: 'apps/staging.yaml', name: 'staging', values });
    await catalog.run('sync');
    await catalog.run('decide', CDN_ORIGIN, 'unread', '--reason', 'We have no CDN.');
    await catalog.run('accept');
    catalog.pin(version, { values });
    expect(await catalog.run('check')).toMatchObject({ errors, ledgers: [{ quietBump: errors.length === 0 }] });
  });

  test('a promotion that brings other logic is not made quiet by a new name', async () => {
    const catalog = lenient();
    catalog.pin('1.1.0', { file: 'apps/staging.yaml', name: 'staging' });
    await catalog.run('sync');
    await catalog.run('decide', CDN_ORIGIN, 'unread', '--reason', 'We have no CDN.');
    await catalog.run('accept');
    catalog.pin('1.1.0', { name: 'production' });
    expect(await catalog.run('check')).toMatchObject({ exit: 1, ledgers: [{ quietBump: false }] });
  });
});

describe('an input that was read, and is dropped', () => {
  const ORIGIN_POLICY = 'policies/origin.yaml';
  const policy = `apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: { name: origin }
spec:
  rules:
    - name: origin
      match: { any: [{ resources: { kinds: [Service] } }] }
      validate: { pattern: { metadata: { annotations: { tollgate.example/cdn-origin: '?*' } } } }
`;
  let files;
  beforeAll(async () => {
    const catalog = checkout(green);
    catalog.pin('1.1.0');
    await catalog.run('sync');
    await catalog.run('decide', CDN_ORIGIN, 'unread', '--reason', 'An old reason, which excuses nothing.');
    await catalog.run('decide', CDN_ORIGIN, 'read');
    await catalog.run('accept');
    files = { ...green, [ORIGIN_POLICY]: policy, [LEDGER]: catalog.read(LEDGER) };
  });

  async function dropped(version = '1.0.1') {
    const catalog = checkout(files);
    catalog.pin(version);
    await catalog.run('sync');
    await catalog.run('accept');
    return catalog;
  }

  test("leads the report, on the policy's line", async () => {
    const catalog = checkout(files);
    catalog.pin('1.0.1');
    const finding = { code: 'reads-dropped-input', symbol: CDN_ORIGIN, file: ORIGIN_POLICY, line: 8 };
    expect((await catalog.run('check')).findings[0]).toMatchObject(finding);
    expect((await pinledger(catalog.directory, ['check'])).stdout).toMatch(/^error reads-dropped-input/);
  });

  test.each(['1.0.1', '1.0.0'])('at %s stays red past accept, until the policy stops reading it', async (version) => {
    const catalog = await dropped(version);
    expect((await catalog.run('check')).errors).toEqual(['reads-dropped-input']);
    expect((await catalog.run('check', '--offline')).errors).toEqual(['reads-dropped-input']);
    rmSync(join(catalog.directory, ORIGIN_POLICY));
    expect((await catalog.run('check')).exit).toBe(0);
  });

  test('is excused by a reason, and is still read when it returns', async () => {
    const catalog = await dropped();
    expect((await catalog.run('decide', 'cdn-origin', 'plumbing')).exit).toBe(2);
    await catalog.run('decide', 'cdn-origin', 'plumbing', '--reason', 'The rollback is brief.');
    expect((await catalog.run('check')).findings).toEqual([]);

    catalog.pin('1.1.0');
    await catalog.run('sync');
    rmSync(join(catalog.directory, ORIGIN_POLICY));
    expect((await catalog.run('check')).errors).toEqual(['missing-evidence']);
  });

  test('only warns where an older pinledger let it pass', async () => {
    const catalog = await dropped();
    catalog.edit(LEDGER, (text) => text.replace(/analyser: \d+/, 'analyser: 0'));
    expect(await catalog.run('check', '--offline')).toMatchObject({ exit: 0, warnings: ['reads-dropped-input'] });
  });
});

describe('after an upgrade of pinledger', () => {
  const blindTo = (text) =>
    text.replace(/analyser: \d+/, 'analyser: 0').slice(0, text.indexOf(`      ${DEFAULT_EXPOSURE}`));

  test('what only the new analyser sees warns until the next sync', async () => {
    const catalog = checkout({ ...green, [LEDGER]: blindTo(green[LEDGER]) });
    expect(await catalog.run('check')).toMatchObject({ exit: 0, warnings: ['stale-ledger', 'undecided-symbol'] });
    await catalog.run('sync');
    expect((await catalog.run('check')).errors).toEqual(['undecided-symbol']);
  });

  test("a newer analyser's ledger is checked, and no patch is offered", async () => {
    const catalog = checkout({ ...green, [LEDGER]: green[LEDGER].replace(/analyser: \d+/, 'analyser: 99') });
    const { exit, patch } = await catalog.run('check');
    expect([exit, patch]).toEqual([0, undefined]);
  });

  test('what a bump adds is still an error', async () => {
    const catalog = checkout({ ...green, [LEDGER]: blindTo(green[LEDGER]) });
    catalog.pin('1.1.0');
    const undecided = (await catalog.run('check')).findings.filter(({ code }) => code === 'undecided-symbol');
    expect(undecided).toMatchObject([
      { symbol: CDN_ORIGIN, severity: 'error' },
      { symbol: DEFAULT_EXPOSURE, severity: 'warning' },
    ]);
  });
});

test('--latest says what the newest chart will ask for', async () => {
  const catalog = checkout(green);
  expect(await catalog.run('check', '--latest')).toMatchObject({
    errors: ['undecided-symbol', 'logic-changed'],
    ledgers: [{ recorded: ['1.0.0'], pinned: ['1.2.0'] }],
  });
  catalog.pin('1.2.0');
  expect(await catalog.run('check', '--latest')).toMatchObject({ exit: 0, ledgers: [] });
});

test('--latest does not call a bare source tag the newest', async () => {
  const catalog = checkout({ ...green, 'images.yaml': 'tollgate: v1.0.0\n' });
  rmSync(join(catalog.directory, PIN));
  catalog.edit(CONFIG, (text) => `${text}    pins: [{ file: images.yaml, path: tollgate }]\n`);
  expect((await catalog.run('check', '--latest')).notes).toEqual([expect.stringContaining('no chart repository')]);
});
