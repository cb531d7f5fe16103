import { join } from 'node:path';
import Database from 'libsql';
import { SqliteQueue } from '../../../src/service/queue/sqlite.js';
import { scratch } from '../../support/scratch.js';
import { entry, queueContract } from './contract.js';

queueContract(() => {
  const file = join(scratch(), 'data', 'queue.db');
  return (leaseMs) => new SqliteQueue(file, leaseMs);
});

test('refuses a queue in a newer format, and leaves it as it is', () => {
  const file = join(scratch(), 'queue.db');
  const database = new Database(file);
  database.exec('PRAGMA user_version = 2');
  expect(() => new SqliteQueue(file)).toThrow(/has format 2, and this pinledger knows 1. Upgrade/);
  expect(database.prepare('SELECT name FROM sqlite_schema').all()).toEqual([]);
});

test('names a file that is no database, and the setting', () => {
  const file = join(scratch({ 'queue.db': 'not a database, but long enough to be taken for one' }), 'queue.db');
  expect(() => new SqliteQueue(file)).toThrow(/Cannot open .*queue.db: file is not a database.*PINLEDGER_DATA_DIR/);
});

test('acknowledges nothing of a batch that could not be committed, and carries on', async () => {
  const queue = new SqliteQueue(join(scratch(), 'queue.db'));
  const outcomes = await Promise.allSettled([queue.add([entry('fine')]), queue.add([entry('broken', { work: 1n })])]);
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  await queue.add([entry('later')]);
  expect(await queue.depth('pull-request')).toMatchObject({ waiting: 1 });
  await queue.close();
});
