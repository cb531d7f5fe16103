import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout, CONFIG, greenCatalogFiles, LEDGER, startTollgate } from '../../support/catalog.js';
import { commit, git } from '../../support/scratch.js';

let upstream;
let catalog;
beforeEach(async () => {
  upstream = await startTollgate();
  catalog = checkout(await greenCatalogFiles(upstream));
});
afterEach(() => upstream.close());

/** Tags and publishes 1.0.0 with one file changed. */
function release(version, path, change) {
  git(upstream.source, 'checkout', '-q', 'v1.0.0');
  commit(upstream.source, { [path]: change(readFileSync(join(upstream.source, path), 'utf8')) }, `v${version}`);
  upstream.publish(version);
  catalog.pin(version);
}

test('a moved tag is stale even where quiet bumps pass', async () => {
  catalog.edit(CONFIG, (text) => `${text}quietBumps: pass\n`);
  git(upstream.source, 'tag', '-f', 'v1.0.0', 'v1.0.1');
  expect((await catalog.run('check')).findings).toMatchObject([
    { code: 'stale-ledger', severity: 'error', file: LEDGER },
  ]);
});

test('a moved tag is seen behind a quiet bump in another environment', async () => {
  catalog.edit(CONFIG, (text) => `${text}quietBumps: pass\n`);
  catalog.pin('1.0.1', { file: 'apps/staging.yaml', name: 'staging' });
  git(upstream.source, 'tag', '-f', 'v1.0.0', 'v1.0.1');
  expect((await catalog.run('check')).errors).toEqual(['stale-ledger', 'stale-ledger']);
});

test('a republished chart is stale', async () => {
  upstream.publish('1.0.0', '1.0.0');
  expect((await catalog.run('check')).findings).toMatchObject([
    { message: expect.stringContaining('published again') },
  ]);
});

test('a range is followed as it floats', async () => {
  catalog.pin('1.0.x');
  expect((await catalog.run('sync')).exit).toBe(0);
  upstream.publish('1.0.2', 'v1.1.0');
  expect((await catalog.run('check', '--offline')).exit).toBe(0);
  const { errors, findings } = await catalog.run('check');
  expect(errors).toEqual(['stale-ledger', 'undecided-symbol', 'logic-changed']);
  expect(findings[0].message).toContain('now installs tollgate 1.0.2');
});

test('a changed default stays red after sync, whatever the status', async () => {
  release('2.0.0', 'main.go', (text) => text.replace('"private"', '"public"'));
  await catalog.run('sync');
  const { findings } = await catalog.run('check', '--offline');
  expect(findings.find(({ code }) => code === 'symbol-changed').message).toContain(
    'default "public" instead of "private"',
  );
  await catalog.run('accept');
  expect((await catalog.run('check')).exit).toBe(0);
});

test('an entry that loses its callers is an error, and a warning once that is accepted', async () => {
  release('2.0.0', 'main.go', (text) => text.replace('planner.Exposure(&services[i])', 'planner'));
  expect(await catalog.run('check')).toMatchObject({ ledgers: [{ quietBump: false }] });
  expect((await catalog.run('sync')).errors).toContain('entry-unused');
  await catalog.run('accept');
  expect((await catalog.run('check')).warnings).toEqual(['entry-unused']);
});

test('another function that starts to read a key is a notice', async () => {
  const reader = 'func (p *Planner) Bill(s *api.Service) bool { return p.annotation(s, "exposure") == Public }\n';
  release('2.0.0', 'gateway/planner.go', (text) => text + reader);
  expect(await catalog.run('sync')).toMatchObject({
    exit: 0,
    findings: [{ code: 'new-reader', severity: 'notice', message: expect.stringContaining('Bill') }],
  });
});

test('an entry that moves is followed, then and at the next bump', async () => {
  release('2.0.0', 'gateway/planner.go', (text) => text.replace(/\bPlanner\b/g, 'Router'));
  expect(await catalog.run('sync')).toMatchObject({ exit: 0, findings: [{ code: 'entry-moved' }] });
  expect(catalog.read(LEDGER)).toContain('movedTo: gateway:Router.Exposure');
  catalog.pin('1.0.1');
  expect((await catalog.run('sync')).exit).toBe(0);
});

test('an accepted commit that is gone upstream can be reviewed past', async () => {
  catalog.edit(LEDGER, (text) => text.replaceAll(git(upstream.source, 'rev-parse', 'v1.0.0'), 'a'.repeat(40)));
  expect((await catalog.run('sync')).findings).toMatchObject([
    { code: 'logic-changed', message: expect.stringContaining('cannot be compared') },
  ]);
  await catalog.run('accept');
  expect((await catalog.run('check')).exit).toBe(0);
});
