import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and returns it. The limit only keeps a failing test from hanging. */
export async function eventually(ask, { everyMs = 25, limitMs = 150_000 } = {}) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(`Still not true after ${limitMs / 1000} s: ${ask}`);
    await sleep(everyMs);
  }
}
