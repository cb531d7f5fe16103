import type Database from 'libsql';
import { CannotRun, messageOf, systemCode } from '../../core/cannot-run.js';

export const RECOVERY =
  'stop the service, move the file away with its -wal and -shm files, and start again. ' +
  'Open pull requests are then checked, but a command that was waiting must be written again.';

/** Reads every page, since a damaged one may go unread until a job depends on it. */
export function findDamage(database: Database.Database, file: string): CannotRun | undefined {
  try {
    const [[verdict]] = database.prepare('PRAGMA integrity_check(1)').raw().all() as [[string]];
    return verdict === 'ok' ? undefined : damaged(file, verdict.split('\n').at(-1) ?? '');
  } catch (error) {
    return damaged(file, messageOf(error));
  }
}

/** Undefined for a failure that may pass, such as a full disk. */
export function asDamage(error: unknown, file: string): CannotRun | undefined {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(systemCode(error) ?? '') ? damaged(file, messageOf(error)) : undefined;
}

function damaged(file: string, how: string): CannotRun {
  return new CannotRun('invalid-setting', `${file} is damaged: ${how}. To recover, ${RECOVERY}`);
}
