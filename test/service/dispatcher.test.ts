import { join } from 'node:path';
import { Dispatcher } from '../../src/service/dispatcher.js';
import { createLog } from '../../src/service/log.js';
import { SqliteQueue } from '../../src/service/queue/sqlite.js';
import { scratch } from '../support/scratch.js';
import { entry } from './queue/contract.js';
import { eventually } from './support/eventually.js';

const HOUR = 3600_000;
let queue;
let dispatcher;
/** The tasks that workers have been given, each with the function that ends it. */
let given;
let records;

function puppetWorker() {
  let task;
  return {
    run: ({ entry }) => new Promise((end) => given.push((task = { id: entry.id, end }))),
    stop: () => task?.end({ type: 'failed', cause: 'stopped' }),
  };
}

function start({ workers = 1, leaseMs = HOUR, claim = (...args) => queue.claim(...args) } = {}) {
  dispatcher = new Dispatcher({
    queue: { claim, add: (entries) => queue.add(entries), hold: (...args) => queue.hold(...args) },
    workers: Array.from({ length: workers }, puppetWorker),
    spare: puppetWorker(),
    log: createLog('info', (line) => records.push(JSON.parse(line))),
    metrics: { jobStarted: () => () => undefined },
    leaseMs,
  });
  dispatcher.start();
}

const nth = (index) => eventually(() => given[index]);
const finish = (task) => task.end({ type: 'done', followUps: [] });

beforeEach(() => {
  queue = new SqliteQueue(join(scratch(), 'queue.db'), HOUR);
  given = [];
  records = [];
});
afterEach(async () => {
  await dispatcher.drain(0);
  await queue.close();
});

test('claims no more than its workers can take', async () => {
  await queue.add(['a', 'b', 'c'].map((id) => entry(id)));
  start({ workers: 2 });
  await nth(1);
  expect(await queue.depth('pull-request')).toMatchObject({ running: 2, waiting: 1 });
  finish(given[0]);
  expect((await nth(2)).id).toBe('c');
});

test('an installation that holds every worker keeps no other waiting, and never gets the spare', async () => {
  await queue.add(['a', 'b', 'c'].map((id) => entry(id)));
  start({ workers: 2 });
  await nth(1);
  await queue.add(['x', 'y'].map((id) => entry(id, { installation: 2 })));
  finish(await nth(2));
  finish(await nth(3));
  await eventually(() => records.filter(({ result }) => result === 'done').length === 2);
  expect(await queue.depth('pull-request')).toMatchObject({ running: 2, waiting: 1 });
  expect(given.map(({ id }) => id)).toEqual(['a', 'b', 'x', 'y']);
});

test('the spare rests while installations share the workers', async () => {
  await queue.add([1, 2, 3].map((installation) => entry(`of ${installation}`, { installation })));
  start({ workers: 2 });
  await nth(1);
  expect(await queue.depth('pull-request')).toMatchObject({ running: 2, waiting: 1 });
});

test('a rate-limited installation leaves the only worker to another', async () => {
  await queue.add([entry('limited'), entry('limited too')]);
  start();
  (await nth(0)).end({ type: 'rate-limited', retryAt: Date.now() + HOUR });
  await queue.add([entry('other', { installation: 2 }), entry('other again', { installation: 2 })]);
  finish(await nth(1));
  await nth(2);
  expect(given.map(({ id }) => id)).toEqual(['limited', 'other', 'other again']);
});

test('draining finishes the job in hand and starts no other', async () => {
  await queue.add([entry('in hand'), entry('next')]);
  start();
  const task = await nth(0);
  const drained = dispatcher.drain(HOUR);
  finish(task);
  await drained;
  expect(await queue.depth('pull-request')).toEqual({ waiting: 1, delayed: 0, running: 0 });
  expect(given).toHaveLength(1);
});

test('a job that outlasts the drain goes back to the queue without a mark against it', async () => {
  await queue.add([entry('slow')]);
  start();
  await nth(0);
  await dispatcher.drain(1);
  expect(await queue.claim('pull-request')).toMatchObject({ entry: { id: 'slow' }, failures: 0, crashes: 0 });
});

test.each([
  ['is refused', () => Promise.resolve(false)],
  ['gets no answer', () => Promise.reject(new Error('away'))],
])('stops a job whose renewal %s', async (_, renew) => {
  await queue.add([entry('contested')]);
  start({ leaseMs: 50, claim: (...args) => queue.claim(...args).then((claim) => claim && { ...claim, renew }) });
  expect(await eventually(() => records[1])).toMatchObject({ job: 'contested', result: 'interrupted' });
});

test('says once that the queue is away, and carries on when it is back', async () => {
  await queue.add([entry('patient')]);
  let refusals = 3;
  start({ claim: (level) => (refusals-- > 0 ? Promise.reject(new Error('away')) : queue.claim(level)) });
  await eventually(() => dispatcher.isTroubled);
  await nth(0);
  await eventually(() => !dispatcher.isTroubled);
  expect(records).toMatchObject([{ level: 'error', err: { message: 'away' } }, { msg: 'job started' }]);
});
