import { ANALYSER_REVISION } from '../../../src/derive/revision.js';
import { weakenings } from '../../../src/gate/verdicts/weakened.js';
import { memoryTree } from '../../../src/tree/memory-tree.js';

const watch = {
  chart: 'tollgate',
  source: 'https://git.example.com/tollgate',
  decisions: { exposure: 'gateway:Exposure', owner: 'gateway:Owns' },
  pins: [{ file: 'versions.yaml', path: 'tollgate' }],
  assert: [{ description: 'Nothing is rendered', query: 'length(@) == `0`' }],
  policies: ['policies'],
  tests: ['tests'],
  minTests: 5,
  prove: true,
};
const ledger = (analyser) => `{version: 1, analyser: ${analyser}, chart: tollgate, versions: {}, decisions: {}}`;

function treeWith({ settings = {}, changes = {}, analyser = ANALYSER_REVISION } = {}) {
  const config = { version: 1, kyverno: '1.17', ledgers: { edge: { ...watch, ...changes } }, ...settings };
  return memoryTree({
    '.github/pinledger.yml': JSON.stringify(config),
    '.github/pinledger/edge.yml': ledger(analyser),
  });
}

const messages = async (base, head) => (await weakenings(base, head)).map(({ message }) => message);

test.each([
  [{ settings: { ledgers: { other: watch } } }, 'drops the ledger edge'],
  [{ settings: { quietBumps: 'pass' } }, 'quiet bumps'],
  [{ settings: { exclude: ['clusters/prod'] } }, 'excludes more paths'],
  [{ settings: { schedule: false } }, 'schedule off'],
  [{ settings: { kyverno: undefined } }, 'Kyverno version'],
  [{ settings: { kyverno: '1.16' } }, 'changes the Kyverno version'],
  [{ settings: { warn: ['unknown-rule'] } }, 'lowers unknown-rule'],
  [{ changes: { decisions: { exposure: 'gateway:Exposure' } } }, 'drops or repoints owner'],
  [{ changes: { decisions: { ...watch.decisions, owner: 'gateway:Other' } } }, 'drops or repoints owner'],
  [{ changes: { minTests: 4 } }, 'from 5 to 4'],
  [{ changes: { source: 'https://git.example.com/fork' } }, '`source`'],
  [{ changes: { chart: 'other' } }, '`chart`'],
  [{ changes: { tag: 'old-{version}' } }, '`tag`'],
  [{ changes: { container: 'sidecar' } }, '`container`'],
  [{ changes: { values: { image: { tag: 'v1' } } } }, '`values`'],
  [{ changes: { kubeVersion: '1.20' } }, '`kubeVersion`'],
  [{ changes: { apiVersions: ['example.com/v1'] } }, '`apiVersions`'],
  [{ changes: { opaque: ['gateway:helper'] } }, 'hides gateway:helper'],
  [{ changes: { pins: [] } }, '`pins`'],
  [{ changes: { assert: [] } }, '`assert`'],
  [{ changes: { policies: ['other'] } }, '`policies`'],
  [{ changes: { tests: ['tests', '!tests/hard'] } }, '`tests`'],
  [{ changes: { prove: false } }, '`prove`'],
  [{ analyser: 0 }, "another analyser's"],
])('%j loosens the gate', async (head, message) => {
  expect(await messages(treeWith(), treeWith(head))).toEqual([expect.stringContaining(message)]);
});

test('so does a first pointer, which excuses the pins that cannot be read', async () => {
  expect(await messages(treeWith({ changes: { pins: [] } }), treeWith())).toEqual([expect.stringContaining('`pins`')]);
});

test('so does deleting the configuration', async () => {
  expect(await weakenings(treeWith(), memoryTree({}))).toMatchObject([{ code: 'gate-weakened', severity: 'error' }]);
});

test('tightening, adopting and upgrading do not', async () => {
  const tighter = { minTests: 6, tests: ['tests', 'more'], decisions: { ...watch.decisions, third: 'gateway:Third' } };
  expect(await messages(treeWith(), treeWith({ changes: tighter }))).toEqual([]);
  expect(await messages(memoryTree({}), treeWith())).toEqual([]);
  expect(await messages(treeWith({ analyser: 0 }), treeWith())).toEqual([]);
});

describe('a mirror', () => {
  const mirror = { policy: 'guard', expect: [{ when: { exposure: 'public' }, result: 'deny' }] };
  const having = (changes) => treeWith({ changes: { mirrors: { main: { ...mirror, ...changes } } } });

  test.each([
    [treeWith(), 'drops the mirror main'],
    [having({ expect: [{ when: { exposure: 'public' }, result: 'any' }] }), 'changes the `expect`'],
    [having({ base: { spec: { type: 'NodePort' } } }), 'changes the `base`'],
    [having({ waive: [{ object: 'kind', reason: 'Later.' }] }), 'waives a disagreement'],
    [having({ environments: ['dev'] }), 'narrows the `environments`'],
    [having({ maxObjects: 1 }), 'lowers the `maxObjects`'],
  ])('is loosened by change %#', async (head, words) => {
    expect(await messages(having({}), head)).toEqual([expect.stringContaining(words)]);
  });

  test('may be added, searched further and lose a waiver', async () => {
    expect(await messages(treeWith(), having({}))).toEqual([]);
    expect(
      await messages(having({ waive: [{ object: 'kind', reason: 'Later.' }] }), having({ maxObjects: 5000 })),
    ).toEqual([]);
  });
});

test('naming a Kyverno version for the first time chooses the judge too', async () => {
  const base = treeWith({ settings: { kyverno: undefined } });
  expect(await messages(base, treeWith())).toEqual([expect.stringContaining('changes the Kyverno version')]);
});
