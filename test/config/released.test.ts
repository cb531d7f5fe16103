import { readFileSync } from 'node:fs';
import { loadConfig } from '../../src/config/load.js';
import { CONFIG_FILE } from '../../src/config/path.js';
import { editLedger, parseLedger } from '../../src/ledger/file.js';
import { memoryTree } from '../../src/tree/memory-tree.js';

// Files of release 0.1.0, with what that release made of each. Every later release must open them, so never edit them.
const read = (name) => readFileSync(new URL(`fixtures/release-0.1.0/${name}`, import.meta.url), 'utf8');
const asReleased = JSON.parse(read('as-read.json'));

test.each(['every-key', 'preset'])('the configuration %s.yml means what it meant', async (name) => {
  expect(await loadConfig(memoryTree({ [CONFIG_FILE]: read(`${name}.yml`) }))).toMatchObject(asReleased[name]);
});

test('the ledger opens whole, and is written back as it was', () => {
  const file = parseLedger('lb-scheme', read('ledger.yml'));
  expect(file.ledger).toEqual(asReleased.ledger);
  expect(editLedger('lb-scheme', file, file.ledger)).toEqual([]);
});
