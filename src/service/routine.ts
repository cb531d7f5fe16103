import { randomUUID } from 'node:crypto';
import type { Entry } from './queue/queue.js';
import { entryFor, THE_APP, type Work } from './work.js';

export const ROUTINE_MS = 5 * 60_000;

const DAY_MS = 24 * 3600_000;

/** GitHub can be minutes late in listing a delivery. */
const OVERLAP_MS = 30 * 60_000;

/**
 * The chores that are due at `now`, given when this instance last stored any. Routine ones are named after their time
 * slot, so that all instances together do them once. After a start or an outage, anything may have been missed.
 */
export function routineChores(now: number, lastStored: number | undefined): Entry<Work>[] {
  const app = { version: 1, installation: THE_APP } as const;
  const daily = entryFor({ ...app, kind: 'survey' }, `day ${Math.floor(now / DAY_MS)}`);
  if (lastStored !== undefined && now - lastStored < 3 * ROUTINE_MS) {
    return [entryFor({ ...app, kind: 'redeliver', since: now - (now % ROUTINE_MS) - OVERLAP_MS }, 'routine'), daily];
  }
  const reason = randomUUID();
  return [
    entryFor({ ...app, kind: 'redeliver', since: 0 }, reason),
    daily,
    entryFor({ ...app, kind: 'survey' }, reason),
  ];
}
