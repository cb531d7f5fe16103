// The fixture is a green ledger as the release with analyser 3 wrote it, with the source that it was derived from.
import { readFileSync } from 'node:fs';
import { checkout, greenCatalogFiles, LEDGER, startTollgate } from '../../support/catalog.js';
import { commit, git } from '../../support/scratch.js';

const fixture = (name) => readFileSync(new URL(`fixtures/analyser-3/${name}`, import.meta.url), 'utf8');

let upstream;
let files;
beforeAll(async () => {
  upstream = await startTollgate();
  git(upstream.source, 'checkout', '-q', 'v1.0.0');
  const green = await greenCatalogFiles(upstream);
  const tagged = commit(upstream.source, { 'gateway/planner.go': fixture('planner.go') }, 'v1.0.0');
  // The commit and the archive are made anew in each run.
  const ledger = fixture('exposure.yml')
    .replace(/\b[0-9a-f]{40}\b/g, tagged)
    .replace(/sha256:\w+/, /sha256:\w+/.exec(green[LEDGER])[0]);
  files = { ...green, [LEDGER]: ledger };
});
afterAll(() => upstream.close());

test('a ledger of analyser 3 passes offline', async () => {
  expect(await checkout(files).run('check', '--offline')).toMatchObject({ exit: 0, findings: [] });
});

test('a key and a default that it had wrong only warn, and a sync keeps what people wrote', async () => {
  const catalog = checkout(files);
  const warnings = ['stale-ledger', 'undecided-symbol', 'value-drift'];
  expect(await catalog.run('check')).toMatchObject({ exit: 0, errors: [], warnings });

  const { undecided } = await catalog.run('sync');
  expect(undecided).toMatchObject([{ id: 'annotation:tollgate.example/keep-it-in_house' }]);
  const byPeople = (text) => text.match(/(?:status: (?:un)?read|reason: .*)$/gm);
  expect(byPeople(catalog.read(LEDGER))).toEqual(byPeople(files[LEDGER]));
});
