import { join } from 'node:path';
import Database from 'libsql';
import { SqliteQueue } from '../../../src/service/queue/sqlite.js';
import { scratch } from '../../support/scratch.js';
import { queueContract } from './contract.js';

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
