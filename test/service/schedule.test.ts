import { ROUTINE_MS, routineChores } from '../../src/service/routine.js';
import { firesAt, upcomingTimes } from '../../src/service/schedule.js';

const repository = { id: 1, owner: 'acme', name: 'catalog' };
const now = Date.parse('2026-03-02T06:30:00Z');
const upcoming = (schedule, at = now) => upcomingTimes(schedule, repository, at).map((time) => new Date(time).toJSON());

describe("a repository's schedule", () => {
  test('is read in UTC, two days ahead', () => {
    expect(upcoming('0 6 * * *')).toEqual(['2026-03-03T06:00:00.000Z', '2026-03-04T06:00:00.000Z']);
    expect(upcoming('45 6 * * 1')).toEqual(['2026-03-02T06:45:00.000Z']);
  });

  test('names no time when it is off, far away or impossible', () => {
    expect([upcoming(false), upcoming('0 0 1 1 *'), upcoming('0 0 30 2 *')]).toEqual([[], [], []]);
  });

  test('fires at most once an hour, at the same times for whoever asks', () => {
    expect(upcoming('* * * * *').slice(0, 2)).toEqual(['2026-03-02T07:00:00.000Z', '2026-03-02T08:00:00.000Z']);
    expect(upcoming('* * * * *', now + 7 * 60_000)).toEqual(upcoming('* * * * *'));
  });

  test('is daily by default, and spread over the day', () => {
    const times = Array.from({ length: 480 }, (_, id) => upcomingTimes('default', { ...repository, id }, now));
    expect(new Set(times.map(([first, second]) => second - first))).toEqual(new Set([24 * 3600_000]));
    const perHour = Array(24).fill(0);
    for (const [first] of times) perHour[new Date(first).getUTCHours()] += 1;
    expect(Math.max(...perHour)).toBeLessThan(40);
  });

  test('disowns an alarm once it has changed', () => {
    const [time] = upcomingTimes('0 6 * * *', repository, now);
    const fires = ['0 6 * * *', '0 */2 * * *', '0 7 * * *', false].map((cron) => firesAt(cron, repository, time));
    expect(fires).toEqual([true, true, false, false]);
  });
});

describe('routine chores', () => {
  const ids = (entries) => entries.map(({ id }) => id);

  test('are the same for every instance within a time slot', () => {
    expect(ids(routineChores(now + 1000, now - 1))).toEqual(ids(routineChores(now + 90_000, now)));
  });

  test('redeliver in every slot, and survey once a day', () => {
    const [redeliver, survey] = ids(routineChores(now, now - 1));
    const later = ids(routineChores(now + ROUTINE_MS, now));
    expect([later.includes(redeliver), later.includes(survey)]).toEqual([false, true]);
  });

  test.each([
    ['a start', undefined],
    ['an outage', now - 3600_000],
  ])('look all the way back after %s', (_, lastStored) => {
    const usual = ids(routineChores(now, now - 1));
    const extra = routineChores(now, lastStored).filter(({ id }) => !usual.includes(id));
    expect(extra.map(({ work }) => work)).toMatchObject([{ kind: 'redeliver', since: 0 }, { kind: 'survey' }]);
  });
});
