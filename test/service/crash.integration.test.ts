import { scratch } from '../support/scratch.js';
import { crashAndRestart, expectFullRecovery } from './support/crash-and-restart.js';
import { startRedis } from './support/redis-server.js';

let redis;
beforeAll(async () => (redis = await startRedis(scratch())));
afterAll(() => redis.stop());

test('after kill -9, a worker on another machine finishes the job, behind an instance that only receives', async () => {
  const aftermath = await crashAndRestart({ REDIS_URL: redis.url }, async (start, port) => {
    await start('serve', { ...port, PINLEDGER_WORKERS: '0' });
    await start('worker', { PINLEDGER_CACHE_DIR: scratch(), WEBHOOK_SECRET: '' });
  });
  expectFullRecovery(aftermath);
});
