import { join } from 'node:path';
import { CDN_ORIGIN, CONFIG } from '../support/catalog.js';
import { scratch } from '../support/scratch.js';
import { actionIn } from './action/run.js';
import { useWorld } from './world.js';

const world = useWorld();
const { onPull } = actionIn(world);

/** The controller's source under another owner, where the App is not installed. */
function upstream(traits) {
  const source = world.github.createRepository({ owner: 'upstream', installation: 2, files: {} });
  source.store.git(['fetch', '-q', world.upstream.source, 'refs/tags/*:refs/tags/*']);
  Object.assign(source, traits);
  return world.edit(CONFIG, /source: .*/, `source: ${world.github.url}/upstream/${source.name}`);
}

const bump = (traits, options) => world.propose(world.pin('1.1.0'), options, world.catalog(upstream(traits)));
const isRead = { exit: 1, summary: expect.stringContaining(CDN_ORIGIN) };

describe('the App', () => {
  async function check(proposal) {
    await world.settle();
    return proposal.run().output.summary;
  }

  test('reads a public source anonymously where an IP allow list refuses its token', async () => {
    expect(await check(bump({ isPublic: true, refuses: 'token' }))).toContain(CDN_ORIGIN);
  });

  test('names the allow list where the source is private', async () => {
    expect(await check(bump({ refuses: 'token' }))).toContain('to their IP allow list');
  });
});

describe('the Action', () => {
  const throttled = { isPublic: true, refuses: 'anonymous' };
  const allowed = () => ({ env: { PINLEDGER_ALLOW_HOSTS: '127.0.0.1' } });
  const otherToken = () => `x-access-token:${world.github.issueToken(2)}`;

  test('reads a source with its token where anonymous git is throttled', async () => {
    expect(await onPull(bump(throttled))).toMatchObject(isRead);
  });

  test('reads it without where an IP allow list refuses the token', async () => {
    expect(await onPull(bump({ isPublic: true, refuses: 'token' }))).toMatchObject(isRead);
  });

  test("lends the token to a fork for the base's sources, and for no other", async () => {
    expect(await onPull(bump(throttled, { fork: true }), allowed())).toMatchObject(isRead);
    const repointed = world.propose({ ...world.pin('1.1.0'), ...upstream(throttled) }, { fork: true });
    expect(await onPull(repointed, allowed())).toMatchObject({ exit: 2, summary: expect.stringContaining('429') });
  });

  test('leaves a private source to the login that an earlier step gave git', async () => {
    const config = `[http "${world.github.url}/"]\nextraHeader = Authorization: Basic ${btoa(otherToken())}\n`;
    const env = { GIT_CONFIG_GLOBAL: join(scratch({ config }), 'config') };
    expect(await onPull(bump({}), { env })).toMatchObject(isRead);
  });

  test('leaves it to PINLEDGER_CREDENTIALS', async () => {
    const env = { PINLEDGER_CREDENTIALS: `${world.github.url}=${otherToken()}` };
    expect(await onPull(bump({}), { env })).toMatchObject(isRead);
  });
});
