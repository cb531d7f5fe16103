import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { packageFile } from '../../src/core/package.js';
import { parseLedger } from '../../src/ledger/file.js';
import { scratch } from '../support/scratch.js';

test('processes that decide and accept at once lose nothing', async () => {
  const ids = [...'abcde'].map((name) => `label:${name}`);
  const symbols = Object.fromEntries(ids.map((id) => [id, { status: 'undecided' }]));
  const versions = { 1: { ref: 'v1', commit: '1'.repeat(40) } };
  const decisions = { d: { entry: 'a:B', accepted: [], symbols } };
  const cwd = scratch({
    '.github/pinledger.yml': 'version: 1\nledgers: { x: { chart: c, source: s, decisions: { d: "a:B" } } }',
    '.github/pinledger/x.yml': JSON.stringify({ version: 1, analyser: 1, chart: 'c', versions, decisions }),
  });
  const run = (args) => promisify(execFile)(process.execPath, [packageFile('dist/bin/pinledger.js'), ...args], { cwd });
  await Promise.all([...ids.map((id) => ['decide', id, 'read']), ['accept']].map(run));

  const { d } = parseLedger('x', readFileSync(join(cwd, '.github/pinledger/x.yml'), 'utf8')).ledger.decisions;
  expect(Object.values(d.symbols).map(({ status }) => status)).toEqual(ids.map(() => 'read'));
  expect(d.accepted).toHaveLength(1);
});
