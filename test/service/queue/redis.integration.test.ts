import { Redis } from 'ioredis';
import { openRedisQueue } from '../../../src/service/queue/redis.js';
import { scratch } from '../../support/scratch.js';
import { eventually } from '../support/eventually.js';
import { freePort, startRedis } from '../support/redis-server.js';
import { entry, queueContract } from './contract.js';

const quiet = { onError: () => undefined };
let server;
let redis;

beforeAll(async () => {
  server = await startRedis(scratch());
  redis = new Redis(server.url);
});
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

queueContract(async () => {
  await redis.flushall();
  return (leaseMs) => openRedisQueue(server.url, { ...quiet, leaseMs });
});

test('refuses a queue in a newer format', async () => {
  await redis.set('pinledger:format', 2);
  await expect(openRedisQueue(server.url, quiet)).rejects.toThrow(/has format 2, and this pinledger knows 1/);
});

test('names a Redis that does not answer, without its password', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  const { message } = await openRedisQueue(`redis://:hunter2@${address}`, quiet).catch((error) => error);
  expect(message).toContain(`Cannot use Redis at ${address}: connect ECONNREFUSED`);
  expect(message).not.toContain('hunter2');
});

test('refuses entries while Redis is away, and carries on when it is back', async () => {
  const directory = scratch();
  let own = await startRedis(directory);
  const queue = await openRedisQueue(own.url, quiet);
  try {
    await queue.add([entry('before')]);
    await own.stop();
    await expect(queue.add([entry('during')])).rejects.toThrow();
    own = await startRedis(directory, own.port);
    const claim = await eventually(() => queue.claim('pull-request').catch(() => undefined));
    expect(claim.entry.id).toBe('before');
  } finally {
    await queue.close();
    await own.stop();
  }
});
