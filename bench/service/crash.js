// 1,000 webhooks from four installations, through 20 kill -9s and a GitHub that fails one request in twenty:
//    40 bumps, which run the whole gate and get annotations and a comment
//    40 bumps in repositories without a configuration, whose review finds a renamed annotation
//    20 commands that commit to such a bump (the checks of the new heads come on top)
//    20 pushes that supersede such a bump's head
//    60 changes to a catalog that touch nothing watched
//   320 other pull requests in repositories without a configuration, which only redelivery can recover
//   400 `/pinledger help` comments
//   100 duplicates of the above, late
// Webhooks that are sent while the service is down fail, as GitHub's would.
import { setTimeout as sleep } from 'node:timers/promises';
import { ROUTINE_MS } from '../../dist/service/routine.js';
import { NEW, TILL, till, useBumps } from '../../test/github/bumps.js';
import { audit } from '../../test/service/support/audit.js';
import { eventually } from '../../test/service/support/eventually.js';
import { runHooks } from './test-hooks.js';
import { times } from './world.js';

const KILLS = 20;
const COMMITS = 20;
const REVIEWS = 40;
const OFFLINE = { GOPROXY: 'off' };
const FAULTS = [
  ['error', 0.025],
  ['lost-answer', 0.02],
  ['secondary-limit', 0.003],
  ['primary-limit', 0.002],
];

export default async function crash(world) {
  const { github } = world;
  const random = seeded(1);
  const turnpike = useBumps({ github, context: { env: {} } });
  await runHooks('beforeAll');
  const tenants = times(4, (index) => ({
    unwatched: github.createRepository({
      files: { ...turnpike.pin('1.0.0'), [TILL]: till() },
      installation: index + 1,
    }),
    renaming: turnpike.pin('2.0.0'),
    catalog: world.catalog(index + 1),
    plain: github.createRepository({ files: { 'README.md': '' }, installation: index + 1 }),
  }));
  const deeds = tenants.flatMap((tenant) => deedsOf(world, tenant, random)).sort((a, b) => a.at - b.at);

  await world.start(OFFLINE);
  github.webhookUrl = world.service.webhookUrl;
  const faults = injectFaults(github, seeded(2));
  let interrupted = 0;
  const share = deeds.length / KILLS;
  for (let kill = 0; kill < KILLS; kill++) {
    if (await liveAndDie(world, deeds.slice(kill * share, (kill + 1) * share), random)) interrupted += 1;
  }
  await caughtUp(world, 0);
  github.fault = () => undefined;

  const faultsOf = (kind) => github.repositories.flatMap((repository) => audit(repository)[kind]);
  const settled = async () => faultsOf('lost').length + faultsOf('unfinished').length + (await world.backlog()) === 0;
  // A failed delivery may wait for the next round of redeliveries, and its job for a back-off of nearly as long.
  await eventually(settled, { everyMs: 1000, limitMs: 2 * ROUTINE_MS }).catch(() => undefined);

  const found = Object.fromEntries(['lost', 'unfinished', 'doubled', 'givenUp'].map((kind) => [kind, faultsOf(kind)]));
  const problems = [...Object.values(found).flat(), ...github.violations];
  const total = (name) => github.repositories.reduce((sum, repository) => sum + repository[name].length, 0);
  const reviews = tenants
    .flatMap(({ unwatched }) => unwatched.checkRuns)
    .filter(({ annotations }) => annotations.some(({ message }) => message.includes(NEW))).length;
  return {
    holds: problems.length === 0 && reviews === REVIEWS && total('botCommits') === COMMITS,
    says: [
      `${found.lost.length} lost, ${found.unfinished.length} unfinished, ${found.doubled.length} posted twice, ` +
        `${found.givenUp.length} given up, ${await world.backlog()} still queued; ${deeds.length} deliveries, ${KILLS} kills (${interrupted} with jobs in hand), ` +
        `${faults.count} faults, ${github.deliveries.filter(({ redelivery }) => redelivery).length} redeliveries; ` +
        `${total('checkRuns')} check runs, ${reviews} reviews with their finding, ${total('botCommits')} commits`,
      ...problems.slice(0, 10),
    ].join('\n     '),
  };
}

/** One installation's 250 webhooks, each as something to do at a point between 0 and 1. */
function deedsOf(world, { catalog, plain, unwatched, renaming }, random) {
  const { github } = world;
  const after = ({ at }) => at + (1 - at) * random();
  const opened = (repository, changes) =>
    world.openPulls(repository, changes).map(({ pull, delivery }) => {
      // Until its time comes, the pull request must not be there for the service to catch up on.
      pull.state = 'unborn';
      const send = () => void github.send(delivery, github.webhookUrl);
      return { at: random() * 0.9, pull, send, act: () => send((pull.state = 'open')) };
    });
  const bumps = opened(
    catalog,
    times(10, () => world.bump()),
  );
  const others = opened(
    plain,
    times(80, () => ({ 'README.md': 'changed' })),
  );
  const all = [
    ...bumps,
    ...others,
    ...opened(
      unwatched,
      times(10, () => renaming),
    ),
    ...opened(
      catalog,
      times(15, () => ({ 'notes.md': 'unwatched' })),
    ),
  ];
  const following = (earlier, act) => ({ at: after(earlier), act: () => act(earlier.pull) });
  const pick = (deeds) => deeds[Math.floor(random() * deeds.length)];
  return [
    ...all,
    ...bumps
      .slice(0, 5)
      .map((bump) => following(bump, (pull) => catalog.comment(pull, '/pinledger unread cdn-origin unused'))),
    ...bumps.slice(5).map((bump) => ({
      at: bump.at + 0.005,
      act: () => catalog.push(bump.pull.branch, world.bump('1.2.0')),
    })),
    ...times(100, () => following(pick(others), (pull) => plain.comment(pull, '/pinledger help'))),
    ...times(25, () => pick(all)).map((original) => following(original, original.send)),
  ];
}

/** Does the deeds across one kill and restart. Returns whether the kill found a job running. */
async function liveAndDie(world, deeds, random) {
  const { service } = world;
  const act = async (some) => {
    for (const deed of some) await sleep(20).then(deed.act);
  };
  // On a slow machine too, the work must be done among the kills and not after them.
  await act(deeds.splice(0, 25));
  await caughtUp(world, 10);
  await act(deeds.splice(0, 5 + random() * 15));
  await Promise.all([service.stop('SIGKILL').then(() => world.start(OFFLINE)), act(deeds)]);
  return service.matching({ msg: 'job started' }).length > service.matching({ msg: 'job ended' }).length;
}

function caughtUp({ service }, most) {
  const waiting = (level) => service.metric(`pinledger_queue_depth{level="${level}",state="waiting"}`);
  const isNear = async () => (await waiting('command')) + (await waiting('pull-request')) <= most;
  // This only sets the pace. Work that is really stuck shows in the audit.
  return eventually(isNear, { everyMs: 200, limitMs: 30_000 }).catch(() => undefined);
}

function injectFaults(github, random) {
  const faults = { count: 0 };
  github.fault = () => {
    let roll = random();
    const [fault] = FAULTS.find(([, chance]) => (roll -= chance) < 0) ?? [];
    if (fault) faults.count += 1;
    return fault;
  };
  return faults;
}

/** Park and Miller's generator. */
function seeded(seed) {
  let state = seed * 123_456_789;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}
