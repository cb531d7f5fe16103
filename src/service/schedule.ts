import { Cron } from 'croner';
import type { Repository } from '../github/jobs/job.js';
import { sha256 } from '../host/cache.js';

const HOUR_MS = 3600_000;

/** Alarms are set anew every day, so this leaves a day to spare. */
const HORIZON_HOURS = 48;

/** `schedule` is what `readSchedule` returns. */
export function upcomingTimes(schedule: string | false, repository: Repository, now: number): number[] {
  const cron = cronOf(schedule, repository);
  return Array.from({ length: HORIZON_HOURS + 1 }, (_, hour) => firstInHour(cron, now + hour * HOUR_MS))
    .filter((time) => time !== undefined)
    .filter((time) => time > now);
}

/** False for an alarm that was set under an earlier schedule. */
export function firesAt(schedule: string | false, repository: Repository, time: number): boolean {
  return firstInHour(cronOf(schedule, repository), time) === time;
}

function cronOf(schedule: string | false, repository: Repository): Cron | undefined {
  if (schedule === false) return undefined;
  return new Cron(schedule === 'default' ? spreadOut(repository) : schedule, { utcOffset: 0 });
}

/** Daily, at a minute that depends on the repository alone. */
function spreadOut({ id }: Repository): string {
  const minute = parseInt(sha256(String(id)).slice(0, 8), 16) % (24 * 60);
  return `${minute % 60} ${Math.floor(minute / 60)} * * *`;
}

/** A schedule fires at most once in a clock hour, so that one repository cannot keep the workers busy. */
function firstInHour(cron: Cron | undefined, time: number): number | undefined {
  const start = time - (time % HOUR_MS);
  const first = cron?.nextRun(new Date(start - 1000))?.getTime();
  return first !== undefined && first < start + HOUR_MS ? first : undefined;
}
