import { byUrgency } from '../../src/service/levels.js';

/** The first letters of the levels, in the order in which `most` jobs are claimed. */
async function order(waiting, most) {
  const next = byUrgency({ claim: async (level) => (waiting[level]-- > 0 ? level[0] : undefined) });
  let letters = '';
  while (letters.length < most) letters += (await next()) ?? '.';
  return letters;
}

test('commands come before checks, and those before scheduled work', async () => {
  expect(await order({ command: 2, 'pull-request': 2, scheduled: 2 }, 7)).toBe('ccppss.');
});

test('scheduled work gets every tenth turn behind endless checks', async () => {
  expect(await order({ command: 0, 'pull-request': 99, scheduled: 99 }, 20)).toBe('pppppppppsppppppppps');
});

test('a flood of commands starves neither of the other levels', async () => {
  expect(await order({ command: 99, 'pull-request': 99, scheduled: 99 }, 22)).toMatch(/^c{9}psc+psc*$/);
});

test('a look that leaves out an installation does not cost its scheduled work a turn', async () => {
  const next = byUrgency({ claim: async (level, except) => (except === undefined ? { level } : undefined) });
  const levels = [];
  while (levels.length < 12) {
    levels.push((await next()).level);
    await next(1);
  }
  expect(levels).toContain('scheduled');
});
