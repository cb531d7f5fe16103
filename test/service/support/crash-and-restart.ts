import { startFakeGitHub } from '../../support/fake-github/index.js';
import { CDN_ORIGIN, greenCatalogFiles, PIN, pinned, startTollgate } from '../../support/catalog.js';
import { scratch } from '../../support/scratch.js';
import { audit } from './audit.js';
import { eventually } from './eventually.js';
import { Instance, settingsFor } from './instance.js';
import { serveSource } from './source.js';

/**
 * Kills `pinledger serve` with a check still open, and posts a command while it is down.
 * `restart` is given a function that starts an instance, and the setting for the port that GitHub knows.
 */
export async function crashAndRestart(env, restart) {
  const [github, upstream] = await Promise.all([startFakeGitHub(scratch()), startTollgate()]);
  const directory = scratch();
  const instances = [];
  const start = (command, more = {}) => {
    instances.push(new Instance(command, directory, { ...settingsFor(github, directory), ...env, ...more }));
    return instances.at(-1).listening();
  };

  try {
    const files = await greenCatalogFiles(upstream, serveSource(github, upstream.source));
    const repository = github.createRepository({ files });
    const doomed = await start('serve');
    await doomed.logged({ kind: 'catch-up', repository: `acme/${repository.name}`, result: 'done' });
    repository.push('bump', { [PIN]: pinned(files[PIN], '1.1.0') });
    const pull = repository.openPull({ branch: 'bump' });
    const firstHead = pull.head;
    // GitHub takes the App's comment, but the service does not live to hear so.
    github.fault = (line) => {
      if (!/^POST .*\/comments$/.test(line)) return undefined;
      doomed.stop('SIGKILL');
      return 'lost-answer';
    };
    await github.send(github.pending.at(-1), doomed.webhookUrl);
    await doomed.exited;
    const owed = audit(repository);

    repository.comment(pull, `/pinledger unread ${CDN_ORIGIN} not used here\n/pinledger accept`);
    const missed = await github.send(github.pending.at(-1), doomed.webhookUrl);
    github.fault = () => undefined;
    github.webhookUrl = doomed.webhookUrl;
    await restart(start, { PORT: new URL(doomed.url).port });
    await eventually(() => {
      const { lost, unfinished } = audit(repository);
      return lost.length + unfinished.length === 0;
    });
    return { github, repository, pull, firstHead, missed, owed };
  } finally {
    await Promise.all(instances.map((instance) => instance.stop()));
    await github.close();
  }
}

export function expectFullRecovery({ github, repository, pull, firstHead, missed, owed }) {
  expect(missed).toBe(0);
  expect(owed.unfinished).toHaveLength(1);
  expect(audit(repository)).toEqual({ lost: [], unfinished: [], givenUp: [], doubled: [] });
  expect(repository.runsOn(firstHead)).toHaveLength(1);
  expect(repository.botCommits).toEqual([pull.head]);
  expect(repository.runsOn(pull.head)).toMatchObject([{ conclusion: 'success' }]);
  expect(github.violations).toEqual([]);
}
