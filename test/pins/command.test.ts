import { pinledger } from '../support/cli.js';
import { commit, scratch, writeFiles } from '../support/scratch.js';
import { application, CHARTS, tollgate, yaml } from './support.js';

const helm = { valuesObject: { replicas: 2 }, valueFiles: ['$fleet/gone.yaml'] };
const directory = scratch({
  'edge.yaml': yaml(application(tollgate({ helm }))),
  'web.yaml': yaml(application(tollgate({ chart: 'lantern', targetRevision: '${V}' }))),
});

test('lists the pins as a table, and warns of the unreadable', async () => {
  const { exit, stdout } = await pinledger(directory, ['pins']);
  expect(stdout).toContain(
    `tollgate  1.0.0    edge         edge.yaml:9  ${CHARTS}\n\nwarning unreadable-pin  web.yaml:9`,
  );
  expect(exit).toBe(0);
});

test('fails on an unreadable pin of a chart that was asked for', async () => {
  const { exit, json } = await pinledger('/', ['pins', directory, '--chart', 'lantern', '--format', 'json']);
  expect({ exit, ...json }).toMatchObject({ exit: 1, pins: [], findings: [{ severity: 'error', file: 'web.yaml' }] });
});

test('prints values as YAML that helm can take', async () => {
  const args = ['pins', '--chart', 'tollgate', '--values'];
  expect((await pinledger(directory, args)).stdout).toBe(
    '# tollgate 1.0.0 for edge (edge.yaml:9)\n# Not in the repository: file gone.yaml\nreplicas: 2\n',
  );
  expect((await pinledger(directory, [...args, '--format', 'json'])).json.pins).toMatchObject([
    { line: 9, values: { replicas: 2 } },
  ]);
});

test('leaves out what git ignores and what the configuration excludes, but not a tracked file', async () => {
  const app = (name) => yaml(application(tollgate(), name));
  const checkout = scratch();
  commit(checkout, { 'out/tracked.yaml': app('tracked'), 'fixtures/a.yaml': app('fixture') });
  writeFiles(checkout, {
    '.gitignore': 'out/\nrendered/\n*.bak.yaml\n',
    '.github/pinledger.yml': yaml({
      version: 1,
      exclude: ['fixtures'],
      ledgers: { edge: { chart: 'tollgate', source: '.', decisions: { exposure: 'gateway:Exposure' } } },
    }),
    'new.yaml': app('new'),
    'old.bak.yaml': app('backup'),
    'out/untracked.yaml': app('untracked'),
    'rendered/deep/a.yaml': app('rendered'),
  });
  const found = async (...args) =>
    (await pinledger(checkout, ['pins', ...args, '--format', 'json'])).json.pins.map((pin) => pin.environment);
  expect(await found()).toEqual(['new', 'tracked']);
  expect(await found('rendered')).toEqual(['rendered']);
});
