import { touchesWatched } from '../../../src/gate/facts/watched.js';
import { memoryTree } from '../../../src/tree/memory-tree.js';
import { catalogFiles, CONFIG, PIN, pinned, POLICY } from '../../support/catalog.js';

const files = catalogFiles({
  source: 'https://git.example.com/tollgate',
  chartRepository: 'https://charts.example.com',
});
const neighbour = files[PIN].replaceAll('tollgate', 'lantern');

test.each([
  ['the configuration', { [CONFIG]: `${files[CONFIG]}# note\n` }, true],
  ['a ledger', { '.github/pinledger/other.yml': '' }, true],
  ['the pin', { [PIN]: pinned(files[PIN], '1.0.1') }, true],
  ['its values', { [PIN]: pinned(files[PIN], '1.0.0', { values: { a: 1 } }) }, true],
  ['a new environment', { 'staging.yaml': pinned(files[PIN], '1.0.0', { name: 'staging' }) }, true],
  ['a pin that no longer parses', { [PIN]: `${files[PIN]}  - [\n` }, true],
  ['a policy', { [POLICY]: files[POLICY].replace('Enforce', 'Audit') }, true],
  ['a resource of a test', { 'policies/tests/resources.yaml': '' }, true],
  ['a page of text', { 'README.md': 'tollgate' }, false],
  ['another chart in the same file', { [PIN]: `${neighbour}---\n${files[PIN]}` }, false],
])('a change to %s', async (_, changed, touches) => {
  const base = memoryTree(files);
  expect(await touchesWatched(base, memoryTree(changed, base), Object.keys(changed))).toBe(touches);
});
