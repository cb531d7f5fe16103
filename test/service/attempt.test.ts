import { attempt } from '../../src/service/attempt.js';
import { createLog } from '../../src/service/log.js';

const done = { type: 'done', followUps: [] };
const failed = { type: 'failed', cause: 'Bad gateway' };

/** Attempts a claim whose tasks end in `outcomes`, and records what is done, in order. */
async function attempted(history, ...outcomes) {
  const steps = [];
  const step =
    (name) =>
    async (...args) =>
      void steps.push([name, ...args]);
  const entry = { installation: 7 };
  const claim = { entry, failures: 0, crashes: 0, ...history, finish: step('finish'), release: step('release') };
  const result = await attempt(claim, {
    queue: { add: step('add'), hold: step('hold') },
    run: ({ type, cause }) => step(type)(cause).then(() => outcomes.shift()),
    log: createLog('silent', () => undefined),
  });
  return {
    result,
    order: steps.map(([name]) => name),
    ...Object.fromEntries(steps.map(([name, ...args]) => [name, args])),
  };
}

test('stores the follow-ups before it finishes', async () => {
  expect(await attempted({}, { type: 'done', followUps: ['next'] })).toMatchObject({
    result: 'done',
    order: ['run', 'add', 'finish'],
    add: [['next']],
  });
});

test.each([
  [0, 2],
  [3, 16],
  [500, 300],
])('after %i earlier failures waits about %i s', async (failures, seconds) => {
  const before = Date.now();
  const { result, release } = await attempted({ failures }, failed, failed);
  expect([result, release[0].failed]).toEqual(['retried', true]);
  expect(release[0].notBefore).toBeGreaterThanOrEqual(before + seconds * 750);
  expect(release[0].notBefore).toBeLessThanOrEqual(Date.now() + seconds * 1250);
});

test('a rate limit holds the installation and costs no attempt', async () => {
  const retryAt = Date.now() + 3600_000;
  expect(await attempted({ failures: 7 }, { type: 'rate-limited', retryAt })).toMatchObject({
    order: ['run', 'hold', 'release'],
    hold: [7, retryAt],
    release: [{ notBefore: retryAt, failed: false }],
  });
});

test('a rate limit that lifted by our clock is still not retried at once', async () => {
  const before = Date.now();
  expect((await attempted({}, { type: 'rate-limited', retryAt: 0 })).hold[1]).toBeGreaterThanOrEqual(before + 1000);
});

test('the eighth failure is reported with its cause', async () => {
  expect(await attempted({ failures: 6 }, failed)).toMatchObject({ order: ['run', 'release'] });
  expect(await attempted({ failures: 7 }, failed, done)).toMatchObject({
    result: 'given-up',
    order: ['run', 'give-up', 'add', 'finish'],
    'give-up': ['Bad gateway'],
  });
});

test('a job outlasts an outage in which its failure cannot be reported, but not for ever', async () => {
  expect(await attempted({ failures: 7 }, failed, failed)).toMatchObject({ order: ['run', 'give-up', 'release'] });
  expect(await attempted({ failures: 100 }, done)).toMatchObject({ result: 'done' });
  expect(await attempted({ failures: 899 }, failed, failed)).toMatchObject({ result: 'dropped', finish: [] });
});

test('a job that keeps taking the service down is reported without another run', async () => {
  expect(await attempted({ crashes: 8 }, done)).toMatchObject({
    result: 'given-up',
    order: ['give-up', 'add', 'finish'],
    'give-up': ['The service went down 8 times during this job.'],
  });
});
