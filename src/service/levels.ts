import type { Level } from '../github/jobs/job.js';
import type { Claim, Queue } from './queue/queue.js';

/** Most urgent first. */
export const LEVELS: readonly Level[] = ['command', 'pull-request', 'scheduled'];

/** How many jobs in a row may go ahead of a level. */
const PATIENCE = 9;

/** Returns a function that claims the most urgent work, yet starves no level. */
export function byUrgency<T>(queue: Pick<Queue<T>, 'claim'>): (except?: number) => Promise<Claim<T> | undefined> {
  const passedOver: Record<Level, number> = { command: 0, 'pull-request': 0, scheduled: 0 };
  return async (except) => {
    const overdue = LEVELS.filter((level) => passedOver[level] >= PATIENCE);
    for (const level of new Set([...overdue, ...LEVELS])) {
      const claim = await queue.claim(level, except);
      // A level that was not offered whole is still owed its turn.
      if (claim || except === undefined) passedOver[level] = 0;
      if (!claim) continue;
      for (const lower of LEVELS.slice(LEVELS.indexOf(level) + 1)) passedOver[lower] += 1;
      return claim;
    }
    return undefined;
  };
}
