import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import { CannotRun, messageOf } from '../../core/cannot-run.js';
import { FORMAT_VERSION, newerFormat } from './queue.js';
import { RECOVERY } from './sqlite-damage.js';

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS entries (
    arrival      INTEGER PRIMARY KEY,
    id           TEXT    NOT NULL UNIQUE,
    installation INTEGER NOT NULL,
    level        TEXT    NOT NULL,
    lane         TEXT    NOT NULL,
    topic        TEXT,
    json         TEXT    NOT NULL,
    due_at       INTEGER NOT NULL,
    claims       INTEGER NOT NULL DEFAULT 0,
    failures     INTEGER NOT NULL DEFAULT 0,
    crashes      INTEGER NOT NULL DEFAULT 0,
    leased_until INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX IF NOT EXISTS entries_due ON entries (level, installation, due_at);
  CREATE INDEX IF NOT EXISTS entries_lane ON entries (lane, leased_until);
  CREATE INDEX IF NOT EXISTS entries_topic ON entries (topic);

  CREATE TABLE IF NOT EXISTS turns (
    level        TEXT    NOT NULL,
    installation INTEGER NOT NULL,
    last_turn    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (level, installation)
  );
  CREATE INDEX IF NOT EXISTS turns_order ON turns (level, last_turn);

  CREATE TABLE IF NOT EXISTS holds (installation INTEGER PRIMARY KEY, until INTEGER NOT NULL);

  CREATE TABLE IF NOT EXISTS finished (id TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS finished_age ON finished (at);

  PRAGMA user_version = ${FORMAT_VERSION};
`;

export function openDatabase(file: string): Database.Database {
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const database = new Database(file);
    database.exec('PRAGMA busy_timeout = 5000');
    const [found] = database.prepare('PRAGMA user_version').raw().get() as [number];
    if (found > FORMAT_VERSION) throw newerFormat(file, found);
    database.exec(`PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; ${SCHEMA} COMMIT;`);
    return database;
  } catch (cause) {
    if (cause instanceof CannotRun) throw cause;
    const remedy = `Set PINLEDGER_DATA_DIR to a writable directory on a local disk. If the file is damaged, ${RECOVERY}`;
    throw new CannotRun('invalid-setting', `Cannot open ${file}: ${messageOf(cause)}. ${remedy}`, { cause });
  }
}
