import { eventually } from '../support/eventually.js';

const HOUR = 3600_000;

export function entry(id, more = {}) {
  return { id, installation: 1, level: 'pull-request', lane: id, work: { says: id }, ...more };
}

const command = (id) => entry(id, { level: 'command', lane: 'pull' });
const head = (id) => entry(id, { topic: 'pull', lane: 'pull' });

/** Runs up to `most` entries, or all that can be claimed now, and returns their ids. */
async function drain(queue, level = 'pull-request', most = Infinity) {
  const ids = [];
  for (let claim; ids.length < most && (claim = await queue.claim(level));) {
    ids.push(claim.entry.id);
    await claim.finish();
  }
  return ids;
}

function backlog(name, installation, size, more = {}) {
  return Array.from({ length: size }, (_, index) => entry(`${name}${index}`, { installation, ...more }));
}

/** What every back end must do. `emptyStore` resolves to a function that opens one more instance on that store. */
export function queueContract(emptyStore) {
  let open;
  let queue;
  let opened;

  beforeEach(async () => {
    const connect = await emptyStore();
    opened = [];
    open = async (leaseMs = HOUR) => opened[opened.push(await connect(leaseMs)) - 1];
  });
  afterEach(() => Promise.all(opened.map((each) => each.close())));

  describe('with claims that last', () => {
    beforeEach(async () => (queue = await open()));

    test('hands an entry to another instance as it was added', async () => {
      const stored = entry('12: ü/"x"', { work: { text: 'a\0b\n', list: [1, null] } });
      await queue.add([stored]);
      expect(await (await open()).claim('pull-request')).toMatchObject({ entry: stored, failures: 0, crashes: 0 });
    });

    test('takes an id once, whether it waits, runs or has finished', async () => {
      await Promise.all([queue.add([head('7')]), queue.add([head('7')])]);
      const claim = await queue.claim('pull-request');
      await queue.add([head('7')]);
      await claim.finish();
      await queue.add([head('7')]);
      expect(await drain(queue)).toEqual([]);
    });

    test('gives each entry to one of the instances that compete for it', async () => {
      const entries = backlog('a', 1, 30);
      const instances = [queue, await open(), await open()];
      await Promise.all(instances.map((each) => each.add(entries)));
      const ran = await Promise.all(instances.map((each) => drain(each)));
      expect(ran.flat().sort()).toEqual(entries.map(({ id }) => id).sort());
    });

    test('keeps levels apart and counts each', async () => {
      await queue.add([...backlog('a', 1, 3), entry('later', { notBefore: Date.now() + HOUR }), command('c')]);
      await queue.claim('pull-request');
      expect(await queue.claim('scheduled')).toBeUndefined();
      expect(await queue.depth('pull-request')).toEqual({ waiting: 2, delayed: 1, running: 1 });
      expect(await queue.depth('command')).toEqual({ waiting: 1, delayed: 0, running: 0 });
    });

    test('hands out a delayed entry once it is due', async () => {
      const notBefore = Date.now() + 100;
      await queue.add([entry('soon', { notBefore })]);
      await eventually(() => queue.claim('pull-request'));
      expect(Date.now()).toBeGreaterThanOrEqual(notBefore);
    });

    test('lets a newcomer past a backlog, and then alternates', async () => {
      await queue.add(backlog('a', 1, 50));
      await drain(queue, 'pull-request', 20);
      await queue.add(backlog('b', 2, 50));
      const owners = (await drain(queue, 'pull-request', 8)).map((id) => id[0]);
      expect(owners.join('')).toBe('babababa');
    });

    test('passes over one installation to reach every entry of another, and loses none', async () => {
      await queue.add(backlog('a', 1, 20));
      expect(await queue.claim('pull-request', 1)).toBeUndefined();
      expect(await drain(queue, 'pull-request', 2)).toEqual(['a0', 'a1']);

      await queue.add([...backlog('old', 2, 4, { topic: 'pull' }), ...backlog('b', 2, 30)]);
      const ran = await drain({ claim: (level) => queue.claim(level, 1) });
      expect(ran).toEqual(['old3', ...backlog('b', 2, 30).map(({ id }) => id)]);
      expect(await queue.depth('pull-request')).toEqual({ waiting: 18, delayed: 0, running: 0 });
      expect(await queue.claim('pull-request')).toMatchObject({ failures: 0, crashes: 0 });
    });

    test('does not let a backlog that was held back jump the line', async () => {
      await queue.add([...backlog('a', 1, 40), ...backlog('b', 2, 40)]);
      const until = Date.now() + 300;
      await queue.hold(1, until);
      await drain(queue, 'pull-request', 20);
      await eventually(() => Date.now() > until + 100);
      const owners = (await drain(queue, 'pull-request', 8)).map((id) => id[0]);
      expect(owners.join('')).toMatch(/^a?(ba){3}/);
    });

    test('holds one installation on every level, and never shortens a hold', async () => {
      await queue.add([entry('held'), command('held too'), entry('free', { installation: 2 })]);
      await queue.hold(1, Date.now() + HOUR);
      await queue.hold(1, Date.now() + 1);
      expect([...(await drain(queue)), ...(await drain(queue, 'command'))]).toEqual(['free']);
    });

    test('runs one entry of a lane at a time, across levels', async () => {
      await queue.add([head('head'), command('command'), entry('elsewhere')]);
      const running = await queue.claim('command');
      expect(await drain(queue)).toEqual(['elsewhere']);
      await running.finish();
      expect((await eventually(() => queue.claim('pull-request'))).entry.id).toBe('head');
    });

    test('keeps a command behind an earlier one that waits for a retry', async () => {
      await queue.add([command('first'), command('second')]);
      await (await queue.claim('command')).release({ notBefore: Date.now() + HOUR, failed: true });
      expect(await drain(queue, 'command')).toEqual([]);
    });

    test('comes back from a level of blocked entries, however slowly it gets through them', async () => {
      await queue.add([command('running'), command('blocked')]);
      await queue.claim('command');
      let now = Date.now();
      const clock = import.meta.jest.spyOn(Date, 'now').mockImplementation(() => (now += 1000));
      expect(await queue.claim('command').finally(() => clock.mockRestore())).toBeUndefined();
    });

    test('runs the commands of a lane in order, through retries', async () => {
      await queue.add(['1', '2', '3', '4'].map(command));
      const ran = [];
      while (ran.length < 4) {
        const claim = await eventually(() => queue.claim('command'));
        if (claim.failures === 0) await claim.release({ notBefore: Date.now() + 20, failed: true });
        else await claim.finish().then(() => ran.push(claim.entry.id));
      }
      expect(ran).toEqual(['1', '2', '3', '4']);
    });

    test('drops superseded entries, also when one is delivered again', async () => {
      await queue.add([head('old'), head('newer'), head('newest'), head('old')]);
      expect(await drain(queue)).toEqual(['newest']);
    });

    test('still runs a superseded entry that had started', async () => {
      await queue.add([head('old')]);
      const started = await queue.claim('pull-request');
      await queue.add([head('new')]);
      await started.release({ notBefore: 0, failed: true });
      const ran = [];
      await eventually(async () => ran.push(...(await drain(queue))) === 2);
      expect(ran.sort()).toEqual(['new', 'old']);
    });

    test('counts failures, but not postponements', async () => {
      await queue.add([entry('flaky')]);
      for (const failed of [true, false, true]) {
        await (await eventually(() => queue.claim('pull-request'))).release({ notBefore: 0, failed });
      }
      const claim = await eventually(() => queue.claim('pull-request'));
      expect(claim).toMatchObject({ failures: 2, crashes: 0 });
      expect(await claim.renew()).toBe(true);
    });
  });

  test('hands on a claim that lapsed, before later commands, and ignores its old holder', async () => {
    const dying = await open(300);
    await dying.add([command('first'), command('second')]);
    const lapsed = await dying.claim('command');
    const successor = await open();

    const claim = await eventually(() => successor.claim('command'));
    expect(claim).toMatchObject({ entry: { id: 'first' }, failures: 0, crashes: 1 });
    expect(await lapsed.renew()).toBe(false);
    await lapsed.finish();
    await lapsed.release({ notBefore: 0, failed: true });
    expect(await successor.claim('command')).toBeUndefined();
    expect(await claim.renew()).toBe(true);
  });
}
