import { readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import { LEVELS } from '../../../src/service/levels.js';
import { openRedisQueue } from '../../../src/service/queue/redis.js';
import { entryFor, parseWork } from '../../../src/service/work.js';
import { scratch } from '../../support/scratch.js';
import { eventually } from '../support/eventually.js';
import { startRedis } from '../support/redis-server.js';

const { commands, finished } = JSON.parse(
  readFileSync(new URL('fixtures/format-1.redis.json', import.meta.url), 'utf8'),
);
const stored = commands
  .filter(([, key]) => key.includes(':id-'))
  .map((command) => JSON.parse(command[command.indexOf('data') + 1]))
  .sort((a, b) => a.arrival - b.arrival)
  .map(({ entry }) => entry);
let server;
let redis;
let queue;

beforeAll(async () => {
  server = await startRedis(scratch());
  redis = new Redis(server.url);
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});
beforeEach(async () => {
  await redis.flushall();
  for (const command of commands) await redis.call(...command);
  queue = await openRedisQueue(server.url, { onError: () => undefined });
});
afterEach(() => queue.close());

/** Runs the jobs of every installation but the one that is held, which has one. */
async function claimAll() {
  const claims = [];
  await eventually(async () => {
    let left = 0;
    for (const level of LEVELS) {
      for (let claim; (claim = await queue.claim(level)); await claim.finish()) claims.push(claim);
      left += Object.values(await queue.depth(level)).reduce((sum, count) => sum + count);
    }
    return left <= 1;
  });
  return claims;
}

const ofKind = (kind) => stored.find(({ work }) => work.kind === kind);

test('a queue in format 1 gives up a job of every kind, whole, and with its history', async () => {
  const claims = await claimAll();
  const byKind = Object.fromEntries(claims.map((claim) => [claim.entry.work.kind, claim]));
  expect([claims.length, Object.keys(byKind).length]).toEqual([14, 14]);
  for (const { entry } of claims) {
    expect(stored).toContainEqual(entry);
    expect(parseWork(entry.work)).toEqual(entry.work);
    expect(entryFor(entry.work, 'webhook')).toEqual(entry);
  }
  expect(byKind).toMatchObject({
    comment: { failures: 1, crashes: 0 },
    button: { failures: 0, crashes: 0 },
    'check-pull': { failures: 0, crashes: 1 },
  });
  expect(claims.indexOf(byKind.comment)).toBeLessThan(claims.indexOf(byKind.button));
});

test('its hold, its finished ids and its topics still count', async () => {
  const newer = entryFor(ofKind('survey').work, 'later');
  await queue.add([finished, newer]);
  const entries = (await claimAll()).map(({ entry }) => entry);
  expect(entries.filter(({ work }) => work.kind === 'survey')).toEqual([newer]);
  expect(entries.filter(({ id, installation }) => id === finished.id || installation === 8)).toEqual([]);
});

test('new jobs are stored under the keys and in the shape of format 1, so the two can share a queue', async () => {
  const entry = ofKind('rerun-suite');
  const layout = async () => {
    const job = await redis.hgetall(`pinledger:jobs:pull-request:id-${entry.id}`);
    const { arrival, dueAt, ...data } = JSON.parse(job.data);
    const marks = await redis.mget(`pinledger:state:${entry.id}`, `pinledger:topic:${entry.topic}`);
    return { name: job.name, data, dueAt: typeof dueAt, marks: marks.map((mark) => Number(mark) === arrival) };
  };
  const frozen = await layout();
  await redis.flushall();
  await queue.add([entry]);
  expect(await layout()).toEqual({ ...frozen, marks: [true, true] });
});
