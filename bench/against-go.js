// Holds the interpreter and `diff` to the real Go on generated programs. Exits 1 if either is ever wrong.
// Usage: node bench/against-go.js [programs] [first seed]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { answerOf } from '../dist/decision/answer.js';
import { diff, logics } from '../dist/derive/derive.js';
import { isChanged } from '../dist/derive/difference.js';
import { createHost } from '../dist/host/create-host.js';
import { generate } from '../test/go/generated/generate.js';
import { explain, judgeAnswers, judgeEdit, withAnswers } from '../test/go/generated/judge.js';

const BATCH = 250;
const MOST_SHRUNK = 3;

const [count = 5000, first = 1] = process.argv.slice(2).map(Number);
const cacheDir = mkdtempSync(join(tmpdir(), 'pinledger-bench-'));
const host = createHost({ env: { ...process.env, GOPROXY: 'off' }, cacheDir });
const product = { host, logics, diff, isChanged, answerOf };
const tallies = { Answers: new Map(), Edits: new Map() };
const failures = [];
const failingSeeds = () => failures.map(([, { seed }]) => seed).join(' ');

async function record(tally, judge, program) {
  const all = [await judge(product, program)].flat();
  for (const { verdict, cause } of all)
    for (const row of cause ? [verdict, `${verdict}: ${cause}`] : [verdict]) tally.set(row, (tally.get(row) ?? 0) + 1);
  const wrong = all.find(({ verdict }) => verdict === 'wrong');
  if (wrong) failures.push([judge, program, wrong]);
}

for (let done = 0; done < count; done += BATCH) {
  const batch = Array.from({ length: Math.min(BATCH, count - done) }, (_, index) => generate(first + done + index));
  for (const program of withAnswers(batch)) {
    await record(tallies.Answers, judgeAnswers, program);
    await record(tallies.Edits, judgeEdit, program);
  }
  console.error(`${done + batch.length} done. Failing so far: ${failingSeeds() || 'none'}`);
}

console.log(`${count} programs from seed ${first}`);
for (const [title, tally] of Object.entries(tallies)) {
  const rows = [...new Map([['wrong', 0], ...tally])].sort(([a], [b]) => (a < b ? -1 : 1));
  const total = rows.reduce((sum, [row, times]) => sum + (row.includes(':') ? 0 : times), 0);
  console.log(`\n${title}: ${total}`);
  for (const [row, times] of rows)
    console.log(`${String(times).padStart(8)} ${((100 * times) / total).toFixed(2).padStart(6)}%  ${row}`);
}
if (failures.length > 0) console.log(`\nSeeds that fail: ${failingSeeds()}`);
for (const failure of failures.slice(0, MOST_SHRUNK)) console.log(`\n${await explain(product, ...failure)}`);
rmSync(cacheDir, { recursive: true });
process.exitCode = failures.length > 0 ? 1 : 0;
