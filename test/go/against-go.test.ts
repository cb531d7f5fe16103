// Generated programs, run by the real Go and read by pinledger. `node bench/against-go.js` runs more of them.
import { answerOf } from '../../src/decision/answer.js';
import { diff, logics } from '../../src/derive/derive.js';
import { isChanged } from '../../src/derive/difference.js';
import { host } from '../derive/controller.js';
import { generate } from './generated/generate.js';
import { describe as inWords, judgeAnswers, judgeEdit, withAnswers } from './generated/judge.js';

const PROGRAMS = 100;
const product = { host, logics, diff, isChanged, answerOf };

let programs;
beforeAll(() => {
  programs = withAnswers(Array.from({ length: PROGRAMS }, (_, index) => generate(index + 1)));
});

/** The share of each verdict. Fails at the first that is wrong. */
async function verdictsOf(judge) {
  const verdicts = [];
  for (const program of programs) {
    for (const found of [await judge(product, program)].flat()) {
      if (found.verdict === 'wrong')
        throw new Error(`${inWords(program, found)}\nTo shrink it: node bench/against-go.js 1 ${program.seed}`);
      verdicts.push(found.verdict);
    }
  }
  return (wanted) => verdicts.filter((verdict) => verdict === wanted).length / verdicts.length;
}

test("the outcomes hold Go's answer or say unknown, and most are exact", async () => {
  expect((await verdictsOf(judgeAnswers))('exact')).toBeGreaterThan(0.85);
});

test('diff notices every edit that changes an answer of Go', async () => {
  expect((await verdictsOf(judgeEdit))('noticed')).toBeGreaterThan(0.2);
});
