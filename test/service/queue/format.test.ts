import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { LEVELS } from '../../../src/service/levels.js';
import { SqliteQueue } from '../../../src/service/queue/sqlite.js';
import { entryFor, parseWork } from '../../../src/service/work.js';
import { scratch } from '../../support/scratch.js';

let queue;

beforeEach(() => {
  const file = join(scratch(), 'queue.db');
  const database = new Database(file);
  database.exec(readFileSync(new URL('fixtures/format-1.sql', import.meta.url), 'utf8'));
  database.close();
  queue = new SqliteQueue(file);
});
afterEach(() => queue.close());

async function claimAll() {
  const claims = [];
  for (const level of LEVELS) {
    for (let claim; (claim = await queue.claim(level)); await claim.finish()) claims.push(claim);
  }
  return claims;
}

test('a queue in format 1 gives up a job of every kind, whole, and with its history', async () => {
  const claims = await claimAll();
  const works = claims.map(({ entry }) => entry.work);
  expect(works.map(({ kind }) => kind)).toEqual([
    ...['comment', 'button'],
    ...['check-pull', 'check-merge-group', 'rerun-suite'],
    ...['push', 'redeliver', 'scheduled', 'survey', 'reschedule', 'forget', 'survey-installation', 'catch-up', 'alarm'],
  ]);
  expect(works.map(parseWork)).toEqual(works);
  expect(claims.slice(0, 3)).toMatchObject([
    { failures: 1, crashes: 0 },
    { failures: 0, crashes: 0 },
    { failures: 0, crashes: 1 },
  ]);
});

test('new jobs get the ids, lanes and topics that they had in format 1, so the two can share a queue', async () => {
  const entries = (await claimAll()).map(({ entry }) => entry);
  expect(entries.map(({ work }) => entryFor(work, 'webhook'))).toEqual(entries);
});

test('a job that finished in format 1 is not taken again', async () => {
  const entry = { id: '60395fe905643a8f44c9984d', installation: 7, level: 'pull-request', lane: '7/42#1', work: {} };
  await queue.add([entry]);
  expect(await queue.depth('pull-request')).toMatchObject({ waiting: 3 });
});
